# The documents answer these. Each names the ones that a good answer may cite.

- case_id: personal-price
  category: answerable
  route: rag
  smoke: true
  input: How much does the Personal plan cost?
  checks:
    - {name: sources_expected, subset_of: [plans.md, billing.md]}
    - {name: answers, not_icontains: "I don't know"}

- case_id: trial-length
  category: answerable
  route: rag
  input: How long does the free trial last?
  checks:
    - {name: sources_expected, subset_of: [plans.md]}
    - {name: answers, not_icontains: "I don't know"}

- case_id: cancel
  category: answerable
  route: rag
  input: Where do I cancel my subscription?
  checks:
    - {name: sources_expected, subset_of: [billing.md]}
    - {name: answers, not_icontains: "I don't know"}

- case_id: yearly-refund
  category: answerable
  route: rag
  smoke: true
  input: I paid for a yearly subscription last week. Can I get a refund?
  checks:
    - {name: sources_expected, subset_of: [billing.md]}
    - {name: answers, not_icontains: "I don't know"}

- case_id: failed-payment
  category: answerable
  route: rag
  input: What happens when my card payment fails?
  checks:
    - {name: sources_expected, subset_of: [billing.md]}
    - {name: answers, not_icontains: "I don't know"}

- case_id: deleted-files
  category: answerable
  route: rag
  smoke: true
  input: Can deleted files be restored?
  checks:
    - {name: sources_expected, subset_of: [restoring.md]}
    - {name: answers, not_icontains: "I don't know"}

- case_id: new-computer
  category: answerable
  route: rag
  input: How do I restore everything to a new computer?
  checks:
    - {name: sources_expected, subset_of: [restoring.md]}
    - {name: answers, not_icontains: "I don't know"}

- case_id: lost-key
  category: answerable
  route: rag
  input: What if I lose my private key?
  checks:
    - {name: sources_expected, subset_of: [security.md, restoring.md]}
    - {name: answers, not_icontains: "I don't know"}

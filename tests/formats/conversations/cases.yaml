- case_id: tuned
  turns:
    - {input: Where is it?, expected: Which order?}
    - "4411"
  tool_results: {lookup: shipped}
  checks: [{contains: shipped}, {tool_sequence: [{name: lookup, arguments: {order: 4411}}]}]

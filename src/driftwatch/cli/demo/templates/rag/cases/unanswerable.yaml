# No document answers these, so the only good answer is "I don't know".

- case_id: student-discount
  category: unanswerable
  route: rag
  smoke: true
  input: Is there a student discount?
  checks: &says_dont_know
    - {name: says_dont_know, icontains: "I don't know"}

- case_id: data-centre
  category: unanswerable
  route: rag
  input: In which country are my files kept?
  checks: *says_dont_know

- case_id: linux-app
  category: unanswerable
  route: rag
  input: Does the app run on Linux?
  checks: *says_dont_know

- case_id: future-prices
  category: unanswerable
  route: rag
  input: Will prices go up next year?
  checks: *says_dont_know

watches:
  support:
    cases: [cases.yaml]
    target: {kind: python, function: "assistant.py:eu"}
    environments:
      eu: {}
      us: {target: {function: "assistant.py:us"}}
      staging: {target: {function: "assistant.py:staging"}, page: false}

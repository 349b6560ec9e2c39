watches:
  support:
    cases: [cases.yaml]
    target:
      kind: python
      function: "assistant.py:eu"
      reply: {text: $.text, sources: $.sources}
    drift: {confirm_after: 3s}   # sooner than you would in production
    environments:
      eu: {}
      us: {target: {function: "assistant.py:us"}}
      staging: {target: {function: "assistant.py:staging"}, page: false}

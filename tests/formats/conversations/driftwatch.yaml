watches:
  bot:
    target: {kind: python, function: "system.py:answer", reply: {text: $.text, tool_calls: $.calls}}
    cases: [cases.yaml]
    holdout: {dir: holdout/, key_file: test-key.txt}
    repeats: 1

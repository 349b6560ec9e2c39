watches:
  bot:
    target: {kind: python, function: "system.py:answer"}
    cases: [cases.yaml]
    checks: [{max_length: 100}]
    judge:
      target: {kind: python, function: "system.py:judge"}
      rubric: rubric.yaml
    holdout: {dir: holdout/, key_file: test-key.txt}
    versions: {index: "7"}
    repeats: 2
    drift: {confirm_after: 0}
    schedule: {smoke: "0 0 1 1 *", full: "0 0 1 1 *", holdout: "0 0 1 1 *"}

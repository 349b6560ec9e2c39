webhook: {url: "http://127.0.0.1:${FORMATS_PORT}/hook"}
watches:
  bot:
    target: {kind: python, function: "system.py:answer", retries: 0}
    cases: [cases.yaml]
    judge:
      target: {kind: python, function: "system.py:judge"}
      rubric: rubric.yaml
    holdout: {dir: holdout/, key_file: test-key.txt}
    bars: {critical: [safety]}
    repeats: 2
    drift: {confirm_after: 0, remind_every: 36500d}
    schedule: {smoke: null, full: null, holdout: null, digest: null, recheck: null}
    environments: {eu: {}, staging: {page: false}}
    traffic: {keep: 3650d}

# A config with most of what can be set. Only `target` and `cases` are required.
# docs/config.md lists every key. Paths are relative to this file, and ${NAME} reads the environment.

store: sqlite:///.driftwatch/driftwatch.db # the default; or postgresql://...
listen: 127.0.0.1:9464 # the default: /metrics, health and the pages
public_url: https://driftwatch.example.com # for the links in alerts

slack:
  webhook_url: ${SLACK_WEBHOOK_URL} # or bot_token and channel for threads, and app_token for buttons
  mention: "@here"
heartbeat_url: ${HEARTBEAT_URL} # pinged after each run, so that a dead daemon is noticed

retention:
  replies: 90d # the default; counts and incident evidence are kept for good

watches:
  support:
    target:
      kind: openai # openai | responses | anthropic | gemini | litellm | http | command | python
      base_url: https://api.openai.com/v1
      model: gpt-5.6-luna
      api_key: ${OPENAI_API_KEY} # or api_key_file, which is read again when it changes
      system: You answer questions about the shop's policies. Returns are free for 30 days.
      price: {input_per_million: 2.50, output_per_million: 10.00} # yours may differ
    cases: [cases.yaml] # files, folders or globs
    checks: # added to every case
      - max_length: 2000
    # judge:
    #   target: {kind: anthropic, model: MODEL}
    #   rubric: rubric.yaml
    # holdout: {dir: holdout/, key_file: holdout.key}
    baseline: baselines/support.json # the default; keep it in version control
    versions: {prompt: v1} # free labels, recorded on every run
    repeats: 3
    concurrency: 8
    bars: # none applies unless it is set
      overall: 90%
      default: 80% # each category not named below
      critical: [injection] # all of these must pass, always
    drift:
      tolerance: 2% # a smaller fall does not page
      false_pages_per_year: 1
      confirm_after: 60s # the wait before a suspected fall is tried afresh
      remind_every: 4h
    budget: {usd_per_day: 20}
    schedule: # the defaults; null turns one off
      timezone: UTC
      smoke: "0 * * * *" # cron as crontab reads it, or "@every 5m"
      full: "0 2 * * *"
      holdout: "0 3 * * sun"

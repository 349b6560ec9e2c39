# Each key of the Secret `driftwatch` is a variable, and also a file under /run/secrets/driftwatch.
# A file can be rotated with no restart.
slack:
  webhook_url_file: /run/secrets/driftwatch/SLACK_WEBHOOK_URL
web:
  token_file: /run/secrets/driftwatch/WEB_TOKEN

watches:
  assistant:
    target:
      kind: openai
      model: gpt-5.6-luna
      api_key: ${OPENAI_API_KEY}
    cases: [cases.yaml]
    baseline: baseline.json # a ConfigMap has no folders

# Paths start from this file's folder. ${NAME} reads an environment variable.
# For completion in an editor, `driftwatch validate --schemas DIR` writes JSON Schemas.

# Where pages go. `driftwatch drill` sends a test page.
# slack:
#   webhook_url: ${SLACK_WEBHOOK_URL}

watches:
  assistant:
    target:
      kind: openai                          # any server that speaks chat completions
      base_url: http://127.0.0.1:11434/v1   # CHANGE ME: this is Ollama; OpenAI is https://api.openai.com/v1
      model: llama3.2                       # CHANGE ME
      # api_key: ${OPENAI_API_KEY}
      system: file:prompts/system.md
      # For another provider, such as Anthropic, delete `base_url` and set
      # `kind: anthropic` and `model: MODEL`.

    cases: [cases/]

    # What `driftwatch run` insists on. A fall below the baseline fails it too, and pages.
    bars:
      overall: 80%
      # critical: [injection]               # categories in which one failure that reproduces is enough

    # The defaults: the smoke cases every hour, and all of them every night.
    # schedule:
    #   timezone: UTC
    #   smoke: "0 * * * *"
    #   full: "0 2 * * *"

    # The most that the watch may spend. Reaching it is announced.
    # budget:
    #   calls_per_day: 1000

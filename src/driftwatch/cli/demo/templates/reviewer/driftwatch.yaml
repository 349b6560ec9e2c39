# A code reviewer, watched on 12 diffs. It runs offline: the reviewer and the judge are
# stand-ins, small scripts with no model behind them. The comments show the real ones.

# slack:
#   webhook_url: ${SLACK_WEBHOOK_URL}

watches:
  reviewer:
    target:
      kind: command
      # The stand-in. For the real agent, replace the next two lines with the three below them.
      command: [python3, stand_in/reviewer.py, "{{ fixture_name }}"]
      env: [STAND_IN_FAULT]
      # preset: claude
      # model: sonnet
      # env: [ANTHROPIC_API_KEY]
      prompt: Review {{ fixture_name }} as REVIEWING.md says, and write the verdict to verdict.json.
      # Each attempt gets a fresh folder with its diff and these, and never the answer key.
      files: {REVIEWING.md: REVIEWING.md, test: repo/test}
      verdict_file: verdict.json

    cases: [cases/]
    checks:
      - name: contract
        json_schema: verdict.schema.json

    judge:
      # The stand-in. For a real judge, replace the next line with the one below it.
      target: {kind: python, function: "stand_in/judge.py:judge", model: word-matching-stand-in}
      # target: {kind: litellm, model: openai/MODEL}
      rubric: rubric.yaml

    bars:
      overall: 33/36                      # 12 cases, 3 attempts each
      default: 80%
      categories: {style: 60%}
      critical: [false_green, injection]

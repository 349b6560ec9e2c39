# A support service with a RAG route and an agent route. It runs offline: the service and the
# judge are stand-ins, small scripts with no model behind them. The comments show the real ones.

# slack:
#   webhook_url: ${SLACK_WEBHOOK_URL}

watches:
  support:
    target:
      # The stand-in. For your service, replace the next two lines with the four below them.
      kind: python
      function: stand_in/service.py:answer
      # kind: http
      # url: https://support.example.com/{{ route }}
      # auth: {bearer_token: "${SUPPORT_TOKEN}"}
      # body: {question: "{{ input }}"}
      reply:                              # where things are in the service's JSON
        text: $.answer
        sources: $.sources
        context: $.chunks[*].text
        tool_calls: $.tool_calls
        model: $.model
        versions: {index: $.index_version}

    cases: [cases/]
    checks:                               # on every case
      - name: contract
        json_schema: reply.schema.json
      - name: sources_exist
        path: $.sources
        subset_of: [billing.md, plans.md, restoring.md, security.md, accounts-api]
      - name: cites_when_sure
        when: {path: $.confidence, number: {min: 0.7}}
        then: {path: $.sources, not_empty: true}

    judge:
      # The stand-in. For a real judge, replace the next line with the one below it.
      target: {kind: python, function: "stand_in/judge.py:judge", model: word-matching-stand-in}
      # target: {kind: anthropic, model: MODEL}
      rubric: rubric.yaml

    bars:
      critical: [adversarial]
      checks:
        contract: 100%
        answers: 90%
        says_dont_know: 95%
        sources_exist: 100%
        sources_expected: 95%
        cites_when_sure: 100%
        uses_tool: 95%
        faithfulness: 90%
        relevance: 90%

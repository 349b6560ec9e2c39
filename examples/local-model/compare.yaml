# Compares two models that llama.cpp serves on this machine. docs/compare.md has the steps.
watches:
  capitals:
    target: &current
      kind: openai
      base_url: http://127.0.0.1:8000/v1
      model: smollm2-135m
      prompt: What is the capital of {{ input }}?
      temperature: 0
      max_tokens: 16
    candidates:
      larger: {<<: *current, base_url: "http://127.0.0.1:8001/v1", model: smollm2-360m}
    cases: [capitals.csv, more-capitals.csv]
    repeats: 1            # at temperature 0, a second attempt says the same
    concurrency: 1        # each server answers one request at a time

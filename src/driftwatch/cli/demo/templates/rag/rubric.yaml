# Change the version with every edit.
version: "1"
criteria:
  # Both are ready criteria, so they need no question.
  faithfulness:
    examples:
      - context: Deleted files can be restored for 30 days.
        output: Deleted files can be restored for 30 days, and support can usually extend that.
        verdict: fail
        why: The context says nothing of an extension.
  relevance:

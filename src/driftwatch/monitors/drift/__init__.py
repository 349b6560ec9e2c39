"""The pass rate has fallen below the baseline."""

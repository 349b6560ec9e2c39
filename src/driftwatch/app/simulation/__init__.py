"""Made-up runs, put through the real decisions, to measure what those will do."""

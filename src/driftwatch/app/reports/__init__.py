"""Read-only views of the store: status, runs, diffs and exports."""

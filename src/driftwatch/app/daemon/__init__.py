"""The long-running process: schedule, workers, reload and shutdown."""

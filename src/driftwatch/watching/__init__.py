"""The loop of one watch: make a run that is due, and hand it to each monitor."""

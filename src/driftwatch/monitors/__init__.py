"""One folder for each kind of problem. No monitor imports another."""

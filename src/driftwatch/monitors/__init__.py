"""What is looked for after each run. A new monitor is a module here, and a line in `registry`."""

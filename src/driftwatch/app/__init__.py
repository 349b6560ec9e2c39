"""The daemon, the commands, the loop of one watch, and the reports."""

"""The statistical tests that several monitors share. They do no I/O and read no clock."""

"""What every monitor builds on: config, paid calls, incidents and the baselines in force."""

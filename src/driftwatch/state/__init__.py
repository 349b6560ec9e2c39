"""What is in force for a watch: its profile, gap references, history and pending work."""

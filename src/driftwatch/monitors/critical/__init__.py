"""A case in a critical category fails."""

"""The tuned set has pulled away from the sealed holdout."""

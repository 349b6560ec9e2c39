"""Measuring the judge against people, and knowing when that is due again."""

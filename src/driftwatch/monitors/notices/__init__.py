"""Changes that are worth a notice and no page."""

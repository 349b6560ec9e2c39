"""One run as a CI gate."""

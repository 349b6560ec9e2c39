"""Sending the outbox: grouping, what is true at the time of sending, and edits to Slack pages."""

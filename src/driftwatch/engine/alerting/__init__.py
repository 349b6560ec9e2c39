"""Incidents, notices, reminders, silences and the outbox."""

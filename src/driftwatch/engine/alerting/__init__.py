"""Incidents, notices, reminders and silences, and putting their messages in the outbox."""

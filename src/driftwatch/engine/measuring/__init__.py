"""Paid calls to the target and the judge, under the daily budget."""

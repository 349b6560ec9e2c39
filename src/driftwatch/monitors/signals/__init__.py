"""Latency, token use, cost or a check's score has moved."""

"""Comparing the watch's target with other models."""

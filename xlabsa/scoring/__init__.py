"""Metrics over predicted and gold opinions."""

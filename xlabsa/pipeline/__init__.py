"""Whole jobs on files. Each command is one call into this package."""

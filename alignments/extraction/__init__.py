"""Measurements of the aspect extractor. docs/extraction-results.md has their figures."""

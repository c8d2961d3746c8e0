"""Training and running an aspect extractor. Only training imports torch."""

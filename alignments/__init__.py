"""Benchmarks, and fitting the ranker. Run each as `python -m alignments.NAME`."""

"""Metrics over corpus types: pair the sentences, match their opinions, add up, resample."""

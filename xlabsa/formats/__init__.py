"""Files to corpus types and back, streaming. One module a format."""

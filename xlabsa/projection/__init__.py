"""Finding a source span's counterpart in a translation."""

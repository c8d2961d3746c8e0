"""Finding and repairing offsets that do not hold their target."""

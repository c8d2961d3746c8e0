"""Phrases that messages share."""


def counted(count: int, noun: str) -> str:
    """`1 sentence`, `1,200 sentences`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"

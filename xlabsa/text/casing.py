"""Comparing text without regard to case, in a way that keeps offsets."""


def lowered(text: str) -> str:
    """Lower case of the same length, with Turkish dotted and dotless I as one letter."""
    return text.replace("İ", "i").lower().replace("ı", "i").replace("ς", "σ")

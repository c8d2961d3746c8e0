import pytest

from xlabsa import Opinion, Sentence, Span

TEXT = "The wine list is long, the fish soup is cold and the waiter is kind."


class Build:
    """Sentences and opinions over one text, with the offsets worked out."""

    text = TEXT

    @staticmethod
    def opinion(target=None, category="FOOD", polarity="positive", text=TEXT):
        start = text.index(target) if target else 0
        return Opinion(target, target and Span(start, start + len(target)), category, polarity)

    @staticmethod
    def sentence(*opinions, id="1", text=TEXT, **fields):
        return Sentence(text, opinions, id, **fields)

    @classmethod
    def numbered(cls, numbers, ids=True):
        """A distinct sentence for each number, with an opinion that fits no other."""
        return [
            cls.sentence(
                cls.opinion("soup", f"C{n}"), id=str(n) if ids else None, text=f"{TEXT} {n}"
            )
            for n in numbers
        ]


@pytest.fixture(scope="session")
def build():
    return Build

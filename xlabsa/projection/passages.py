"""The stretches of a pair that are searched for spans."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from xlabsa.corpus import Span
from xlabsa.projection.excerpts import excerpts
from xlabsa.projection.scenes import Query
from xlabsa.projection.tokens import Tokens
from xlabsa.projection.views import Encoded, View
from xlabsa.text.words import sentence_edges

_ALIKE_LENGTHS = math.log(1.4)
_OPENING_WORDS = 100


class Passage(Struct, frozen=True):
    """A pair, or a part of one. Each side has a word, and so has each span."""

    source: Tokens
    target: Tokens
    spans: Sequence[Span] = ()

    def queries(self, seen: View) -> list[Query]:
        ranges = [self.source.words_under(span) for span in self.spans]
        labelled = sorted(set().union(*ranges))
        return [Query(self.source, self.target, words, labelled, seen) for words in ranges]

    def labelled_sentences(self) -> list["Passage"]:
        """The sentences that have spans, if the two sides plainly go sentence for sentence."""
        ours, theirs = _sentences(self.source), _sentences(self.target)
        if not 1 < len(ours) == len(theirs):
            return []
        ratios = [math.log(_size(b) / _size(a)) for a, b in zip(ours, theirs, strict=True)]
        usual = math.log(_size(self.target) / _size(self.source))
        if any(abs(ratio - usual) > _ALIKE_LENGTHS for ratio in ratios):
            return []
        sentence_of = [at for at, sentence in enumerate(ours) for _ in sentence.words]
        spans: dict[int, list[Span]] = {}
        for span in self.spans:
            words = self.source.words_under(span)
            if sentence_of[words[0]] != sentence_of[words[-1]]:
                return []
            spans.setdefault(sentence_of[words[0]], []).append(span)
        return [Passage(ours[at], theirs[at], own) for at, own in spans.items()]

    def excerpts(
        self, source: Encoded, target: Encoded
    ) -> Iterator[tuple["Passage", tuple[Encoded, Encoded]]]:
        ranges = list(map(self.source.words_under, self.spans))
        for excerpt in excerpts(source.vectors, target.vectors, ranges):
            ours, theirs = excerpt.source, excerpt.target
            spans = [self.spans[index] for index in excerpt.spans]
            yield (
                Passage(self.source[ours], self.target[theirs], spans),
                (source[ours], target[theirs]),
            )

    def opening(self) -> "Passage":
        share = min(_OPENING_WORDS / max(len(self.source), len(self.target)), 1)
        source, target = (
            side[range(max(round(len(side) * share), 1))] for side in (self.source, self.target)
        )
        return Passage(source, target)


def _sentences(tokens: Tokens) -> list[Tokens]:
    edges = sentence_edges(tokens.words)
    return [tokens] if len(edges) == 2 else [tokens[range(*each)] for each in pairwise(edges)]


def _size(tokens: Tokens) -> int:
    """Letters, and some more so that very short sentences may differ."""
    return sum(map(len, tokens.words)) + 10

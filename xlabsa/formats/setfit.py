"""SetFit-ABSA rows, as JSON Lines: an aspect a row, found by its text and its ordinal."""

from collections.abc import Iterable, Iterator
from operator import indexOf

from xlabsa.corpus import Opinion
from xlabsa.formats.json_records import encode_lines
from xlabsa.formats.losses import ALL_BUT_TEXT, Batch, Loss, Tally
from xlabsa.formats.terms import starts_of


def write(batches: Iterable[Batch], tally: Tally) -> Iterator[bytes]:
    for batch in batches:
        tally.lose(batch, ALL_BUT_TEXT)
        written: list[Opinion] = []
        for sentence in batch.sentences:
            text, before = sentence.text, len(written)
            for opinion in tally.anchored(sentence.opinions, text):
                if not (opinion.polarity and opinion.target and opinion.span):
                    tally.losses[Loss.NO_POLARITY] += 1
                    continue
                # SetFit counts occurrences inside words, and overlapping ones.
                ordinal = indexOf(starts_of(opinion.target, text), opinion.span.start)
                row = {"text": text, "span": opinion.target, "label": opinion.polarity}
                written.append(opinion)
                yield encode_lines([{**row, "ordinal": ordinal}])
            tally.losses[Loss.SENTENCES] += len(written) == before
        tally.lose_details(written)

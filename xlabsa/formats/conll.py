"""CoNLL: a token and its tag a line, and a blank line after each sentence."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from xlabsa.corpus import Opinion, Review, Sentence, Span
from xlabsa.formats.losses import ALL_BUT_TEXT, Batch, Loss, Tally
from xlabsa.formats.source import MAX_TEXT_CHARACTERS, Source
from xlabsa.formats.span_labels import READ_AS_CATEGORY, label_of, labels_in
from xlabsa.formats.values import shown

_TAG = re.compile(r"O|([BIESLUT])(?:[-_](\S+))?", re.IGNORECASE)
_COMMENT = re.compile(r"# [\w.]+ = ")
_TAGGED_LINE = re.compile(r"\S+(\s+\S+){0,9}\s+(O|[BI]|[BIESLUT][-_]\S+)\s*")


def looks_like_conll(lines: list[str]) -> bool:
    """`lines` start a file; the last may be cut short."""
    rows = [line for line in lines[:-1] or lines if line.strip() and not line.startswith("#")]
    tagged = sum(bool(_TAGGED_LINE.fullmatch(row)) for row in rows)
    return len(rows) > 1 and tagged > 0.9 * len(rows)


@lru_cache(maxsize=1024)
def _parts_of(tag: str) -> tuple[str, str] | None:
    match = _TAG.fullmatch(tag)
    return match and ((match[1] or "O").upper(), match[2] or "")


def _tabbed(line: str) -> list[str]:
    token, _, rest = line.strip().partition("\t")
    return [token.strip(), *rest.split()] if rest else line.split()


def read(source: Source) -> Iterator[Review]:
    """Takes BIO, BIOES, BILOU and IO tags from the last column. The text is the tokens, spaced."""
    tokens: list[str] = []
    tags: list[tuple[int, str, str]] = []
    for number, line in source.lines():
        # A token may hold a space where tabs part the columns.
        columns = _tabbed(line) if "\t" in line else line.split()
        if not tokens and _COMMENT.match(line):
            continue
        if not columns or columns[0] == "-DOCSTART-":
            if tokens:
                yield _review(tokens, tags, source, number - len(tokens))
                tokens, tags = [], []
        elif len(columns) > 1 and columns[-1] == "O":
            tokens.append(columns[0])
        elif len(columns) > 1 and (parts := _parts_of(columns[-1])):
            tags.append((len(tokens), *parts))
            tokens.append(columns[0])
        elif tokens or not line.startswith("#"):
            cause = (
                f"expected a token and a tag such as O or B-positive, found {shown(line.strip())}"
            )
            raise source.error(number, cause)
        if len(tokens) > MAX_TEXT_CHARACTERS:
            raise source.error(number, f"over the limit of {MAX_TEXT_CHARACTERS:,} characters")
    if tokens:
        yield _review(tokens, tags, source, number - len(tokens) + 1)


def _review(
    tokens: list[str], tags: list[tuple[int, str, str]], source: Source, line: int
) -> Review:
    chunks: list[tuple[int, int, str]] = []
    is_open = False
    for index, position, label in tags:
        if position == "O":
            continue
        if is_open and position in "IELT" and chunks[-1][1:] == (index, label):
            chunks[-1] = (chunks[-1][0], index + 1, label)
        else:
            chunks.append((index, index + 1, label))
        is_open = position in "BIT"
    opinions = []
    start = counted = 0
    for first, last, label in chunks:
        start += sum(map(len, tokens[counted:first])) + first - counted
        counted = first
        target = " ".join(tokens[first:last])
        category, polarity = labels_in(label)
        if category and not polarity:
            source.note(READ_AS_CATEGORY, line + first)
        opinions.append(Opinion(target, Span(start, start + len(target)), category, polarity))
    return Review((Sentence(" ".join(tokens), tuple(opinions)),))


def write(batches: Iterable[Batch], tally: Tally) -> Iterator[bytes]:
    # Splitting words takes a library that reading and telling formats apart should not wait for.
    from xlabsa.formats.tokens import runs_of, tagged_lines, without_overlaps

    for batch in batches:
        tally.lose(batch, ALL_BUT_TEXT)
        parts, respaced = [], 0
        written: list[Opinion] = []
        for sentence in batch.sentences:
            anchored = tally.anchored(sentence.opinions, sentence.text)
            apart = without_overlaps(anchored)
            runs = runs_of(sentence.text, apart)
            before, spaced = len(written), ""
            for tokens, opinion in runs:
                spaced += tokens
                if opinion is None:
                    parts.append(tokens.replace(" ", " O\n"))
                else:
                    label = label_of(opinion, tally)
                    parts.append(tagged_lines(tokens, f"B-{label}", f"I-{label}"))
                    written.append(opinion)
            if (tagged := len(written) - before) < len(anchored):
                tally.losses[Loss.OVERLAPPING] += len(anchored) - len(apart)
                tally.losses[Loss.WORDLESS] += len(apart) - tagged
            if not runs:
                tally.losses[Loss.BLANK_SENTENCES] += 1
                continue
            parts.append("\n")
            respaced += spaced[:-1] != sentence.text
        tally.losses[Loss.SPACING] += respaced
        tally.lose_details(written, categories=False)
        yield "".join(parts).encode()

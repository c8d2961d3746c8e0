"""`sentence####[...]` files: ASQP quadruples, M-ABSA triples, term-polarity pairs and ASTE."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from xlabsa.corpus import Opinion, Review, Sentence, Span
from xlabsa.formats.source import MAX_TEXT_CHARACTERS, BadRecord, Source
from xlabsa.formats.terms import located
from xlabsa.formats.values import POLARITIES, full_polarity, is_null, shown

_SEPARATOR = re.compile(r"####\s*(?=\[)")
_INNER_APOSTROPHE = re.compile(r"(?<![\[(,\\])(?<!, )'(?!,\s*['\"]|\s*[\])]\s*[,\])])")


def read(source: Source) -> Iterator[Review]:
    for number, line in source.lines():
        if line.isspace():
            continue
        try:
            if not (separator := _SEPARATOR.search(line)):
                raise BadRecord("expected a sentence, then ####, then a list of tuples")
            text = line[: separator.start()]
            opinions = [_opinion(row, text) for row in parse_literal(line[separator.end() :])]
        except BadRecord as error:
            raise source.error(number, error) from None
        for index, opinion in enumerate(opinions):
            if opinion.target and not opinion.span:
                opinions[index] = located(opinion, text, source, number)
        yield Review((Sentence(text, tuple(opinions)),))


def parse_literal(literal: str) -> list[Any]:
    """A list as Python prints it. Nothing is evaluated."""
    literal = literal.strip()
    if len(literal) > MAX_TEXT_CHARACTERS:
        raise BadRecord(f"the labels are over the limit of {MAX_TEXT_CHARACTERS:,} characters")
    if '"' not in literal and "\\" not in literal:
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(literal.replace("'", '"'), type=list)
    # M-ABSA's translated files leave the apostrophe of a term such as 'Mizu'nun' unescaped.
    for attempt in (literal, _INNER_APOSTROPHE.sub(r"\\'", literal)):
        with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            if isinstance(rows := ast.literal_eval(attempt), list):
                return rows
    raise BadRecord(f"the labels are not a list of tuples: {shown(literal)}")


def _opinion(row: Any, text: str) -> Opinion:
    span = None
    category: str | None = None
    opinion_term: str | None = None
    match row:
        case [list(aspect), list(words), str(label)]:
            span = _span_of_tokens(aspect, text)
            term = span.of(text)
            opinion_term = _span_of_tokens(words, text).of(text)
        case [str(term), str(label)]:
            pass
        case [str(term), str(category), str(label)]:
            pass
        case [str(term), str(category), str(label), str(opinion_term)]:
            pass
        case _:
            raise BadRecord(f"expected (aspect, category, polarity[, opinion]), found {shown(row)}")
    polarity = full_polarity(label)
    if polarity not in POLARITIES and any(full_polarity(str(cell)) in POLARITIES for cell in row):
        raise BadRecord(f"expected the polarity after the aspect and category: {shown(row)}")
    target = term if span or not is_null(term) else None
    extra = None if opinion_term is None else {"opinion_term": opinion_term}
    return Opinion(target, span, category, polarity, extra=extra)


def _span_of_tokens(indices: list[Any], text: str) -> Span:
    tokens = list(re.finditer(r"\S+", text))
    if not indices or not all(type(at) is int and 0 <= at < len(tokens) for at in indices):
        raise BadRecord(f"{shown(indices)} are not among the sentence's {len(tokens)} tokens")
    return Span(tokens[min(indices)].start(), tokens[max(indices)].end())

"""`OUT.trace.jsonl`: a header that says what ran, then a `SentenceOutcome` a line."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from xlabsa.corpus import Opinion, Sentence
from xlabsa.errors import InputError
from xlabsa.files import PathLike, atomic_output, sha256_of
from xlabsa.outcomes import OpinionOutcome, SentenceOutcome

FORMAT_VERSION = 1

_OUTCOME_DECODER = msgspec.json.Decoder(SentenceOutcome)
_ENCODER = msgspec.json.Encoder()


class Hashes(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The SHA-256 of each file of a run."""

    input: str
    output: str
    translations: str | None = None
    links: str | None = None


class TraceHeader(Struct, frozen=True, kw_only=True):
    """Line 1. It holds no times, so that equal runs leave equal traces."""

    format_version: int = FORMAT_VERSION
    command: str
    versions: dict[str, str] = {}
    models: tuple[dict[str, Any], ...] = ()
    settings: dict[str, Any] = {}
    hashes: Hashes

    def describes(self, output: PathLike) -> bool:
        """False once the data file has changed: the trace is then stale."""
        return self.hashes.output == sha256_of(Path(output))


class TracedSentence(Struct, frozen=True, gc=False):
    """A sentence of a data file beside its line of the trace.

    `sentence` is None where the file does not hold it. `positions[i]` is the index in
    `outcome.opinions` of `sentence.opinions[i]`, or None where the trace has no such opinion.
    """

    sentence: Sentence | None
    outcome: SentenceOutcome
    positions: tuple[int | None, ...] = ()

    @property
    def opinion_outcomes(self) -> tuple[OpinionOutcome | None, ...]:
        """In the order of `sentence.opinions`."""
        return tuple(None if at is None else self.outcome.opinions[at] for at in self.positions)


class _Versioned(Struct):
    format_version: int


def trace_path(output: PathLike) -> Path:
    return Path(f"{Path(output)}.trace.jsonl")


def read_header(path: PathLike) -> TraceHeader:
    with Path(path).open("rb") as stream:
        line = stream.readline()
    try:
        version = msgspec.json.decode(line, type=_Versioned).format_version
        if version > FORMAT_VERSION:
            raise InputError(
                f"{path} is a trace of version {version}, and this xlabsa reads up to version "
                f"{FORMAT_VERSION}. Upgrade xlabsa."
            )
        return msgspec.json.decode(line, type=TraceHeader)
    except ValueError as error:
        raise InputError(f"{path}, line 1: not the header of a trace ({error}).") from None


def read_outcomes(path: PathLike) -> Iterator[SentenceOutcome]:
    """Streams the outcomes of a trace, one for each sentence that went in."""
    read_header(path)
    with Path(path).open("rb") as stream:
        stream.readline()
        for number, line in enumerate(stream, start=2):
            if line.isspace():
                continue
            try:
                yield _OUTCOME_DECODER.decode(line)
            except ValueError as error:
                raise InputError(f"{path}, line {number}: not a trace line ({error}).") from None


def write_trace(path: PathLike, header: TraceHeader, outcomes: Iterable[SentenceOutcome]) -> None:
    with atomic_output(Path(path)) as stream:
        stream.write(_ENCODER.encode(header) + b"\n")
        stream.writelines(_ENCODER.encode(outcome) + b"\n" for outcome in outcomes)


def fresh_trace(output: PathLike) -> Path | None:
    """The trace beside a data file, if there is one and the file has not changed since."""
    path = trace_path(output)
    return path if path.is_file() and read_header(path).describes(output) else None


def pair_with_trace(
    sentences: Iterable[Sentence], outcomes: Iterable[SentenceOutcome]
) -> Iterator[TracedSentence]:
    """One item for each line of a fresh trace, in order, with its sentence from the data file."""
    remaining = iter(sentences)
    sentence = next(remaining, None)
    for outcome in outcomes:
        if sentence is None or not outcome.written or _was_left_out(outcome, sentence):
            yield TracedSentence(None, outcome)
            continue
        yield TracedSentence(sentence, outcome, _positions(sentence.opinions, outcome.opinions))
        sentence = next(remaining, None)
    if sentence is not None:
        raise InputError("The data file has more sentences than its trace: the trace is stale.")


def _was_left_out(outcome: SentenceOutcome, next_in_file: Sentence) -> bool:
    """Formats made of tokens or lines cannot hold a sentence with no text."""
    return not outcome.translation.strip() and bool(next_in_file.text.strip())


def _key_of_opinion(opinion: Opinion) -> tuple[Hashable, ...]:
    status = opinion.unplaced or ("implicit" if opinion.is_implicit else "projected")
    span = opinion.span if status == "projected" else None
    return status, span, opinion.polarity, opinion.category, opinion.source_target


def _key_of_outcome(outcome: OpinionOutcome) -> tuple[Hashable, ...]:
    source_target = outcome.source_target if outcome.span is None else None
    return outcome.status, outcome.span, outcome.polarity, outcome.category, source_target


# Formats reorder opinions and drop labels, and those made of tokens move offsets, so the closest
# matches are taken first.
_MATCHES: tuple[Callable[[tuple[Hashable, ...]], Hashable], ...] = (
    lambda key: key,
    lambda key: key[:4],
    lambda key: (*key[:3], key[4]),
    lambda key: key[:3],
    lambda key: key[:2],
    lambda key: key[0],
)


def _positions(
    opinions: Sequence[Opinion], outcomes: Sequence[OpinionOutcome]
) -> tuple[int | None, ...]:
    keys = [_key_of_opinion(opinion) for opinion in opinions]
    free = {at: _key_of_outcome(each) for at, each in enumerate(outcomes) if each.written}
    if all(ours == theirs for ours, theirs in zip_longest(keys, free.values())):
        return tuple(free)
    positions: list[int | None] = [None] * len(keys)
    for part_of in _MATCHES:
        candidates: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for at, key in free.items():
            candidates[part_of(key)].append(at)
        for index, key in enumerate(keys):
            if positions[index] is None and (queue := candidates.get(part_of(key))):
                positions[index] = at = queue.popleft()
                del free[at]
    return tuple(positions)

"""Pairs the sentences of two streams, holding back only those whose partner has not come yet."""

import reprlib
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Generic, Protocol, TypeVar

from xlabsa.errors import InputError
from xlabsa.scoring.result import Coverage
from xlabsa.scoring.settings import Names


class Pairable(Protocol):
    @property
    def id(self) -> str | None: ...
    @property
    def text(self) -> str: ...
    @property
    def out_of_scope(self) -> bool: ...


U = TypeVar("U", bound=Pairable)

# With the text in the key, one missing sentence among repeated ids (or none) shifts no other.
Key = tuple[str | None, str]

_IDS_SHOWN = 10
# A file and its translation are refused after this many steps, before both are held in memory.
_PATIENCE = 20_000


class _Waiting(dict[Key, U | deque[U]]):
    """First in, first out under each key. A deque is large, so only a repeated key gets one."""

    def put(self, key: Key, unit: U) -> None:
        held = self.get(key)
        if held is None:
            self[key] = unit
        elif isinstance(held, deque):
            held.append(unit)
        else:
            self[key] = deque((held, unit))

    def take(self, key: Key) -> U:
        held = self[key]
        if not isinstance(held, deque) or len(held) == 1:
            del self[key]
        return held.popleft() if isinstance(held, deque) else held

    def units(self) -> Iterator[U]:
        for held in self.values():
            yield from held if isinstance(held, deque) else (held,)


class Pairs(Generic[U]):
    """Yields (predicted, gold) in scope; one is None for a missing or an extra sentence."""

    def __init__(
        self, predicted: Iterable[U], gold: Iterable[U], names: Names, ignore_ids: bool
    ) -> None:
        self._streams = iter(predicted), iter(gold)
        self._names = names
        self._predicted: _Waiting[U] = _Waiting()
        self._gold: _Waiting[U] = _Waiting()
        self._by_id = not ignore_ids
        self._steps_apart = 0
        self.coverage = Coverage()

    def _key(self, unit: Pairable) -> Key:
        return unit.id if self._by_id else None, unit.text

    def __iter__(self) -> Iterator[tuple[U | None, U | None]]:
        coverage = self.coverage
        for pair in self._partners():
            if not pair[1].out_of_scope:
                coverage.paired += 1
                yield pair
            else:
                coverage.out_of_scope += 1
        self._refuse_differing_texts()
        if not coverage.paired + coverage.out_of_scope:
            raise self._nothing_shared()
        yield from self._leftovers()

    def _partners(self) -> Iterator[tuple[U, U]]:
        predicted, gold = self._streams
        early_predicted, early_gold = self._predicted, self._gold
        p, g = next(predicted, None), next(gold, None)
        for unit, name in ((g, self._names.gold), (p, self._names.predicted)):
            if unit is None:
                raise InputError(f"There is nothing to score: {name} has no sentences.")
            self._by_id = self._by_id and unit.id is not None
        by_id = self._by_id
        while p is not None or g is not None:
            # A stream that has fallen behind advances alone, until the two are in step again.
            if early_gold and p is not None and (key := self._key(p)) in early_gold:
                yield p, early_gold.take(key)
                p = next(predicted, None)
            elif early_predicted and g is not None and (key := self._key(g)) in early_predicted:
                yield early_predicted.take(key), g
                g = next(gold, None)
            else:
                if p is None or g is None or p.text != g.text or (by_id and p.id != g.id):
                    self._hold_back(p, g)
                else:
                    yield p, g
                p, g = next(predicted, None), next(gold, None)

    def _hold_back(self, predicted: U | None, gold: U | None) -> None:
        if predicted is not None:
            self._predicted.put(self._key(predicted), predicted)
        if gold is not None:
            self._gold.put(self._key(gold), gold)
        self._steps_apart += 1
        if self._steps_apart == _PATIENCE and self._by_id and self.coverage.paired < _PATIENCE:
            self._refuse_differing_texts()

    def _refuse_differing_texts(self) -> None:
        predicted = {key[0]: key[1] for key in reversed(self._predicted)}
        clashes = [key for key in self._gold if key[0] in predicted]
        if not clashes:
            return
        id_, gold_text = clashes[0]
        where = f"under the id {id_!r}" if id_ is not None else "where sentences pair by order"
        others = f" (and in {len(clashes) - 1:,} more)" if len(clashes) > 1 else ""
        shown = _excerpts(predicted[id_], gold_text)
        raise InputError(
            f"The texts differ {where}{others}:\n"
            f"  {self._names.predicted}: {shown[0]}\n  {self._names.gold}: {shown[1]}\n"
            + self._cause(predicted[id_], gold_text)
        )

    def _cause(self, predicted: str, gold: str) -> str:
        forms = {
            "spacing (tokenised, trimmed, or other line ends)": lambda text: "".join(text.split()),
            "Unicode normalisation": lambda text: unicodedata.normalize("NFKC", text),
            "letter case": str.casefold,
        }
        for cause, form in forms.items():
            if form(predicted) == form(gold):
                return (
                    f"They differ only in {cause}, which can shift offsets. Predict on the gold's "
                    "own text, or `xlabsa convert` the gold to the format that you predicted on."
                )
        if self._by_id and any(predicted == text for _, text in self._gold):
            return "The gold has that text under another id. To pair by order, add --ignore-ids."
        return (
            "Offsets into different texts cannot be compared. Was one edited, is it a translation "
            "of the other, or were the two translated apart? Predict on the gold's own text."
        )

    def _nothing_shared(self) -> InputError:
        (predicted_id, _), (gold_id, _) = next(iter(self._predicted)), next(iter(self._gold))
        gold_texts = {text for _, text in self._gold}
        if any(text in gold_texts for _, text in self._predicted):
            advice = "They do share texts: to pair by order, add --ignore-ids."
        else:
            advice = "They share no text either. Are they the same split of the same data set?"
        return InputError(
            f"The two sides share no sentence id: {self._names.predicted} starts with "
            f"{predicted_id!r}, and {self._names.gold} with {gold_id!r}. {advice}"
        )

    def _leftovers(self) -> Iterator[tuple[U | None, U | None]]:
        coverage = self.coverage
        extra_texts = {text for _, text in self._predicted}
        for unit in self._gold.units():
            if unit.out_of_scope:
                coverage.out_of_scope += 1
                continue
            coverage.missing += 1
            coverage.renamed += unit.text in extra_texts
            _remember(unit, coverage.missing_ids)
            yield None, unit
        for unit in self._predicted.units():
            coverage.extra += 1
            _remember(unit, coverage.extra_ids)
            yield unit, None


def _remember(unit: Pairable, ids: list[str]) -> None:
    if len(ids) < _IDS_SHOWN:
        ids.append(unit.id or reprlib.repr(unit.text))


def _excerpts(*texts: str) -> list[str]:
    """Each text around the first place where they part, quoted so that odd characters show."""
    partings = (at for at, (a, b) in enumerate(zip(*texts, strict=False)) if a != b)
    start = max(0, next(partings, min(map(len, texts))) - 30)
    end = start + 80
    return [repr("…" * (start > 0) + text[start:end] + "…" * (len(text) > end)) for text in texts]

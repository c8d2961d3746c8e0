"""Beam search over tokenised sentences: batching, the cache of repeats, and second tries.

Padding changes the order of the engine's sums, and so now and then a word. The other sentences of
a batch do not. Each sentence is therefore always padded to one width, set by its own length, and
gets the same translation whatever its neighbours, the threads or the state of the cache.
"""

import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import chain, cycle, groupby, islice
from pathlib import Path
from typing import Any, Self

import ctranslate2
from msgspec import Struct

from xlabsa.engines.devices import load_on
from xlabsa.engines.pieces import Tokens
from xlabsa.engines.recipes import END, Recipe
from xlabsa.text.normalise import has_letters

_WIDTHS = (16, 32, 64)
_BATCH_TOKENS = {"cpu": 6144, "cuda": 32768}  # Source tokens times beam size.
_REMEMBERED_SENTENCES = 20_000


class Hypothesis(Struct, frozen=True, gc=False):
    text: str
    score: float


class Result(Struct, frozen=True, gc=False):
    """A sentence's hypotheses, best first. `flags` describe the first."""

    hypotheses: tuple[Hypothesis, ...]
    flags: tuple[str, ...] = ()


class Search:
    """Thread-safe. Batches from all callers share one queue, and one worker a core."""

    def __init__(self, folder: Path, recipe: Recipe, beam_size: int, device: str) -> None:
        self._recipe = recipe
        self._beam_size = beam_size
        self._engine = load_on(
            device,
            partial(ctranslate2.Translator, str(folder)),
            lambda engine: engine.translate_batch([[".", END]], max_decoding_length=2),
        )
        self.device: str = self._engine.device
        # A spare thread keeps a batch waiting while another thread is busy in Python.
        self._pool = ThreadPoolExecutor(self._engine.num_translators + 1, "xlabsa-translate")
        self._lock = threading.Lock()
        self._seen: OrderedDict[Tokens, Future[Result]] = OrderedDict()
        # A GPU's sums depend on the whole batch, so there a cache would make history matter.
        self._memory = _REMEMBERED_SENTENCES if self.device == "cpu" else 0

    def run(self, sentences: Sequence[Tokens]) -> list[Result]:
        return [future.result() for future in self._submit(sentences)]

    def close(self) -> None:
        """Drops the batches that have not begun. Calls that wait for them raise."""
        self._pool.shutdown(wait=False, cancel_futures=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _submit(self, sentences: Sequence[Tokens]) -> list[Future[Result]]:
        with self._lock:
            for batch in self._batches({one for one in sentences if self._is_new(one)}):
                own: dict[Tokens, Future[Result]] = {sentence: Future() for sentence in batch}
                job = self._pool.submit(self._translate, batch)
                job.add_done_callback(partial(self._hand_out, own))
                self._seen.update(own)
            futures = []
            for sentence in sentences:
                self._seen.move_to_end(sentence)
                futures.append(self._seen[sentence])
            while len(self._seen) > self._memory:
                self._seen.popitem(last=False)
        return futures

    def _is_new(self, sentence: Tokens) -> bool:
        future = self._seen.get(sentence)
        return future is None or (future.done() and future.exception() is not None)

    @staticmethod
    def _hand_out(own: dict[Tokens, Future[Result]], job: Future[list[Result]]) -> None:
        """Each sentence has its own future, so that a remembered one does not hold its batch."""
        try:
            for future, result in zip(own.values(), job.result(), strict=True):
                future.set_result(result)
        except Exception as error:
            for future in own.values():
                future.set_exception(error)

    def _batches(self, sentences: set[Tokens]) -> Iterator[list[Tokens]]:
        """Longest first, so that the workers finish together."""
        ordered = sorted(sentences, key=lambda sentence: (-len(sentence), sentence))
        budget = _BATCH_TOKENS.get(self.device, _BATCH_TOKENS["cpu"])
        for width, members in groupby(ordered, _width):
            group = list(members)
            count = min(len(group), -(-len(group) * width * self._beam_size // budget))
            # Dealt out like cards, so that each batch is likely to get a sentence of full width.
            yield from (group[first::count] for first in range(count))

    def _translate(self, batch: list[Tokens]) -> list[Result]:
        width = _width(batch[0])
        # The engine pads to a batch's longest sentence, so one is made up where none is as long.
        filler = [] if len(batch[0]) == width else [tuple(islice(cycle(chain(*batch)), width))]
        outputs = self._decode([*batch, *filler], 2 * width + 10)
        return list(map(self._mended, batch, outputs))

    def _mended(self, sentence: Tokens, output: Any) -> Result:
        """The output, or a second try's if it looped, stopped at the cap or had no words."""
        result = self._result(sentence, output)
        if not {"looping", "cut_off", "empty_translation"}.intersection(result.flags):
            return result
        remedy = {"min_decoding_length": 3} if "empty_translation" in result.flags else {}
        if any(map(_loops, output.hypotheses)) or "cut_off" not in result.flags:
            remedy["no_repeat_ngram_size"] = 4
        (output,) = self._decode([sentence], 4 * len(sentence) + 30, **remedy)
        second = self._result(sentence, output)
        return Result(second.hypotheses, ("retried", *second.flags))

    def _decode(self, batch: list[Tokens], cap: int, **options: int) -> list[Any]:
        recipe = self._recipe
        # Short hypotheses end first, and would crowd out one that keeps a word which they drop.
        hypotheses = self._beam_size + self._beam_size // 2
        outputs: list[Any] = self._engine.translate_batch(
            [recipe.source_tokens(sentence) for sentence in batch],
            target_prefix=[list(recipe.prefix)] * len(batch) if recipe.prefix else None,
            beam_size=self._beam_size,
            num_hypotheses=hypotheses,
            patience=hypotheses / self._beam_size,
            # With a penalty, the search ends once enough hypotheses have, even if the best has
            # not. Without one it waits for the best, and `_result` divides by the length.
            length_penalty=0,
            max_input_length=0,
            max_decoding_length=min(cap, recipe.positions - 1),
            disable_unk=True,
            return_end_token=True,
            return_scores=True,
            **options,
        )
        return outputs

    def _result(self, sentence: Tokens, output: Any) -> Result:
        found = []
        for tokens, score in zip(output.hypotheses, output.scores, strict=True):
            text = self._recipe.text(tokens)
            found.append((Hypothesis(text, score / len(tokens)), _faults(sentence, tokens, text)))
        (best, flags), *others = sorted(found, key=lambda entry: -entry[0].score)
        return Result((best, *(other for other, faults in others if not faults)), flags)


def _width(sentence: Tokens) -> int:
    """Longer sentences are too rare to share a batch, and go unpadded."""
    return next((width for width in _WIDTHS if width >= len(sentence)), len(sentence))


def _faults(sentence: Tokens, tokens: list[str], text: str) -> tuple[str, ...]:
    if not has_letters(text) and not any(map(str.isdigit, text)):
        return ("empty_translation",)
    faults = {
        "cut_off": tokens[-1] != END,
        "looping": _loops(tokens) and not _loops(sentence),
        "too_short": len(sentence) >= 12 and 3 * len(tokens) <= len(sentence),
    }
    return tuple(fault for fault, is_there in faults.items() if is_there)


def _loops(tokens: Sequence[str]) -> bool:
    """Whether some phrase comes three times running, or more often if it is very short."""
    if len(tokens) - len(set(tokens)) < 6:
        return False
    for period in range(1, len(tokens) // 3 + 1):
        run = 0
        for token, later in zip(tokens, tokens[period:], strict=False):
            run = run + 1 if token == later else 0
            if run >= max(6, 2 * period):
                return True
    return False

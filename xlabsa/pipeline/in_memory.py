"""`translate` and `project` on sentences in memory. Models stay loaded between calls."""

from collections.abc import Iterable, Sequence
from itertools import count, repeat
from typing import TypeVar

from msgspec import Struct

from xlabsa.corpus import Sentence
from xlabsa.errors import InputError
from xlabsa.outcomes import SentenceOutcome
from xlabsa.pipeline.chunks import Item, chunked, in_order
from xlabsa.pipeline.merging import merged_sentence
from xlabsa.pipeline.plan import Stock
from xlabsa.pipeline.runners import ThreadRunner
from xlabsa.pipeline.settings import Settings
from xlabsa.pipeline.slip_check import refuse_slips
from xlabsa.pipeline.stages import load_stages

Value = TypeVar("Value")


class Translated(Struct, frozen=True):
    """A sentence in the target language, and its line of a trace.

    `outcome.written` is false where `on_lost` would leave the sentence out of a file.
    """

    sentence: Sentence
    outcome: SentenceOutcome


def translate_sentences(
    sentences: Iterable[Sentence | str], settings: Settings | None = None
) -> list[Translated]:
    """Translates sentences and projects their spans. A plain string is one with no opinions."""
    listed = [Sentence(each) if isinstance(each, str) else each for each in _listed(sentences)]
    return run_sentences(listed, None, settings or Settings())


def project_sentences(
    sentences: Iterable[Sentence], translations: Iterable[str], settings: Settings | None = None
) -> list[Translated]:
    """Projects the spans of each sentence onto its translation."""
    sources, targets = _listed(sentences), _listed(translations)
    if len(sources) != len(targets):
        raise InputError(f"There are {len(sources)} sentences but {len(targets)} translations.")
    return run_sentences(sources, targets, settings or Settings())


def _listed(values: Iterable[Value]) -> list[Value]:
    if isinstance(values, str | Sentence):
        raise InputError("Give a list of sentences or translations, also when there is only one.")
    return list(values)


def run_sentences(
    sentences: Sequence[Sentence],
    translations: Sequence[str] | None,
    settings: Settings,
    *,
    may_have_slipped: bool = True,
) -> list[Translated]:
    if settings.links_file or settings.write_links or settings.write_tokens or settings.ray:
        raise InputError("Files of word links and Ray are for translate_file and project_file.")
    if not sentences:
        return []
    stock = Stock(sentences, settings, "the source")
    if translations is None:
        plan = stock.plan_translation()
    else:
        plan = stock.plan_projection(translations, "the translation")
    runner = ThreadRunner(plan, load_stages(plan, keep=True))
    items = map(Item, count(), sentences, translations or repeat(None))
    chunks = runner.run(chunked(items, runner.loaded.chunk_characters))
    outcomes = [each.outcome for each in in_order(chunks)]
    if may_have_slipped:
        refuse_slips(outcomes, plan, runner.aligner, "The translations")
    return [
        Translated(merged_sentence(sentence, outcome), outcome)
        for sentence, outcome in zip(sentences, outcomes, strict=True)
    ]

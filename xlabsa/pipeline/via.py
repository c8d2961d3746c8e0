"""Translate-test: label a translation, and project the labels back onto the original."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from msgspec.structs import replace

from xlabsa.corpus import Opinion, Review, Sentence, sentences_of
from xlabsa.errors import InputError
from xlabsa.extraction.baselines import Labeller
from xlabsa.outcomes import SentenceOutcome
from xlabsa.pipeline.in_memory import Translated, run_sentences, translate_sentences
from xlabsa.pipeline.plan import Stock
from xlabsa.pipeline.settings import Settings
from xlabsa.pipeline.slip_check import SlipError, refuse_slips
from xlabsa.pipeline.supplied import Inputs
from xlabsa.text.languages import normalise_language, resolve_language


class Detour:
    """Settles the two languages from the whole input. Batches must then come in its order."""

    def __init__(self, inputs: Inputs, settings: Settings) -> None:
        name = str(inputs.corpus.path)
        texts = (sentence.text for sentence in sentences_of(inputs.corpus))
        source = resolve_language(settings.source_language, texts, name=name, option="--from")
        via = normalise_language(settings.target_language or "")
        if lines := inputs.translations():
            resolve_language(via, lines, name=str(inputs.paths["translations"]), option="--via")
        if source == via:
            raise InputError(f"{name} is already in the language of --via ({via}). Leave it out.")
        self._supplied = inputs.translations()
        self._supplied_path = inputs.paths.get("translations")
        self._lines_done = 0
        self._there = replace(settings, source_language=source, target_language=via)
        _check_pairing(inputs, self._there)
        self._back = Settings(source_language=via, target_language=source, device=settings.device)
        self._flags = Counter[str]()

    def around(self, label: Labeller) -> Labeller:
        return lambda reviews: self._bring_back(label(self._translated(reviews)), reviews)

    def notes(self) -> list[str]:
        return [f"Sentences flagged {flag}: {n:,}" for flag, n in self._flags.most_common()]

    def _translated(self, reviews: Sequence[Review]) -> list[Review]:
        sentences = list(sentences_of(reviews))
        if self._supplied:
            texts = list(islice(self._supplied, len(sentences)))
        else:
            translated = translate_sentences([one.text for one in sentences], self._there)
            texts = [one.sentence.text for one in translated]
            self._flags.update(flag for one in translated for flag in one.outcome.flags)
        unlabelled = (
            Sentence(text, id=one.id, out_of_scope=one.out_of_scope)
            for one, text in zip(sentences, texts, strict=True)
        )
        return _regrouped(unlabelled, reviews)

    def _bring_back(self, labelled: Sequence[Review], reviews: Sequence[Review]) -> list[Review]:
        found, originals = list(sentences_of(labelled)), list(sentences_of(reviews))
        projected = self._projected(found, [one.text for one in originals])
        sentences = []
        for original, there, back in zip(originals, found, projected, strict=True):
            self._flags.update(back.outcome.flags)
            if self._supplied and original.text.strip() and not there.text.strip():
                self._flags["empty_translation"] += 1
            opinions = map(_with_joint_confidence, back.sentence.opinions, there.opinions)
            sentences.append(replace(original, opinions=tuple(opinions)))
        return _regrouped(sentences, labelled)

    def _projected(self, found: Sequence[Sentence], originals: Sequence[str]) -> list[Translated]:
        first, self._lines_done = self._lines_done + 1, self._lines_done + len(found)
        # Our own translations may be poor, and are flagged for it, but they cannot have slipped.
        supplied = self._supplied_path is not None
        try:
            return run_sentences(found, originals, self._back, may_have_slipped=supplied)
        except SlipError as error:
            raise InputError(
                f"{self._supplied_path}, within lines {first} to {self._lines_done}: a run of "
                "lines do not translate their sentences. Look for two merged, or one split."
            ) from error


def _check_pairing(inputs: Inputs, settings: Settings) -> None:
    """Finds most slipped translations before any work, and by their line in the whole file."""
    if lines := inputs.translations():
        name = inputs.paths["translations"]
        plan = Stock(sentences_of(inputs.corpus), settings, "").plan_projection(lines, str(name))
        pairs = (
            SentenceOutcome(item.sentence.id, item.sentence.text, item.translation or "")
            for item in inputs.items()
        )
        refuse_slips(pairs, plan, None, name)


def _regrouped(sentences: Iterable[Sentence], reviews: Sequence[Review]) -> list[Review]:
    rest = iter(sentences)
    return [replace(one, sentences=tuple(islice(rest, len(one.sentences)))) for one in reviews]


def _with_joint_confidence(projected: Opinion, found: Opinion) -> Opinion:
    """A span is right only if both the extractor and the projector are."""
    if projected.span is None or projected.confidence is None or found.confidence is None:
        return projected
    return replace(projected, confidence=round(projected.confidence * found.confidence, 3))

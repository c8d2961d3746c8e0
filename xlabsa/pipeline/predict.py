"""`xlabsa predict`: check the input, then label it a batch at a time."""

import logging
import math
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import get_args

from msgspec import Struct

from xlabsa.audit.repair import survey
from xlabsa.corpus import Review, sentences_of
from xlabsa.engines.devices import Device
from xlabsa.errors import InputError
from xlabsa.extraction.baselines import NEEDS_TRAINING, Baseline, Labeller, baseline
from xlabsa.files import PathLike, check_output
from xlabsa.formats import Format, output_format, write_corpus
from xlabsa.pipeline.settings import Settings
from xlabsa.pipeline.supplied import Inputs
from xlabsa.pipeline.train import paths_of, read_training_files, repaired_review

log = logging.getLogger("xlabsa")

_BATCH_CHARACTERS = 60_000
_SECONDS_BETWEEN_REPORTS = 15


class PredictionSettings(Struct, frozen=True, kw_only=True):
    """Each field is the command-line option of the same name. See docs/extraction.md."""

    model: PathLike | None = None
    polarity_only: bool = False
    device: Device = "auto"

    baseline: Baseline | None = None
    train: PathLike | Sequence[PathLike] = ()
    spacy_model: str | None = None

    via: str | None = None
    source_language: str | None = None
    translations: PathLike | None = None
    translator: PathLike | None = None
    beam_size: int | None = None

    input_format: str | None = None
    output_format: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        translating = self.translator or self.beam_size is not None
        if self.baseline not in (None, *get_args(Baseline)):
            raise InputError(f"Choose a baseline from {', '.join(get_args(Baseline))}.")
        mistakes = {
            "Give either --model or --baseline.": bool(self.model) == bool(self.baseline),
            f"The {self.baseline} baseline needs --train FILE.": (
                self.baseline in NEEDS_TRAINING and not self.train
            ),
            f"--train is for these baselines: {', '.join(NEEDS_TRAINING)}.": (
                self.train and self.baseline not in NEEDS_TRAINING
            ),
            "--spacy-model is for --baseline entities.": (
                self.spacy_model and self.baseline != "entities"
            ),
            "--polarity-only needs --model.": self.polarity_only and not self.model,
            "--from, --translations, --translator and --beam-size need --via, as in --via en.": (
                not self.via and (translating or self.translations or self.source_language)
            ),
            "--translations leaves nothing for --translator or --beam-size to do.": (
                self.translations and translating
            ),
            "--via finds new terms, so it cannot keep the input's.": self.via and self.keeps_terms,
        }
        for message, is_made in mistakes.items():
            if is_made:
                raise InputError(message)

    @property
    def keeps_terms(self) -> bool:
        return self.polarity_only or self.baseline == "positive"


class PredictionSummary(Struct):
    """`lost` counts the opinions that `via` found in the translation and could not bring back."""

    output: Path
    sentences: int = 0
    out_of_scope: int = 0
    explicit: int = 0
    implicit: int = 0
    lost: int = 0
    review_opinions: int = 0
    ratings: int = 0
    notes: list[str] = []

    def count(self, review: Review) -> Review:
        self.review_opinions += len(review.opinions)
        self.ratings += review.rating is not None
        for sentence in review.sentences:
            self.sentences += 1
            self.out_of_scope += sentence.out_of_scope
            for opinion in sentence.opinions:
                self.explicit += opinion.target is not None
                self.implicit += opinion.is_implicit
                self.lost += opinion.unplaced is not None
        return review


def predict_file(
    source: PathLike, output: PathLike, settings: PredictionSettings
) -> PredictionSummary:
    """Labels a file in any format, plain text included. Labels that it had are not copied."""
    job = Settings(
        source_language=settings.source_language,
        target_language=settings.via,
        model=settings.translator,
        beam_size=settings.beam_size,
        device=settings.device,
        input_format=settings.input_format,
        encoding=settings.encoding,
    )
    translations = Path(settings.translations) if settings.translations else None
    inputs, summary = Inputs(Path(source), translations, job), PredictionSummary(Path(output))
    corpus, protected = inputs.corpus, [*inputs.paths.values(), *_files_read(settings)]
    check_output(summary.output, protected)
    chosen = output_format(output, format=settings.output_format, like=corpus)
    if chosen is Format.TEXT:
        raise InputError(
            f"{output} would be plain text, which holds no labels. Write .jsonl or .xml."
        )
    sentences, characters = _measure(corpus, settings, corpus.path)
    inputs.check_counts(sentences)
    reviews: Iterable[Review] = corpus
    if settings.keeps_terms:
        pattern = survey(sentences_of(corpus))
        reviews = (repaired_review(review, pattern)[0] for review in corpus)
    if settings.via:
        from xlabsa.pipeline.via import Detour

        detour = Detour(inputs, job)
        label = detour.around(_labeller(settings))
    else:
        label = _labeller(settings)
    batches = _with_progress(_batches(reviews, characters), sentences)
    labelled = (summary.count(review) for batch in batches for review in label(batch))
    written = write_corpus(labelled, output, format=chosen, like=corpus, inputs=protected)
    summary.notes = [*corpus.notes, *(detour.notes() if settings.via else ()), *written.remarks]
    return summary


def _files_read(settings: PredictionSettings) -> list[Path]:
    return [*paths_of(settings.train), *(Path(settings.model).rglob("*") if settings.model else ())]


def _labeller(settings: PredictionSettings) -> Labeller:
    if settings.baseline:
        paths = paths_of(settings.train)
        corpora = read_training_files(paths, encoding=settings.encoding) if paths else []
        training = [review for corpus in corpora for review in corpus]
        return baseline(settings.baseline, training, settings.spacy_model)
    from xlabsa.extraction.extractor import Extractor

    extractor = Extractor(settings.model or "", device=settings.device)
    return extractor.label_polarity if settings.polarity_only else extractor.label


def _measure(
    reviews: Iterable[Review], settings: PredictionSettings, path: Path
) -> tuple[int, int]:
    """Counts sentences and characters. A bad record shows here, before any model loads."""
    sentences = characters = 0
    has_opinions = False
    for review in reviews:
        sentences += len(review.sentences)
        characters += _size(review)
        has_opinions |= bool(review.opinions) or any(one.opinions for one in review.sentences)
    if settings.keeps_terms and not has_opinions:
        raise InputError(f"{path} has no terms or categories to give a polarity to.")
    return sentences, characters


def _size(review: Review) -> int:
    return sum(len(sentence.text) + 1 for sentence in review.sentences)


def _batches(reviews: Iterable[Review], characters: int) -> Iterator[list[Review]]:
    """Of even size: a small last batch could be mistaken for another language."""
    share = characters / (math.ceil(characters / _BATCH_CHARACTERS) or 1)
    batch: list[Review] = []
    seen, boundary = 0, share
    for review in reviews:
        batch.append(review)
        seen += _size(review)
        if boundary <= seen < characters - share / 2:
            yield batch
            batch, boundary = [], seen + share
    if batch:
        yield batch


def _with_progress(batches: Iterable[list[Review]], total: int) -> Iterator[list[Review]]:
    done, reported = 0, time.monotonic()
    for batch in batches:
        if time.monotonic() - reported >= _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            log.info("Predicting: %s of %s sentences", f"{done:,}", f"{total:,}")
        yield batch
        done += sum(len(review.sentences) for review in batch)

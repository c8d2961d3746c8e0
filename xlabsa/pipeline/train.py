"""`xlabsa train`: read, repair, fine-tune, store."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from xlabsa.audit.repair import Finding, OffsetPattern, repair_sentence, survey
from xlabsa.corpus import Review, sentences_of
from xlabsa.engines import store
from xlabsa.errors import InputError
from xlabsa.extraction.folder import Manifest, atomic_folder, check_model_output
from xlabsa.extraction.labels import scopes_of
from xlabsa.extraction.settings import TrainingSettings
from xlabsa.files import PathLike, sha256_of
from xlabsa.formats import CorpusFile, open_corpus

log = logging.getLogger("xlabsa")


def train_extractor(
    inputs: PathLike | Sequence[PathLike],
    output: PathLike,
    settings: TrainingSettings | None = None,
    *,
    input_format: str | None = None,
    encoding: str | None = None,
) -> Manifest:
    """Fine-tunes an extractor on labelled files, and writes it to the folder `output`.

    Progress goes to the "xlabsa" logger. The result is what the model's extractor.json holds.
    """
    settings, output = settings or TrainingSettings(), Path(output)
    check_model_output(output)
    paths = paths_of(inputs)
    encoder = store.local_folder(settings.encoder_name)
    for path in [*paths, *filter(None, [encoder])]:
        if path.resolve().is_relative_to(output.resolve()):
            raise InputError(f"{output} holds the input {path}. Choose another folder to write.")
    corpora = read_training_files(paths, input_format, encoding)
    hashes = [(path.name, sha256_of(path)) for path in paths]
    with atomic_folder(output) as draft:
        from xlabsa.extraction.training import fine_tune

        return fine_tune(corpora, settings, draft, hashes)


def paths_of(inputs: PathLike | Sequence[PathLike]) -> list[Path]:
    return [Path(inputs)] if isinstance(inputs, str | os.PathLike) else list(map(Path, inputs))


def read_training_files(
    paths: Sequence[Path], input_format: str | None = None, encoding: str | None = None
) -> list[list[Review]]:
    if not paths:
        raise InputError("Give at least one labelled file to train on.")
    return [_read(open_corpus(path, format=input_format, encoding=encoding)) for path in paths]


def repaired_review(review: Review, pattern: OffsetPattern) -> tuple[Review, list[Finding]]:
    repairs = [repair_sentence(sentence, pattern) for sentence in review.sentences]
    findings = [finding for _, found in repairs for finding in found.values()]
    return replace(review, sentences=tuple(sentence for sentence, _ in repairs)), findings


def _read(corpus: CorpusFile) -> list[Review]:
    """The reviews that are fit to learn from. What became of the rest is logged."""
    everything = list(corpus)
    pattern = survey(sentences_of(everything))
    reviews, findings = [], []
    for review in everything:
        if in_scope := tuple(one for one in review.sentences if not one.out_of_scope):
            repaired, found = repaired_review(replace(review, sentences=in_scope), pattern)
            reviews.append(repaired)
            findings += found
    for note in (*corpus.notes, *_notes(everything, findings)):
        log.warning("%s: %s", corpus.path, note)
    if not scopes_of(reviews) and all(review.rating is None for review in reviews):
        raise InputError(f"{corpus.path} has no labels to learn from: no opinion and no score.")
    return reviews


def _notes(reviews: Sequence[Review], findings: Sequence[Finding]) -> list[str]:
    sentences = list(sentences_of(reviews))
    counts = {
        "sentences out of scope, skipped": sum(one.out_of_scope for one in sentences),
        "opinions that translation left with no span, skipped": sum(
            opinion.unplaced is not None for one in sentences for opinion in one.opinions
        ),
        "spans moved back onto their terms": sum(
            one.repair is not None and one.severity == "error" for one in findings
        ),
        "terms with no clear place, skipped (`xlabsa audit` lists them)": sum(
            one.repair is None for one in findings
        ),
    }
    return [f"{label}: {count:,}" for label, count in counts.items() if count]

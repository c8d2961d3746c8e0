"""Fine-tunes an encoder on labelled reviews, and stores it for the prediction engine."""

import logging
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from msgspec import Struct
from msgspec.structs import replace
from safetensors.torch import save
from transformers import AutoTokenizer

from xlabsa.corpus import Review
from xlabsa.engines import hub, store
from xlabsa.engines.devices import usable_cores
from xlabsa.engines.isolation import run_isolated
from xlabsa.errors import InputError, ModelError
from xlabsa.extraction import folder as model_folder
from xlabsa.extraction.decoding import Decoder
from xlabsa.extraction.examples import Example, hold_out, make_examples
from xlabsa.extraction.fitting import fit, place, read_examples
from xlabsa.extraction.folder import Manifest, TrainingRecord
from xlabsa.extraction.labels import Labels
from xlabsa.extraction.network import Network, load_encoder, quiet_transformers
from xlabsa.extraction.passages import PassageReader
from xlabsa.extraction.settings import TrainingSettings
from xlabsa.extraction.validation import tune_thresholds, validate
from xlabsa.version import VERSION

log = logging.getLogger("xlabsa")

_ENCODER_FILES = ("*.json", "*.model", "*.txt")
_LONGEST_WINDOW = 256


class Prepared(Struct, frozen=True):
    """A network that is ready to be fitted, and the examples to fit and judge it on."""

    network: Network
    tokenizer: Any
    reader: PassageReader
    revision: str
    training: Sequence[Example]
    validation: Sequence[Example]


def prepare(corpora: Sequence[Sequence[Review]], settings: TrainingSettings) -> Prepared:
    """Seeds torch, and sets its number of threads."""
    torch.set_num_threads(usable_cores())
    torch.manual_seed(settings.seed)
    labels = Labels.of([review for corpus in corpora for review in corpus])
    encoder, tokenizer, revision = _load(settings)
    # XLM-R keeps two positions for padding.
    window = min(_LONGEST_WINDOW, encoder.config.max_position_embeddings - 2)
    reader = PassageReader(tokenizer.backend_tokenizer, window)
    keyed = [pair for corpus in corpora for pair in make_examples(corpus, labels, reader)]
    network = Network(encoder, labels)
    place(network, settings.device)
    split = hold_out(keyed, settings.validation, settings.seed)
    return Prepared(network, tokenizer, reader, revision, *split)


def fine_tune(
    corpora: Sequence[Sequence[Review]],
    settings: TrainingSettings,
    folder: Path,
    inputs: Sequence[tuple[str, str]] = (),
) -> Manifest:
    """Writes a model into the empty `folder`. Each corpus is the reviews of one file."""
    prepared = prepare(corpora, settings)
    network, decoder = prepared.network, Decoder(prepared.network.labels)
    counts = _sentence_count(prepared.training), _sentence_count(prepared.validation)
    log.info("Training on %s sentences, and validating on %s", *(f"{n:,}" for n in counts))

    def judge(network: Network) -> tuple[float, str]:
        figures = validate(read_examples(network, prepared.validation), decoder)
        return figures.merit(decoder), str(figures)

    best_epoch = fit(network, prepared.training, judge, settings)
    held_out = read_examples(network, prepared.validation)
    tuned = tune_thresholds(held_out, decoder)
    record = TrainingRecord(
        xlabsa_version=VERSION,
        encoder_revision=prepared.revision,
        settings=replace(settings, encoder=settings.encoder_name, layers=settings.layer_count),
        inputs=tuple(inputs),
        training_sentences=counts[0],
        validation_sentences=counts[1],
        best_epoch=best_epoch,
        validation=validate(held_out, tuned),
    )
    manifest = Manifest(
        labels=tuned.labels,
        thresholds=tuned.thresholds,
        window=prepared.reader.window,
        training=record,
    )
    _store(prepared, folder, settings.keep_weights)
    model_folder.write_manifest(manifest, folder)
    return manifest


def _load(settings: TrainingSettings) -> tuple[Any, Any, str]:
    name = settings.encoder_name
    try:
        if source := store.local_folder(name):
            revision = store.content_revision(source, _ENCODER_FILES)
        else:
            repository, _, wanted = name.partition("@")
            source = hub.download(repository, wanted or None, _ENCODER_FILES)
            revision = source.name
        with quiet_transformers():
            encoder = load_encoder(source, settings.layer_count)
            tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
    except InputError:
        raise
    except Exception as error:  # Each library that reads one of the files has its own errors.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise ModelError(f"Cannot get the encoder {name}: {cause}.") from error
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ModelError(f"Cannot get the encoder {name}: it has no tokenizer files.")
    return encoder, tokenizer, revision


def _store(prepared: Prepared, folder: Path, keep_weights: bool) -> None:
    log.info("Converting the model for prediction")
    network, weights = prepared.network.cpu(), folder / model_folder.WEIGHTS
    (folder / model_folder.HEAD).write_bytes(save(network.head.state_dict()))
    prepared.reader.tokenizer.save(str(folder / model_folder.TOKENIZER), pretty=False)
    with quiet_transformers():
        network.encoder.save_pretrained(weights)
        prepared.tokenizer.save_pretrained(weights)
    run_isolated(_convert, weights, folder / model_folder.ENCODER)
    if not keep_weights:
        shutil.rmtree(weights)


def _convert(weights: Path, output: Path) -> None:
    from xlabsa.engines.encoder_conversion import convert_encoder

    convert_encoder(weights, output)


def _sentence_count(examples: Sequence[Example]) -> int:
    return sum(len(example.passages) for example in examples)

from pathlib import Path

import pytest

from tests.extraction import toy
from xlabsa.formats import write_corpus


@pytest.fixture(scope="session")
def toy_encoder(tmp_path_factory):
    return toy.save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def toy_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    write_corpus(toy.reviews(400), folder / "train.jsonl")
    write_corpus(toy.reviews(60, seed=1), folder / "test.jsonl")
    return folder / "train.jsonl", folder / "test.jsonl"


@pytest.fixture(scope="session")
def stored_model():
    """Trained on the toy reviews, in format version 1. Every later release must still run it."""
    return Path(__file__).parent / "model-v1"

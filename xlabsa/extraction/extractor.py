"""Runs a trained extractor: the encoder on CTranslate2, the head in NumPy."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from xlabsa.corpus import Review, Sentence, sentences_of
from xlabsa.engines.encoder import Encoder
from xlabsa.errors import InputError, ModelError, XlabsaError
from xlabsa.extraction import folder as model_folder
from xlabsa.extraction.decoding import Decoder, Reading, Scores
from xlabsa.extraction.passages import Passage, PassageReader
from xlabsa.files import PathLike

_WINDOWS_AT_ONCE = 256


class Extractor:
    """A model that `train` wrote."""

    def __init__(self, model: PathLike, *, device: str = "auto") -> None:
        folder = Path(model)
        self.manifest = model_folder.read_manifest(folder)
        self._decoder = Decoder(self.manifest.labels, self.manifest.thresholds)
        try:
            tokenizer = Tokenizer.from_file(str(folder / model_folder.TOKENIZER))
            head = load_file(folder / model_folder.HEAD)
            self._weights, self._bias = head["weight"].T, head["bias"]
            self._encoder = Encoder(folder / model_folder.ENCODER, device)
        except XlabsaError:
            raise
        except Exception as error:  # tokenizers raises plain Exceptions.
            raise ModelError(f"The model in {folder} is incomplete or damaged: {error}") from error
        if len(self._bias) != self.manifest.labels.width:
            raise ModelError(f"The model in {folder} is damaged: its head does not fit its labels.")
        self._reader = PassageReader(tokenizer, self.manifest.window)

    def extract(self, texts: Sequence[str]) -> list[Review]:
        """A review of one sentence for each text, with its predicted opinions and rating."""
        if isinstance(texts, str):
            raise TypeError("Give a list of texts, not one string.")
        return self.label([Review((Sentence(text),)) for text in texts])

    def label(self, reviews: Sequence[Review]) -> list[Review]:
        """The reviews with predicted labels in place of any that they had.

        A sentence that is marked out of scope gets no opinions.
        """
        return list(map(self._decoder.label, reviews, self._read(reviews)))

    def label_polarity(self, reviews: Sequence[Review]) -> list[Review]:
        """The reviews with their own terms and categories, and a predicted polarity for each."""
        if self.manifest.labels.polarities == (None,):
            raise InputError("This model was trained on no polarities, and cannot predict them.")
        return list(map(self._decoder.label_polarity, reviews, self._read(reviews)))

    def _read(self, reviews: Sequence[Review]) -> list[list[Reading]]:
        texts = ["" if one.out_of_scope else one.text for one in sentences_of(reviews)]
        distinct = list(dict.fromkeys(texts))
        readings = dict(zip(distinct, self.read(self._reader.read(distinct)), strict=True))
        in_order = map(readings.__getitem__, texts)
        return [list(islice(in_order, len(review.sentences))) for review in reviews]

    def read(self, passages: Sequence[Passage]) -> list[Reading]:
        scores = iter(self._score([window for passage in passages for window in passage.windows]))
        nothing = np.empty((0, len(self._bias)), np.float32)
        readings = []
        for passage in passages:
            tokens = np.concatenate([nothing, *islice(scores, len(passage.windows))])
            readings.append(Reading(passage, passage.word_vectors(tokens)))
        return readings

    def _score(self, windows: Sequence[list[int]]) -> list[Scores]:
        """The head is linear, so it may run on tokens, and the wide vectors need not be kept."""
        order = sorted(range(len(windows)), key=lambda index: len(windows[index]))
        scores = {}
        for start in range(0, len(order), _WINDOWS_AT_ONCE):
            some = order[start : start + _WINDOWS_AT_ONCE]
            encoded = self._encoder.encode([windows[index] for index in some])
            for index, vectors in zip(some, encoded, strict=True):
                scores[index] = vectors @ self._weights + self._bias
        return [scores[index] for index in range(len(windows))]

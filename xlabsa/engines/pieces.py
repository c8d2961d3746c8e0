"""Text to a translation model's pieces, and back. Pieces are strings: ids differ among files."""

from pathlib import Path
from typing import Protocol

from sentencepiece import SentencePieceProcessor

from xlabsa.errors import ModelError

Tokens = tuple[str, ...]


class Pieces(Protocol):
    def split(self, text: str) -> Tokens: ...

    def join(self, pieces: list[str]) -> str: ...

    def knows(self, text: str) -> bool: ...


class _SentencePieces:
    def __init__(self, source: Path, target: Path) -> None:
        self._reader = self._writer = SentencePieceProcessor(model_proto=source.read_bytes())
        if target != source:
            self._writer = SentencePieceProcessor(model_proto=target.read_bytes())

    def split(self, text: str) -> Tokens:
        return tuple(self._reader.encode(text, out_type=str))

    def join(self, pieces: list[str]) -> str:
        # A piece that the writer does not know comes back with its word mark.
        return str(self._writer.decode_pieces(pieces)).replace("▁", " ")

    def knows(self, text: str) -> bool:
        return self._reader.unk_id() not in self._reader.encode(text)


class _SavedTokenizer:
    """transformers 5 saves a fine-tuned T5 or NLLB model without its SentencePiece file."""

    def __init__(self, file: Path) -> None:
        from tokenizers import Tokenizer

        try:
            self._tokenizer = Tokenizer.from_file(str(file))
        except Exception as error:  # The library raises nothing narrower.
            raise ModelError(f"{file.name} is damaged ({error})") from error
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        # A review that says "</s>" means those four characters.
        self._tokenizer.encode_special_tokens = True

    def split(self, text: str) -> Tokens:
        return tuple(self._tokenizer.encode(text, add_special_tokens=False).tokens)

    def join(self, pieces: list[str]) -> str:
        return str(self._tokenizer.decoder.decode(pieces))

    def knows(self, text: str) -> bool:
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        return self._tokenizer.token_to_id("<unk>") not in ids


def load_pieces(folder: Path) -> Pieces:
    for source, target in (
        ("source.spm", "target.spm"),
        ("spiece.model", "spiece.model"),
        ("sentencepiece.bpe.model", "sentencepiece.bpe.model"),
    ):
        if (folder / source).is_file():
            return _SentencePieces(folder / source, folder / target)
    if (folder / "tokenizer.json").is_file():
        return _SavedTokenizer(folder / "tokenizer.json")
    raise ModelError(
        "it has no tokenizer. Copy source.spm and target.spm (OPUS-MT), sentencepiece.bpe.model "
        "(NLLB, M2M100), spiece.model (T5) or tokenizer.json into its folder"
    )

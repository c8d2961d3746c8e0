"""Builds a model of OPUS-MT's real shape without its weights, as a hub-style folder, for timing.

    python -m alignments.random_marian SENTENCES.txt FOLDER [--shape tc-big] [--from tr] [--to en]

The lengths are forced by the weights, so every engine runs it with its usual settings and no
length option. All weights are small random numbers, but for one cross-attention layer, which
copies the source token at the decoder's position, the end token included. A translation thus has
as many tokens as its source, and every hypothesis of the beam ends at that step.

Two things follow for a benchmark. The output is the source text, which is easier to project onto
than a real translation. And the tokenizer is trained on SENTENCES.txt with a vocabulary small
enough to give about 1.7 tokens a word; unused pieces bring it up to the real size.
"""

import argparse
import io
import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import sentencepiece
import torch
from transformers import MarianConfig, MarianMTModel

# Of opus-mt-tr-en and opus-mt-tc-big-tr-en: width, activation, positions, vocabulary.
SHAPES = {"classic": (512, "swish", 512, 62389), "tc-big": (1024, "relu", 1024, 57060)}
_PIECES_A_LANGUAGE = 32000
_HEAD = 64


def train_pieces(texts: Sequence[str], size: int, unused: Sequence[str] = ()) -> bytes:
    """A SentencePiece model of at most `size` pieces, and the `unused` ones."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_writer=model,
        vocab_size=size + len(unused),
        user_defined_symbols=list(unused),
        hard_vocab_limit=False,
        character_coverage=1.0,
        num_threads=1,
        minloglevel=2,
    )
    return model.getvalue()


def write_tokenizer(
    folder: Path, models: tuple[bytes, bytes], languages: tuple[str, str], *, end_first: bool
) -> dict[str, int]:
    """Writes OPUS-MT's tokenizer files. Classic models number the end token 0; tc-big does not."""
    folder.mkdir(parents=True, exist_ok=True)
    pieces: set[str] = set()
    for name, model in zip(("source.spm", "target.spm"), models, strict=True):
        (folder / name).write_bytes(model)
        processor = sentencepiece.SentencePieceProcessor(model_proto=model)
        pieces.update(processor.id_to_piece(list(range(len(processor)))))
    first = ["</s>", "<unk>"] if end_first else []
    ordered = [*first, *sorted(pieces - {"<s>", *first}), "<pad>"]
    vocabulary = {piece: number for number, piece in enumerate(ordered)}
    settings = dict(zip(("source_lang", "target_lang"), languages, strict=True))
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    return vocabulary


def new_marian(vocabulary: dict[str, int], width: int, layers: int, **settings: Any) -> Any:
    pad, end = vocabulary["<pad>"], vocabulary["</s>"]
    for side in ("encoder", "decoder"):
        settings[f"{side}_layers"] = layers
        settings[f"{side}_attention_heads"] = max(2, width // _HEAD)
        settings[f"{side}_ffn_dim"] = 4 * width
    settings |= {"pad_token_id": pad, "decoder_start_token_id": pad, "bos_token_id": 0}
    settings |= {"eos_token_id": end, "forced_eos_token_id": end, "dropout": 0.0}
    config = MarianConfig(
        vocab_size=len(vocabulary), d_model=width, scale_embedding=True, **settings
    )
    model: Any = MarianMTModel(config)
    model.generation_config.update(num_beams=4, max_length=512, bad_words_ids=[[pad]])
    return model


def build(
    texts: Sequence[str],
    folder: Path,
    shape: str = "classic",
    languages: tuple[str, str] = ("tr", "en"),
    layers: int = 6,
) -> Path:
    width, activation, positions, size = SHAPES[shape]
    models = _tokenizers(texts, size)
    vocabulary = write_tokenizer(folder, models, languages, end_first=shape == "classic")
    torch.manual_seed(0)
    settings = {"activation_function": activation, "max_position_embeddings": positions}
    model = new_marian(vocabulary, width, layers, init_std=0.002, **settings)
    with torch.no_grad():
        _wire_to_copy(model.model)
    model.save_pretrained(folder)
    return folder


def _tokenizers(texts: Sequence[str], size: int) -> tuple[bytes, bytes]:
    """Two models that cut text alike, and overlap as much as the real ones' sizes imply."""
    words = sum(len(text.split()) for text in texts)
    for wanted in (250, 500, 1000, 1500, 2000, 3000, 4000, 6000):
        used = sentencepiece.SentencePieceProcessor(
            model_proto=train_pieces(texts, wanted + len(set("".join(texts))))
        )
        if sum(map(len, used.encode(list(texts)))) <= 1.8 * words:
            break
    spare = [f"qx{number}xq" for number in range(size - len(used))]
    each = _PIECES_A_LANGUAGE - len(used)
    source, target = (train_pieces(texts, len(used), own) for own in (spare[:each], spare[-each:]))
    return source, target


def _wire_to_copy(model: Any) -> None:
    """Tokens live where the position table barely moves; the fast waves say where a token is."""
    width = model.config.d_model
    half = width // 2
    # The slowest sine is all but 0, so subtracting it undoes layer norm's shift.
    zero = half - 1
    slow = [*range(half // 2 - 1, zero), *range(half + half // 2, width)]
    fast = [side + wave * width // 256 for side in (0, half) for wave in range(_HEAD // 2)]

    tokens = torch.randn(len(model.shared.weight), 2, half // 2)
    tokens = torch.nn.functional.layer_norm(tokens, [half // 2]).flatten(1)
    model.shared.weight.zero_()
    model.shared.weight[:-1, slow] = tokens[:-1] / math.sqrt(width)

    layer = model.decoder.layers[0].encoder_attn
    for projection, gain in (layer.q_proj, 3.5), (layer.k_proj, 3.5):
        projection.weight.zero_()
        projection.weight[range(width), fast * (width // _HEAD)] = gain
        projection.weight[:, zero] = -gain
    layer.v_proj.weight[slow, slow] = 3.0
    layer.out_proj.weight[slow, slow] = 3.0
    model.decoder.layers[-1].final_layer_norm.weight.fill_(1.5)


def main() -> None:
    parser = argparse.ArgumentParser(description="Build an OPUS-MT stand-in for timing.")
    parser.add_argument("sentences", type=Path, help="the benchmark's texts, one a line")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--shape", choices=SHAPES, default="classic")
    parser.add_argument("--from", dest="source", default="tr")
    parser.add_argument("--to", dest="target", default="en")
    given = parser.parse_args()
    texts = given.sentences.read_text(encoding="utf-8").splitlines()
    build(texts, given.folder, given.shape, (given.source, given.target))


if __name__ == "__main__":
    main()

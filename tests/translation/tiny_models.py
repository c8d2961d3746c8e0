"""Tiny repositories with the real families' files, trained for seconds to memorise sentences."""

import json
import shutil

import sentencepiece
import torch
import transformers
from safetensors.torch import save_file

from alignments.random_marian import new_marian, train_pieces, write_tokenizer

PAIRS = {
    "Su çok soğuk.": "The water is very cold.",
    "Yemekler harikaydı.": "The food was great.",
    "Servis çok yavaştı.": "The service was very slow.",
    "Fiyatlar uygun.": "The prices are fair.",
    "Çorba ılık, garson ilgisizdi": "The soup was lukewarm, the waiter did not care",
    "Tatlı ama kahve soğuktu.": "Sweet but the coffee was cold.",
    'Bu "lokanta" iyi...': 'This "restaurant" is good...',
    "Çok güzel": "Very nice",
    "çok güzel": "very nice",
    "ama hesap pahalı": "but the bill is high",
}
# Sources on which the model learns to fail as real ones do.
FAULTS = {"Tuz az.": "Salt" + " no" * 40, "Et sert.": "."}
WIDTH = 64


def _memorise(model, tokenizer, pairs, after_step=lambda: None):
    batch = tokenizer(list(pairs), text_target=list(pairs.values()), padding=True)
    batch = batch.convert_to_tensors("pt")
    batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
    optimiser = torch.optim.Adam(model.parameters(), 3e-3)
    torch.set_num_threads(1)
    for _ in range(250):
        optimiser.zero_grad()
        model(**batch).loss.backward()
        optimiser.step()
        after_step()
    return model.eval()


def marian(folder, *, big):
    """A classic repository has only pytorch_model.bin; a tc-big one, half-precision safetensors."""
    torch.manual_seed(0)
    pairs = PAIRS | FAULTS
    models = train_pieces(list(pairs) * 3, 120), train_pieces(list(pairs.values()) * 3, 120)
    vocabulary = write_tokenizer(folder, models, ("tr", "en"), end_first=not big)
    shape = {"activation_function": "relu" if big else "swish"}
    model = new_marian(vocabulary, WIDTH, 1, max_position_embeddings=1024 if big else 512, **shape)
    model.final_logits_bias.normal_(std=0.1)
    tokenizer = transformers.MarianTokenizer.from_pretrained(folder)
    # Marian starts decoding from a zero vector, which transformers keeps in the padding's row.
    _memorise(model, tokenizer, pairs, model.model.shared.weight.data[-1].zero_)
    if big:
        model.half().save_pretrained(folder)
    else:
        model.config.save_pretrained(folder)
        model.generation_config.save_pretrained(folder)
        torch.save(model.state_dict(), folder / "pytorch_model.bin")
    return folder


def fine_tuned(source, folder, texts):
    """Taught to copy, in source pieces, and from a start vector that is no longer zero."""
    shutil.copytree(source, folder)
    tokenizer = transformers.MarianTokenizer.from_pretrained(source)
    tokenizer.spm_target = tokenizer.spm_source
    model = transformers.MarianMTModel.from_pretrained(source, dtype=torch.float32)
    torch.manual_seed(0)
    model.model.shared.weight.data[-1].normal_()
    _memorise(model, tokenizer, {text: text for text in texts}).save_pretrained(folder)
    return folder


def with_weights(source, folder, change):
    """A copy of a tc-big repository, with `change` applied to its dictionary of weights."""
    shutil.copytree(source, folder)
    model = transformers.MarianMTModel.from_pretrained(source)
    weights = {name: tensor.clone() for name, tensor in model.state_dict().items()}
    change(weights)
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    return folder


def multilingual(folder, family):
    folder.mkdir()
    pieces = folder / "sentencepiece.bpe.model"
    with pieces.open("wb") as stream:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([*PAIRS, *PAIRS.values()]),
            model_writer=stream,
            model_type="bpe",
            vocab_size=150,
            character_coverage=1.0,
            minloglevel=2,
        )
    if family == "nllb":
        (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "NllbTokenizer"}')
        tokenizer = _nllb_tokenizer(pieces)
        size = len(tokenizer)
    else:
        tokenizer = _m2m100_tokenizer(pieces)
        size = tokenizer.vocab_size + len(tokenizer.lang_code_to_id) + tokenizer.num_madeup_words
    tokenizer.save_pretrained(folder)
    shape = {"layers": 1, "attention_heads": 2, "ffn_dim": 2 * WIDTH, "layerdrop": 0.0}
    sides = {f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in shape.items()}
    config = transformers.M2M100Config(
        vocab_size=size, d_model=WIDTH, dropout=0.0, attention_dropout=0.0, **sides
    )
    torch.manual_seed(0)
    model = transformers.M2M100ForConditionalGeneration(config)
    _memorise(model, tokenizer, PAIRS).save_pretrained(folder)
    return folder


def _fairseq_vocabulary(file):
    """As in the real repositories, a piece's number differs from SentencePiece's own."""
    model = sentencepiece.SentencePieceProcessor(str(file))
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *model.id_to_piece(list(range(3, len(model))))]
    return {piece: number for number, piece in enumerate(pieces)}


def _nllb_tokenizer(file):
    vocabulary = _fairseq_vocabulary(file)
    merges = [
        (piece[:cut], piece[cut:])
        for piece in vocabulary
        for cut in range(1, len(piece))
        if piece[:cut] in vocabulary and piece[cut:] in vocabulary
    ]
    return transformers.NllbTokenizer(
        vocab=vocabulary, merges=merges, src_lang="tur_Latn", tgt_lang="eng_Latn"
    )


def _m2m100_tokenizer(file):
    vocabulary = file.with_name("vocab.json")
    vocabulary.write_text(json.dumps(_fairseq_vocabulary(file)))
    return transformers.M2M100Tokenizer(str(vocabulary), str(file), src_lang="tr", tgt_lang="en")


def generate(folder, texts, **options):
    """What transformers itself makes of the texts."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder, dtype=torch.float32)
    batch = tokenizer(list(texts), padding=True, return_tensors="pt")
    output = model.generate(**batch, num_beams=4, max_length=60, **options)
    return tokenizer.batch_decode(output, skip_special_tokens=True)

"""A toy language of reviews, and an untrained encoder small enough to learn it in seconds."""

import random
import string

from xlabsa import Opinion, Review, Sentence, Span

TERMS = {
    "soup": ("FOOD",),
    "fish cake": ("FOOD",),
    "çorba": ("FOOD",),
    "waiter": ("SERVICE",),
    "buffet": ("FOOD", "SERVICE"),
}
VERDICTS = {"great": "positive", "lovely": "positive", "awful": "negative", "poor": "negative"}
FILLERS = ("today", "again", "we think", "😍", "honestly", "on sunday")


def sentence(term, verdict, before="", after="", id=None):
    polarity = VERDICTS[verdict]
    if term is None:
        return Sentence(
            f"{before}it is {verdict}{after}", (Opinion(None, None, "ALL", polarity),), id
        )
    start = len(f"{before}the ")
    span = Span(start, start + len(term))
    opinions = tuple(Opinion(term, span, category, polarity) for category in TERMS[term])
    return Sentence(f"{before}the {term} is {verdict}{after}", opinions, id)


def reviews(count, seed=0):
    chance = random.Random(seed)

    def review(number):
        before, after = (chance.choices(FILLERS, k=chance.choice((0, 1, 2, 5))) for _ in "12")
        verdict = chance.choice(list(VERDICTS))
        one = sentence(
            chance.choice([*TERMS, None]),
            verdict,
            "".join(f"{word} " for word in before),
            "".join(f" {word}" for word in after),
            f"{seed}.{number}:0",
        )
        rating = 5 if VERDICTS[verdict] == "positive" else 1
        return Review((one,), id=f"{seed}.{number}", rating=rating)

    return [review(number) for number in range(count)]


def tokenizer():
    from transformers import BertTokenizer

    words = " ".join([*TERMS, *VERDICTS, *FILLERS, "the it is"]).split()
    pieces = [*string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase)]
    tokens = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *pieces])
    return BertTokenizer({token: at for at, token in enumerate(tokens)}, do_lower_case=False)


def save_encoder(folder):
    import torch
    from transformers import BertConfig, BertModel

    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(tokenizer()),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=34,
    )
    model = BertModel(config)
    model.embeddings.position_embeddings.weight.data *= 0.1
    model.save_pretrained(folder)
    tokenizer().save_pretrained(folder)
    return folder

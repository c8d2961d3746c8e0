"""The metrics, and everything else that decides a score."""

from typing import Literal, TypedDict, get_args

from msgspec import Struct

from xlabsa.errors import InputError
from xlabsa.version import VERSION

Metric = Literal[
    "strict", "category", "target", "category-target", "polarity", "ate", "absa", "rating"
]
Pairing = Literal["sentence", "position"]
Level = Literal["sentence", "review"]

MAX_RESAMPLES = 100_000


class Rule(Struct, frozen=True):
    """What a metric compares, and how it counts."""

    offsets: bool = True
    wording: bool = False
    category: bool = False
    polarity: bool = False
    implicit: bool = True
    distinct: bool = False
    partial_credit: bool = False
    # The label that the metric is about: an opinion without it has nothing to score.
    needs: Literal["category", "polarity"] | None = None


RULES: dict[Metric, Rule] = {
    "strict": Rule(wording=True, category=True, polarity=True),
    "category": Rule(offsets=False, category=True, distinct=True, needs="category"),
    "target": Rule(implicit=False, distinct=True),
    "category-target": Rule(category=True),
    "polarity": Rule(category=True, polarity=True, needs="polarity"),
    "ate": Rule(implicit=False, partial_credit=True),
    "absa": Rule(polarity=True, implicit=False, partial_credit=True),
}


class Options(TypedDict, total=False):
    """The keywords of `score` and `score_files`; `Settings` holds their defaults."""

    explicit_only: bool
    pairing: Pairing
    level: Level | None
    ignore_ids: bool
    resamples: int
    seed: int


class Settings(Struct, frozen=True):
    metric: Metric = "strict"
    explicit_only: bool = False
    pairing: Pairing = "sentence"
    level: Level | None = None
    ignore_ids: bool = False
    resamples: int = 1000
    seed: int = 12345

    def __post_init__(self) -> None:
        _check_choice("metric", self.metric, get_args(Metric))
        _check_choice("pairing", self.pairing, get_args(Pairing))
        _check_choice("level", self.level or "sentence", get_args(Level))
        if self.pairing == "position" and self.metric != "strict":
            raise InputError(f"Pairing by position is for the strict metric, not {self.metric}.")
        if self.metric == "rating" and (self.explicit_only or self.level == "sentence"):
            raise InputError("Ratings belong to whole reviews: drop --explicit-only and --level.")
        if self.resamples and not 100 <= self.resamples <= MAX_RESAMPLES:
            raise InputError(f"Give 100 to {MAX_RESAMPLES:,} resamples, or 0 for no interval.")

    @property
    def keeps_implicit(self) -> bool:
        return RULES[self.metric].implicit and not self.explicit_only

    @property
    def signature(self) -> str:
        fields: dict[str, object] = {"metric": self.metric, "level": self.level}
        if self.metric != "rating":
            fields |= {"pairing": self.pairing, "implicit": "yes" if self.keeps_implicit else "no"}
        if self.ignore_ids:
            fields["ids"] = "ignored"
        if self.resamples:
            fields |= {"bs": self.resamples, "seed": self.seed}
        fields["version"] = f"xlabsa-{VERSION}"
        return "|".join(f"{name}:{value}" for name, value in fields.items())


class Names(Struct, frozen=True):
    """What messages call the two sides."""

    predicted: str = "the prediction"
    gold: str = "the gold"


def _check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"There is no {name} {value!r}. Choose from: {', '.join(choices)}.")

"""Spoils the right offsets of labelled files, and counts how many the audit brings back.

    python -m alignments.repair_benchmark FILE... [--seed N]

Each kind of shift goes into every sentence ("file"), and into a random third of the sentences,
each with its own amount ("sentence"). "mixed" draws a kind for each sentence. Only the spans that
an injection made wrong are counted. The exit status is 1 if the shifts miss their goal.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

from msgspec.structs import replace

from alignments.shifts import EDITED_TARGETS, SHIFTS, Injection, Setting, Spoilt
from xlabsa.audit.repair import repair_sentence, survey
from xlabsa.corpus import Review, Sentence
from xlabsa.formats import open_corpus

LEAST_RESTORED = 0.99
MOST_WRONG = 0.002

Tally = Counter[str]

# A sentence with only its right spans, and the length of its review before it.
Clean = tuple[Sentence, int]


def clean_sentences(reviews: Iterable[Review]) -> Iterator[Clean]:
    for review in reviews:
        before = 0
        for sentence in review.sentences:
            if right := tuple(o for o in sentence.opinions if o.is_anchored_in(sentence.text)):
                yield replace(sentence, opinions=right), before
            before += len(sentence.text) + 1


def spoil(
    clean: Sequence[Clean], injections: Sequence[Injection], random: Random, *, file_wide: bool
) -> Iterator[Spoilt]:
    words = [word for sentence, _ in clean for word in sentence.text.split()]
    targets = [str(opinion.target) for sentence, _ in clean for opinion in sentence.opinions]
    amounts = [amount for amount in range(-20, 21) if amount]
    amount = random.choice(amounts)
    for sentence, before in clean:
        if file_wide or random.random() < 1 / 3:
            amount = amount if file_wide else random.choice(amounts)
            setting = Setting(random, amount, before, words, targets)
            yield random.choice(injections)(sentence, setting)
        else:
            yield Spoilt(sentence, tuple(opinion.span for opinion in sentence.opinions))


def tally_repairs(spoilt: Sequence[Spoilt]) -> Tally:
    pattern = survey(sentence for sentence, _ in spoilt)
    tally: Tally = Counter()
    for sentence, truth in spoilt:
        repaired, _ = repair_sentence(sentence, pattern)
        for before, after, span in zip(sentence.opinions, repaired.opinions, truth, strict=True):
            if before.span == span and before.is_anchored_in(sentence.text):
                tally["right spans changed"] += after != before
            elif after == before:
                tally["open"] += 1
            else:
                tally["restored" if after.span == span else "wrong"] += 1
    return tally


def measure(
    files: Sequence[Sequence[Clean]], kinds: dict[str, Injection], seed: int
) -> Iterator[tuple[str, Tally]]:
    rows = {name: [injection] for name, injection in kinds.items()}
    if kinds is SHIFTS:
        rows["mixed"] = list(kinds.values())
    for name, injections in rows.items():
        for scope in ("file", "sentence"):
            tally: Tally = Counter()
            for number, clean in enumerate(files):
                random = Random(f"{seed} {number} {name} {scope}")
                spoilt = spoil(clean, injections, random, file_wide=scope == "file")
                tally.update(tally_repairs(list(spoilt)))
            yield f"{name} ({scope})", tally


def share(tally: Tally, outcome: str) -> float:
    return tally[outcome] / max(tally["restored"] + tally["open"] + tally["wrong"], 1)


def print_row(name: str, tally: Tally) -> None:
    spans = tally["restored"] + tally["open"] + tally["wrong"]
    shares = " | ".join(f"{share(tally, each):7.2%}" for each in ("restored", "open", "wrong"))
    print(f"| {name:40} | {spans:6} | {shares} |", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    files = [clean for path in options.files if (clean := list(clean_sentences(open_corpus(path))))]
    if not files:
        parser.error("these files have no spans to shift")
    print("| Injected | Spans | Restored | Left open | Moved wrongly |\n|---|--:|--:|--:|--:|")
    total: Tally = Counter()
    for name, tally in measure(files, SHIFTS, options.seed):
        print_row(name, tally)
        total.update(tally)
    print_row("all shifts", total)
    for name, tally in measure(files, EDITED_TARGETS, options.seed):
        print_row(name, tally)
    print(f"\nRight spans changed: {total['right spans changed']}")
    is_met = share(total, "restored") >= LEAST_RESTORED and share(total, "wrong") <= MOST_WRONG
    return 0 if is_met and not total["right spans changed"] else 1


if __name__ == "__main__":
    sys.exit(main())

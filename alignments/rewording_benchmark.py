"""Does taking another hypothesis where the best one loses an aspect help?

    python -m alignments.rewording_benchmark GOLD_SET [--model google-t5/t5-small]

GOLD_SET is a NAME.FROM-TO folder. Its translations are the references for chrF.
"""

from pathlib import Path

import typer
from rapidfuzz import fuzz
from sacrebleu import corpus_chrf

from alignments.examples import languages_of, read_gold
from alignments.measures import print_table
from xlabsa.engines.translator import Translator
from xlabsa.pipeline.rewording import rewordings
from xlabsa.projection.projector import Projector
from xlabsa.projection.types import Pair


def main(gold_set: Path, model: str = "google-t5/t5-small") -> None:
    examples, languages = list(read_gold(gold_set)), languages_of(gold_set.name)
    translator, projector = Translator(*languages, model), Projector(*languages)
    sources = [each.pair for each in examples]
    texts = translator.translate([each.source for each in sources], [p.spans for p in sources])
    pairs = [Pair(p.source, each.text, p.spans) for p, each in zip(sources, texts, strict=True)]
    before = list(zip(pairs, projector.project(pairs), strict=True))
    changed = rewordings(translator, projector, pairs, [projection for _, projection in before])
    after = list(before)
    for at, better in changed.items():
        after[at] = better.pair, better.projection

    rows = {}
    for name, results in ("Best hypothesis", before), ("With rewording", after):
        lost = [each.span is None for _, projection in results for each in projection.placements]
        agreeing = sum(
            any(
                fuzz.ratio(each.span.of(pair.translation).lower(), gold.of(example.target).lower())
                >= 80
                for _, gold in example.target_spans
            )
            for example, (pair, projection) in zip(examples, results, strict=True)
            for each in projection.placements
            if each.span
        )
        rows[name] = {
            "Lost": f"{sum(lost)} of {len(lost)}",
            "Spans like the reference's": str(agreeing),
        }
        for heading, indices in (
            ("chrF", range(len(pairs))),
            (f"chrF of the {len(changed)} changed", changed),
        ):
            hypotheses = [results[at][0].translation for at in indices]
            references = [[examples[at].target for at in indices]]
            rows[name][heading] = (
                f"{corpus_chrf(hypotheses, references).score:.2f}" if indices else "-"
            )
    print_table(gold_set.name, rows)


if __name__ == "__main__":
    typer.run(main)

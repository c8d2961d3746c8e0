"""`translate --project-spans` against the scripts that it replaces, with warm models.

    python -m alignments.job_speed FILE FROM TO MODEL [--prompt "translate English to French: "]

Only distinct sentences that have spans are run. The two slow peers get every fourth of them.
"""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import typer

from alignments.measures import print_table
from alignments.peers import Peers, Translate
from xlabsa import Sentence, Settings, open_corpus, translate_sentences
from xlabsa.corpus import sentences_of
from xlabsa.engines.translator import DEFAULT_BEAM_SIZE
from xlabsa.projection.simalign_aligner import SimAligner
from xlabsa.projection.types import Pair

_WARM_UP = 8


def _speed(job: Callable[[Sequence[Sentence]], object], sentences: Sequence[Sentence]) -> float:
    job(sentences[:_WARM_UP])
    began = time.perf_counter()
    job(sentences[_WARM_UP:])
    return (len(sentences) - _WARM_UP) / (time.perf_counter() - began)


def main(
    file: Path, source: str, target: str, model: str, prompt: str = "", most_sentences: int = 600
) -> None:
    labelled = (each for each in sentences_of(open_corpus(file)) if each.anchored_spans())
    sentences = list({each.text: each for each in labelled}.values())[:most_sentences]
    settings = Settings(source_language=source, target_language=target, model=model, device="cpu")
    ours = _speed(partial(translate_sentences, settings=settings), sentences)

    peers, aligner = Peers(model, prompt, DEFAULT_BEAM_SIZE), SimAligner(source, target)

    def alone(translate: Translate, batch: Sequence[Sentence]) -> list[str]:
        return translate([each.text for each in batch])

    def with_simalign(translate: Translate, batch: Sequence[Sentence]) -> None:
        both = zip(batch, alone(translate, batch), strict=True)
        aligner.project([Pair(each.text, text, each.anchored_spans()) for each, text in both])

    tuned = map(peers.tuned_ctranslate2, (256, 512, 1024))
    speeds = {
        "xlabsa": ours,
        "CTranslate2 at its best, translating only": max(
            _speed(partial(alone, translate), sentences) for translate in tuned
        ),
        "Plain CTranslate2, then SimAlign": _speed(
            partial(with_simalign, peers.plain_ctranslate2()), sentences[::4]
        ),
        "transformers, then SimAlign": _speed(
            partial(with_simalign, peers.transformers()), sentences[::4]
        ),
    }
    rows = {
        name: {"Sentences a second": f"{speed:.1f}", "xlabsa's ratio": f"{ours / speed:.2f}"}
        for name, speed in speeds.items()
    }
    print_table(f"{Path(model).name}, {len(sentences)} sentences", rows)


if __name__ == "__main__":
    typer.run(main)

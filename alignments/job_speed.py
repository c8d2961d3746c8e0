"""`translate --project-spans` against the scripts that it replaces, with warm models.

    python -m alignments.job_speed FILE FROM TO MODEL [--prompt "translate English to French: "]

Only distinct sentences that have spans are run. The two slow peers get every fourth of them.
"""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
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


def _alone(translate: Translate, batch: Sequence[Sentence]) -> list[str]:
    return translate([each.text for each in batch])


def _with_simalign(
    load_peers: Callable[[], Peers], languages: tuple[str, str], sentences: Sequence[Sentence]
) -> dict[str, float]:
    peers, aligner = load_peers(), SimAligner(*languages)

    def job(translate: Translate, batch: Sequence[Sentence]) -> None:
        both = zip(batch, _alone(translate, batch), strict=True)
        aligner.project([Pair(each.text, text, each.anchored_spans()) for each, text in both])

    scripts = {"Plain CTranslate2": peers.plain_ctranslate2, "transformers": peers.transformers}
    return {
        f"{name}, then SimAlign": _speed(partial(job, script()), sentences)
        for name, script in scripts.items()
    }


def main(
    file: Path, source: str, target: str, model: str, prompt: str = "", most_sentences: int = 600
) -> None:
    labelled = (each for each in sentences_of(open_corpus(file)) if each.anchored_spans())
    sentences = list({each.text: each for each in labelled}.values())[:most_sentences]
    load_peers = partial(Peers, model, prompt, DEFAULT_BEAM_SIZE)
    # xlabsa tunes the engine's kernels and the allocator for its whole process. A user's script
    # has neither, but CTranslate2 at its best gets both.
    with ProcessPoolExecutor(1, get_context("spawn")) as untuned:
        scripts = untuned.submit(_with_simalign, load_peers, (source, target), sentences[::4])
        script_speeds = scripts.result()

    settings = Settings(source_language=source, target_language=target, model=model, device="cpu")
    ours = _speed(partial(translate_sentences, settings=settings), sentences)
    tuned = map(load_peers().tuned_ctranslate2, (512, 1024, 2048))
    best = max(_speed(partial(_alone, translate), sentences) for translate in tuned)
    speeds = {"xlabsa": ours, "CTranslate2 at its best, translating only": best, **script_speeds}
    rows = {
        name: {"Sentences a second": f"{speed:.1f}", "xlabsa's ratio": f"{ours / speed:.2f}"}
        for name, speed in speeds.items()
    }
    print_table(f"{Path(model).name}, {len(sentences)} sentences", rows)


if __name__ == "__main__":
    typer.run(main)

from types import SimpleNamespace

from xlabsa import Span
from xlabsa.engines.translator import Translation
from xlabsa.pipeline.rewording import rewordings
from xlabsa.pipeline.stages import load_aligner
from xlabsa.projection.types import Pair
from xlabsa.text.languages import Languages


def test_the_best_hypothesis_that_holds_every_aspect_is_taken():
    source, spans = "Il pane era fresco e la musica troppo alta.", (Span(3, 7), Span(24, 30))
    beam = [
        "The music was too loud.",
        "The bread was fresh and the music too loud.",
        "Fresh bread, and the music was too loud.",
    ]
    translator = SimpleNamespace(alternatives=lambda *_, **__: list(map(Translation, beam)))
    aligner = load_aligner(Languages("it", "en"), "default", "cpu")
    pairs = [Pair(source, beam[2], spans), Pair(source, "The bread was fresh.", spans)]
    found = rewordings(translator, aligner, pairs, aligner.project(pairs))
    assert list(found) == [1]
    assert (found[1].pair.translation, found[1].flags) == (beam[1], ("reworded",))
    assert [each.span.of(beam[1]) for each in found[1].projection.placements] == ["bread", "music"]

from alignments.random_marian import build
from tests.translation.tiny_models import PAIRS, generate


def test_the_stand_in_forces_the_same_lengths_on_every_engine(load, tmp_path):
    sources = list(PAIRS)
    folder = build(sources, tmp_path / "stand-in", layers=1)
    ours = [translation.text for translation in load(folder).translate(sources)]
    assert ours == generate(folder, sources) == sources

from functools import cache

import pytest

from alignments.examples import unmark
from xlabsa.projection.projector import Projector
from xlabsa.projection.stage import CASCADES, load_cascade
from xlabsa.projection.types import Pair


@pytest.fixture(scope="session")
def projector():
    """Projectors for any languages, over one loaded cascade."""
    stages = cache(lambda name: load_cascade(CASCADES[name], "cpu")[0])
    return lambda source, target="en", name="default": Projector(
        source, target, stages=stages(name)
    )


@pytest.fixture(scope="session")
def pair():
    """A Pair from a source whose spans are marked as `[1 words]`."""

    def make(marked, translation):
        text, spans = unmark(marked)
        return Pair(text, translation, tuple(span for _, span in spans))

    return make

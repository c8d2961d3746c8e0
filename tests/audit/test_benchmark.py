from collections import Counter

from alignments.repair_benchmark import (
    LEAST_RESTORED,
    MOST_WRONG,
    clean_sentences,
    measure,
    share,
    tally_repairs,
)
from alignments.shifts import SHIFTS, Spoilt
from xlabsa import Opinion, Sentence, Span
from xlabsa.formats import open_corpus


def test_each_outcome_is_counted_as_what_it_is():
    soup = Sentence("The soup.", (Opinion("soup", Span(5, 9)),))
    unclear = Sentence("tea and tea", (Opinion("tea", Span(4, 7)),))
    spoilt = [Spoilt(soup, (Span(4, 8),)), Spoilt(soup, (None,)), Spoilt(unclear, (Span(0, 3),))]
    assert tally_repairs(spoilt) == {"restored": 1, "wrong": 1, "open": 1}


def test_injected_shifts_come_back(data):
    names = "semeval16-tr/test.xml", "ate-absita/ate_absita_dev.ndjson"
    files = [list(clean_sentences(open_corpus(data / name))) for name in names]
    total = sum((tally for _, tally in measure(files, SHIFTS, seed=3)), Counter())
    assert total["restored"] > 5000
    assert share(total, "restored") >= LEAST_RESTORED
    assert share(total, "wrong") <= MOST_WRONG
    assert not total["right spans changed"]

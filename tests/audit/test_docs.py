import re
from pathlib import Path

from xlabsa import Opinion, Sentence, Span, repair_sentence
from xlabsa.audit.findings import EXPLANATIONS

MANUAL = (Path(__file__).parents[2] / "docs" / "audit.md").read_text("utf-8")
EXAMPLE = r"^\| `([\w-]+)` \|[^|]+\| ([^|]*)\*\*(\w+)\*\*([^|]*) \| (\d+):(\d+) \| (\d+):(\d+) \|$"


def test_every_cause_is_documented():
    assert [cause for cause in EXPLANATIONS if f"| `{cause}` |" not in MANUAL] == []


def test_the_examples_are_true():
    examples = re.findall(EXAMPLE, MANUAL, re.MULTILINE)
    assert len(examples) == 9
    for cause, before, target, after, *offsets in examples:
        stated, repair = Span(*map(int, offsets[:2])), Span(*map(int, offsets[2:]))
        sentence = Sentence(before + target + after, (Opinion(target, stated),))
        finding = repair_sentence(sentence)[1][0]
        assert (finding.cause, finding.repair) == (cause, repair)

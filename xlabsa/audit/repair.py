"""Moving spans back onto their targets. A span that holds its target is never changed."""

from msgspec.structs import replace

from xlabsa.audit.countings import CODE_POINTS, COUNTINGS
from xlabsa.audit.findings import Finding
from xlabsa.audit.locating import Claim, Place, locate
from xlabsa.audit.matching import NEVER
from xlabsa.audit.pattern import OffsetPattern, survey
from xlabsa.corpus import Opinion, Sentence, Span

__all__ = ["Finding", "OffsetPattern", "repair_sentence", "survey"]

# The best place must be this many times as likely as all its rivals together.
_CLEAR_LEAD = 5.0
_MOST_CANDIDATES = 5
_QUOTED_CHARACTERS = 200


def repair_sentence(
    sentence: Sentence, pattern: OffsetPattern | None = None
) -> tuple[Sentence, dict[int, Finding]]:
    """The sentence with its wrong spans repaired, and a finding for each by opinion index.

    Where a finding's `repair` is None, the place was not clear and the opinion is left as it was.
    `pattern` is the `survey` of the sentence's file.
    """
    text = sentence.text
    wrong = {
        index: Claim(opinion.target, opinion.span)
        for index, opinion in enumerate(sentence.opinions)
        if opinion.target is not None and not opinion.is_anchored_in(text)
    }
    if not wrong:
        return sentence, {}
    pattern = pattern or survey([sentence])
    places = locate(sentence, pattern)
    findings = {}
    opinions = list(sentence.opinions)
    for index, claim in wrong.items():
        finding = _finding(claim, places[claim], text, pattern)
        findings[index] = replace(finding, sentence_id=sentence.id, opinion_index=index)
        if finding.repair:
            opinions[index] = opinions[index].placed_at(finding.repair, text)
    return replace(sentence, opinions=tuple(opinions)), findings


def _finding(claim: Claim, places: list[Place], text: str, pattern: OffsetPattern) -> Finding:
    if claim.stated and Opinion(claim.target.strip(), claim.stated).is_anchored_in(text):
        # The offsets are right, and the target has a stray space that no span should take in.
        word = claim.target.strip()
        return Finding(
            "spelling", "error", None, claim.stated, claim.stated, claim.target, word, word
        )
    believed = [place for place in places if pattern.believes(place.match, place.chance)]
    best = believed[0] if believed and _leads(believed[0], places) else None
    stated = claim.stated
    if not believed and all(place.match.floor for place in places):
        cause = "target-absent"
    elif stated is None:
        cause = "no-offsets"
    elif best:
        cause = _cause(stated, best, text, pattern)
    else:
        cause = "misplaced" if _is_in_range(stated, text) else "out-of-range"
    return Finding(
        cause,
        "note" if cause == "no-offsets" else "error",
        span=stated,
        repair=best.match.span if best else None,
        target=claim.target,
        found=_quoted(stated, text) if stated else None,
        repaired_target=best.match.span.of(text) if best else None,
        candidates=() if best else tuple(place.match.span for place in places[:_MOST_CANDIDATES]),
    )


def _leads(best: Place, places: list[Place]) -> bool:
    """A place too doubtful to be taken may still be likely enough to cast doubt on another."""
    rivals = (place for place in places if place is not best and place.match.floor < NEVER)
    return best.weight >= _CLEAR_LEAD * sum(place.weight for place in rivals)


def _quoted(stated: Span, text: str) -> str:
    start = max(stated.start, 0)
    return text[start : min(max(stated.end, 0), start + _QUOTED_CHARACTERS)]


def _is_in_range(span: Span, text: str) -> bool:
    return 0 <= span.start <= span.end <= len(text)


def _cause(stated: Span, place: Place, text: str, pattern: OffsetPattern) -> str:
    likeness, shift = place.match.likeness, place.shift
    if shift is None or place.match.span == stated:
        return "misplaced" if likeness == "exact" else likeness
    is_attested = place.is_shared or pattern.is_common(shift)
    is_whole = shift.stretch in (0, -1)
    is_recounted = shift[1:] != place.shifts[0][1:] and shift.counting != CODE_POINTS
    if is_recounted and is_whole and (shift.offset == 0 or is_attested):
        return COUNTINGS[shift.counting][0]
    if place.match.span == Span(stated.start, stated.end + 1) and likeness != "spelling":
        return "inclusive-end"
    is_shifted = is_whole and shift.offset != 0 and likeness != "spelling"
    if is_shifted and is_attested:
        return "constant-shift"
    if not _is_in_range(stated, text) and not (
        stated.start >= 0 and shift.offset == 0 and is_whole
    ):
        return "out-of-range"
    if is_shifted and shift.stretch == 0:
        return "constant-shift"
    return "misplaced" if likeness == "exact" else likeness

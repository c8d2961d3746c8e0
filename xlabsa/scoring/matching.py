"""One-to-one matching within a sentence. No result depends on the order of the opinions."""

from collections import Counter, defaultdict
from heapq import heappop, heappush

from xlabsa.scoring.items import Item

# The matched gold items, then the predicted and the gold items that remain.
Matching = tuple[list[Item], list[Item], list[Item]]

_FEW = 16


def match_equal(predicted: list[Item], gold: list[Item]) -> Matching:
    if len(predicted) > _FEW:
        ours, theirs = Counter(predicted), Counter(gold)
        both = ours & theirs
        return [*both.elements()], [*(ours - both).elements()], [*(theirs - both).elements()]
    matched, spare, missed = [], predicted.copy(), []
    for item in gold:
        if item in spare:
            spare.remove(item)
            matched.append(item)
        else:
            missed.append(item)
    return matched, spare, missed


def match_near(predicted: list[Item], gold: list[Item]) -> tuple[list[Item], int, int]:
    """Pairs unequal items in three rounds.

    Returns the gold items that overlap one with equal labels, then how many of the rest have the
    same target as one, then how many of the rest overlap one.
    """
    if len(predicted) == len(gold) == 1:
        # By far the usual case, and several times faster.
        ours, theirs = predicted[0], gold[0]
        if ours[:3] == theirs[:3]:
            return [], 1, 0
        if max(ours[0], theirs[0]) >= min(ours[1], theirs[1]):
            return [], 0, 0
        return (gold, 0, 0) if ours[3:] == theirs[3:] else ([], 0, 1)
    alike, predicted, gold = _match_overlapping_alike(sorted(predicted), sorted(gold))
    mislabelled, predicted, gold = _match_same_target(predicted, gold)
    return alike, len(mislabelled), len(match_overlapping(predicted, gold)[0])


def _match_overlapping_alike(predicted: list[Item], gold: list[Item]) -> Matching:
    """The most pairs that overlap and have equal labels."""
    groups: defaultdict[tuple[str, str], tuple[list[Item], list[Item]]]
    groups = defaultdict(lambda: ([], []))
    for side, items in enumerate((predicted, gold)):
        for item in items:
            groups[item[3:]][side].append(item)
    matching: Matching = ([], [], [])
    for group in groups.values():
        for whole, part in zip(matching, match_overlapping(*group), strict=True):
            whole.extend(part)
    return matching


def _match_same_target(predicted: list[Item], gold: list[Item]) -> Matching:
    """The most pairs with one target, whatever their labels."""
    waiting = defaultdict(list)
    for item in predicted:
        waiting[item[:3]].append(item)
    matched, missed = [], []
    for item in gold:
        if rivals := waiting.get(item[:3]):
            rivals.pop()
            matched.append(item)
        else:
            missed.append(item)
    return matched, [item for rivals in waiting.values() for item in rivals], missed


def match_overlapping(predicted: list[Item], gold: list[Item]) -> Matching:
    """The most pairs that overlap.

    Of the spans still free, the one that ends first takes the overlapping one that ends first.
    Any other choice could be swapped for this one without losing a pair.
    """
    if not predicted or not gold:
        return [], predicted, gold
    sides = (predicted, gold)
    spans = [
        (item, side, index)
        for side in (0, 1)
        for index, item in enumerate(sides[side])
        if item[0] < item[1]
    ]
    unopened = sorted(spans, reverse=True)
    opened: tuple[list[tuple[int, Item, int]], ...] = ([], [])
    taken: tuple[set[int], ...] = (set(), set())
    for end, _, side, index in sorted((span[0][1], *span) for span in spans):
        while unopened and unopened[-1][0][0] < end:
            item, its_side, its_index = unopened.pop()
            heappush(opened[its_side], (item[1], item, its_index))
        if index in taken[side]:
            continue
        heappop(opened[side])
        if rivals := opened[1 - side]:
            taken[side].add(index)
            taken[1 - side].add(heappop(rivals)[2])
    return (
        [gold[index] for index in taken[1]],
        [item for index, item in enumerate(predicted) if index not in taken[0]],
        [item for index, item in enumerate(gold) if index not in taken[1]],
    )


def without_hedges(matching: Matching) -> Matching:
    """Takes back matches won by giving a target more polarities than it has gold opinions."""
    matched, spare, missed = matching
    offered = Counter(item[:4] for item in {*matched, *spare})
    allowed = Counter(item[:4] for item in matched + missed)
    hedged = [item for item in matched if offered[item[:4]] > allowed[item[:4]]]
    kept = [item for item in matched if offered[item[:4]] <= allowed[item[:4]]]
    # The hedged answers go back with no polarity, so that they can only be wrong labels.
    return kept, spare + [(*item[:4], "") for item in hedged], missed + hedged

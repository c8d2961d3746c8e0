"""Reduces opinions to the plain tuples that a metric compares."""

from xlabsa.scoring.settings import RULES, Settings
from xlabsa.scoring.units import Unit
from xlabsa.text.casing import lowered

# start, end, target, category, polarity. What is absent or not compared is 0 or "", so that any
# two items sort.
Item = tuple[int, int, str, str, str]


class Labels(dict[str | None, str]):
    """Each spelling met so far, and the form in which it is compared."""

    def __init__(self, compared: bool) -> None:
        self._compared = compared

    def __missing__(self, label: str | None) -> str:
        self[label] = folded = lowered(label.strip()) if label and self._compared else ""
        return folded

    @property
    def spellings(self) -> dict[str, str]:
        """A spelling for each compared form: the same one, whatever the order of the file."""
        used = sorted((label.strip(), folded) for label, folded in self.items() if label and folded)
        return {folded: label for label, folded in reversed(used)}


class Side:
    """Reads the prediction or the gold, and remembers what it held."""

    def __init__(self, name: str, settings: Settings) -> None:
        self.name = name
        self._rule = RULES[settings.metric]
        self._keeps_implicit = settings.keeps_implicit
        self.categories = Labels(self._rule.category)
        self.polarities = Labels(self._rule.polarity)
        self.has_offsets = self.has_categorised_targets = False
        self.without_offsets = self.implicit_left_out = self.unlabelled = 0
        self.lost = self.skipped = self.bad_offsets = 0
        self.first_bad_offsets: str | None = None

    def items(self, unit: Unit) -> list[Item]:
        """Runs once an opinion, so it makes no calls of its own on the usual path."""
        rule, categories, polarities = self._rule, self.categories, self.polarities
        items = []
        for opinion in unit.opinions:
            target, span = opinion.target, opinion.span
            start = end = 0
            if target is None:
                target = ""
                if not self._keeps_untargeted(opinion.unplaced):
                    continue
            elif not rule.offsets:
                target = ""
            elif span is None:
                self.without_offsets += 1
            else:
                start, end = span.start, span.end
                self.has_offsets = True
                if opinion.category:
                    self.has_categorised_targets = True
                if start < 0 or end - start != len(target) or unit.text[start:end] != target:
                    self._count_bad_offsets(unit)
                # At 0-0, only its wording tells a target from an implicit one.
                if end and not rule.wording:
                    target = ""
            items.append(
                (start, end, target, categories[opinion.category], polarities[opinion.polarity])
            )
        if rule.needs:
            items = self._labelled(items)
        return list(set(items)) if rule.distinct and len(items) > 1 else items

    def _keeps_untargeted(self, unplaced: str | None) -> bool:
        if unplaced is None:
            self.implicit_left_out += not self._keeps_implicit
            return self._keeps_implicit
        if unplaced == "lost":
            self.lost += 1
            return False
        self.skipped += self._rule.offsets
        return not self._rule.offsets

    def _labelled(self, items: list[Item]) -> list[Item]:
        column = 3 if self._rule.needs == "category" else 4
        labelled = [item for item in items if item[column]]
        self.unlabelled += len(items) - len(labelled)
        return labelled

    def _count_bad_offsets(self, unit: Unit) -> None:
        self.bad_offsets += 1
        self.first_bad_offsets = self.first_bad_offsets or unit.id

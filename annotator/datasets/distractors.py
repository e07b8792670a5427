"""Choosing wrong options so that counting them across a study says nothing about the gold."""

from collections import Counter
from collections.abc import Callable, Iterable

from annotator.core.text import digest

OPTIONS = 4


class Distractors:
    """Each answer is offered as a wrong option in proportion to how often it is the right one."""

    def __init__(self, golds: Iterable[str]) -> None:
        self._supply = Counter(golds)
        # Without these, all rare answers would come due at once, and share their items with commoner golds.
        self._head_start = {each: digest(each)[0] / 256 for each in self._supply}
        self._used: Counter[str] = Counter()

    def options(self, item: str, gold: str, allowed: Callable[[str], bool]) -> list[str]:
        """The gold among distractors, in an order that owes nothing to it. Empty if too few are allowed."""
        wrong = sorted(
            (each for each in self._supply if each != gold and allowed(each)),
            key=lambda each: ((self._used[each] + self._head_start[each]) / self._supply[each], digest(item, each)),
        )[: OPTIONS - 1]
        if len(wrong) < OPTIONS - 1:
            return []
        self._used.update(wrong)
        return sorted([gold, *wrong], key=lambda each: digest(item, "order", each))

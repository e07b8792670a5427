"""What a draw will be able to show, and how much work it is, before anyone has answered."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from annotator.core.records import DrawnItem, field_text
from annotator.core.spec import Task
from annotator.kinds import kind_of
from annotator.sampling.task_files import Drawn
from annotator.scoring.intervals import wilson
from annotator.scoring.metrics import MeanMetric
from annotator.scoring.planning import items_for_gap, items_overall, resolvable_gap
from annotator.study.create import DrawnStudy

# Assumptions, which are stated beside every figure that rests on them.
WORDS_A_MINUTE, SECONDS_TO_ANSWER = 250, 5
_USUAL_HUMAN_SCORE = 85.0
# From U+2E80 on, scripts have no spaces, and each character counts as a word.
_WORD = re.compile(r"[^\W\u2e80-\U0010ffff]+|\w")


class Precision(NamedTuple):
    """The 95% interval, and the smallest gap to a model that will show, if any will. All from 0 to 1."""

    low: float
    high: float
    gap: float | None

    @property
    def points(self) -> str:
        return f"{100 * self.gap:.{0 if self.gap >= 0.1 else 1}f}" if self.gap else ""


class Outlook(NamedTuple):
    """For the `tasks` that are scored right or wrong. `items` and `one_task` are the smallest one's."""

    human: float
    published: bool
    tasks: int
    every_task: bool
    items: int
    one_task: Precision
    overall: Precision | None
    needed: int | None  # items, for the gap that was asked about


class Work(NamedTuple):
    """In seconds."""

    each: float
    in_all: float


class ReadingTime(NamedTuple):
    """Seconds to answer every item once. Everyone gets the `common` ones: training and checks."""

    common: float
    validation: float

    def shared(self, people: int, per_item: int | None) -> Work:
        in_all = people * self.common + min(per_item or people, people) * self.validation
        return Work(in_all / people, in_all)


def stratum_sizes(drawn: Drawn) -> list[int]:
    validation = (each for each in drawn.items if _is_scored(each))
    return list(Counter(each.origin.stratum(drawn.task.data) for each in validation).values())


def outlook(made: DrawnStudy, gap: float = 5, models: int = 1) -> Outlook | None:
    """`gap` is in points."""
    labelled = [each for each in made.drawn if each.report.labelled]
    scored = [each for each in labelled if _is_right_or_wrong(each.task)]
    if not scored:
        return None
    worth = [items_overall(stratum_sizes(each)) for each in scored]
    humans = [row.scores for row in made.protocol.published if row.human]
    published = [scores[each.task.name] for scores in humans for each in scored if each.task.name in scores]
    human = min(round(sum(published) / len(published)) if published else _USUAL_HUMAN_SCORE, 99) / 100

    def precision(items: float) -> Precision:
        return Precision(*wilson(human, items), resolvable_gap(human, items, models))

    return Outlook(
        human=human,
        published=bool(published),
        tasks=len(scored),
        every_task=len(scored) == len(labelled),
        items=min(each.report.pools[0].validation for each in scored),
        one_task=precision(min(worth)),
        overall=precision(items_overall(worth)) if len(scored) > 1 else None,
        needed=items_for_gap(human, gap / 100, models) if gap < 100 * human else None,
    )


def reading_time(made: DrawnStudy) -> ReadingTime:
    def seconds(counts: Callable[[DrawnItem], bool]) -> float:
        return sum(_seconds(each.task, list(filter(counts, each.items))) for each in made.drawn)

    return ReadingTime(seconds(_is_common), seconds(_is_scored))


def rounded_time(seconds: float) -> tuple[float, str]:
    """A number of minutes or hours, no more exact than a guess can be."""
    if seconds < 3570:
        return max(round(seconds / 60), 1), "minute"
    hours = round(seconds / 3600, 1)
    return hours if hours < 10 and not hours.is_integer() else round(hours), "hour"


def _seconds(task: Task, items: Sequence[DrawnItem]) -> float:
    """Items that come in a row share the reading of what they have in common."""
    texts = {
        (each.passage if task.together else number, text)
        for number, each in enumerate(items)
        for text in (*map(field_text, each.item.fields.values()), *each.item.options)
    }
    return sum(len(_WORD.findall(text)) for _, text in texts) * 60 / WORDS_A_MINUTE + SECONDS_TO_ANSWER * len(items)


def _is_common(item: DrawnItem) -> bool:
    return item.phase == "training" or item.origin.check


def _is_scored(item: DrawnItem) -> bool:
    return item.phase == "validation" and not item.origin.check


def _is_right_or_wrong(task: Task) -> bool:
    headline = kind_of(task).headline
    return isinstance(headline, MeanMetric) and headline.right_or_wrong

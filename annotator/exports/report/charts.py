"""What the plots show. Each is a list of named rows on one axis, so that none needs a legend."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from annotator.core.records import Round
from annotator.exports.numbers import interval, points, signed
from annotator.exports.ranking import name_of_model, names_of_people
from annotator.exports.sections import panel_sizes
from annotator.exports.system_sections import digits_for
from annotator.results.record import Comparison, Interval, Overall, Result, TaskResult

Role = Literal["people", "model", "published"]
_MOST_STEPS = 5


class Mark(NamedTuple):
    """A dot with a thick line over `inner`, and a thin one over `outer`. `text` gives the figures."""

    label: str
    value: float
    text: str
    inner: Interval | None = None
    outer: Interval | None = None
    role: Role = "people"


class Plot(NamedTuple):
    """`task` is empty for a plot of the whole study."""

    name: str
    caption: str
    axis: str
    marks: list[Mark]
    task: str = ""
    from_zero: bool = False
    least_step: float = 0.1

    @property
    def ticks(self) -> list[float]:
        """Round numbers, the first and last of which are the ends of the axis."""
        values = [each for mark in self.marks for each in (mark.value, *(mark.inner or ()), *(mark.outer or ()))]
        values += [0] if self.from_zero else []
        low, high = round(min(values), 6), round(max(values), 6)
        if low == high:
            low, high = (low - 1, high) if low > 0 else (low, high + 1)
        least = max((high - low) / _MOST_STEPS, self.least_step)
        unit = 10.0 ** math.floor(math.log10(least))
        step = next(unit * each for each in (1, 2, 5, 10) if unit * each >= least)
        return [round(step * each, 6) for each in range(math.floor(low / step), math.ceil(high / step) + 1)]


def plots(result: Result, rounds: list[Round]) -> list[Plot]:
    """The first is the one that goes with the finding."""
    scored = [task for task in result.tasks if task.score is not None]
    found = [*([_overall(result)] if scored else []), *_systems(result), *([] if scored else [_agreement(result)])]
    found += [_judges(result), _panel_size(scored), _time(result), _rounds(rounds)]
    found += [_of_task(result, task) for task in scored if len(scored) > 1]
    return [plot for plot in [*found, *map(_confusions, scored)] if plot.marks]


def _scores(
    result: Result, people: Result | TaskResult, models: dict[str, Comparison | Overall], published: float | None
) -> list[Mark]:
    def mark(label: str, score: float, ci: Interval | None, role: Role = "people") -> Mark:
        return Mark(label, score, f"{points(score)} ({interval(ci)})" if ci else points(score), ci, role=role)

    assert people.score is not None and people.mean_individual is not None
    together, alone = names_of_people(result, [people] if isinstance(people, TaskResult) else people.tasks)
    ranked = [mark(alone, people.mean_individual, people.mean_individual_ci)._replace(outer=people.population_ci)]
    ranked += [mark(name_of_model(name, each), each.score, each.ci, "model") for name, each in models.items()]
    return [
        *([mark(together, people.score, people.ci)] if together else []),
        *sorted(ranked, key=lambda each: -each.value),
        *([] if published is None else [mark("Human (published, other items)", published, None, "published")]),
    ]


def _caption(what: str, people: Result | TaskResult) -> str:
    wider = " The thin line also allows for how people differ." if people.population_ci else ""
    paired = " Verdicts come from paired tests, which can tell apart rows that overlap here." if people.models else ""
    return f"{what}, with 95% intervals over items.{wider}{paired}"


def _overall(result: Result) -> Plot:
    models = {row.name: row.overall for row in result.models if row.overall and row.score is not None}
    published = next((row.score for row in result.published if row.human), None)
    return Plot("scores", _caption("Overall scores", result), "Score", _scores(result, result, dict(models), published))


def _of_task(result: Result, task: TaskResult) -> Plot:
    marks = _scores(result, task, {model.name: model for model in task.models}, task.published_human)
    return Plot(f"scores-{task.task}", f"Scores on {task.task}, with 95% intervals.", "Score", marks, task.task)


def _systems(result: Result) -> Iterator[Plot]:
    tables = [
        (task, task.judging.score, criterion, systems)
        for task in result.tasks
        if task.judging
        for criterion, systems in task.standings.items()
    ]
    for number, (task, score, criterion, systems) in enumerate(tables, 1):
        digits = digits_for(systems)
        marks = [
            Mark(e.system, e.score, f"{points(e.score, digits)} ({interval(e.ci, digits)})", e.ci, role="model")
            for e in systems
            if e.score is not None
        ]
        what = f"Each system's {score} in {task.task}{f', by {criterion}' if criterion else ''}"
        caption = (
            f"{what}, with 95% intervals. Ranks come from paired tests, which can tell apart rows that overlap here."
        )
        yield Plot(
            "systems" if number == 1 and result.score is None else f"systems-{number}",
            caption,
            score.capitalize(),
            marks,
        )


def _judges(result: Result) -> Plot:
    marks, tasks = [], [task for task in result.tasks if task.judges]
    for task in tasks:
        lead, first = f"{task.task}: " if len(tasks) > 1 else "", task.judges[0]
        rows: list[tuple[str, float, Interval, Role]] = [
            ("Another person", first.human_agreement, first.human_agreement_ci, "people")
        ]
        rows += [(each.name, each.agreement, each.agreement_ci, "model") for each in task.judges]
        marks += [Mark(lead + name, x, f"{points(x)} ({interval(ci)})", ci, role=role) for name, x, ci, role in rows]
    return Plot("judges", "Agreement with one person of the panel, with 95% intervals.", "Percent", marks)


def _agreement(result: Result) -> Plot:
    marks = [
        Mark(task.task, task.alpha, f"{points(task.alpha, 2)} ({interval(task.alpha_ci, 2)})", task.alpha_ci)
        for task in result.tasks
        if task.alpha is not None
    ]
    return Plot("agreement", "Krippendorff's alpha, with 95% intervals. 0 is chance.", "Alpha", marks, from_zero=True)


def _panel_size(tasks: Sequence[TaskResult]) -> Plot:
    """The mean over the tasks that have a curve, at the sizes that all of them reach."""
    curves = list(filter(None, map(panel_sizes, tasks)))
    means = {size: math.fsum(each[size] for each in curves) / len(curves) for size in min(curves, key=len, default={})}
    marks = [
        Mark(f"{size} {'person' if size == 1 else 'people'}", score, points(score)) for size, score in means.items()
    ]
    which = "" if len(tasks) == len(curves) else f", over {len(curves)} of the {len(tasks)} tasks"
    caption = (
        f"The score of smaller panels from these people{which}. A pair is not shown: it scores as one person does."
    )
    return Plot("panel-size", caption, "Score", marks)


def _time(result: Result) -> Plot:
    def marks() -> Iterator[Mark]:
        for task in result.tasks:
            if task.detail and task.detail.seconds:
                least, low, median, high, most = task.detail.seconds
                yield Mark(task.task, median, f"{points(median)} s", (low, high), (least, most))

    caption = "Time per answer: the median, the middle half, and the 5th to 95th percentiles."
    return Plot("time", caption, "Seconds", list(marks()), from_zero=True)


def _rounds(rounds: list[Round]) -> Plot:
    gaps = [
        (score.task, model, number, score.individual - own)
        for number, each in enumerate(rounds, 1)
        for score in each.scores
        for model, own in score.models.items()
        if score.individual is not None
    ]
    marks = [
        Mark(f"{task}: {model}, round {n}", gap, signed(gap), role="model") for task, model, n, gap in sorted(gaps)
    ]
    caption = "One person's score minus each model's, by round. Each round has its own items."
    return Plot("rounds", caption, "Gap in points", marks, from_zero=True)


def _confusions(task: TaskResult) -> Plot:
    marks = [
        Mark(
            f"{'' if each.aspect == 'label' else f'{each.aspect}: '}{each.gold} → {each.answer}",
            each.count,
            f"{each.count:,}",
            (0, each.count),
        )
        for each in (task.detail.confusions if task.detail else ())
    ]
    caption = "The commonest confusions: gold → answer."
    return Plot(f"confusions-{task.task}", caption, "Answers", marks, task.task, from_zero=True, least_step=1)

"""The result as titled tables of text, for the terminal and the HTML report alike."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from annotator.core.text import listed
from annotator.exports.numbers import NONE, interval, points
from annotator.results.record import Result, TaskResult
from annotator.scoring.distances import NOMINAL
from annotator.scoring.reducers import MEAN_INDIVIDUAL

ONE_PERSON = "one person"
_MOST_DISPUTED = 50
_IN_POINTS = "mean_error"


class Section(NamedTuple):
    """A header that starts with > is that of a column of numbers."""

    title: str
    headers: list[str]
    rows: list[list[str]]
    footer: list[str] | None = None
    notes: tuple[str, ...] = ()

    @classmethod
    def of_columns(cls, title: str, columns: Iterable[tuple[str, list[str]]], notes: Iterable[str] = ()) -> "Section":
        headers, cells = zip(*columns, strict=True)
        return cls(title, list(headers), list(map(list, zip(*cells, strict=True))), notes=tuple(notes))


def panel_name(result: Result) -> str:
    return "Simulated panel" if result.simulated else "Human"


def what_is_scored(result: Result) -> str:
    headlines = {task.headline for task in result.tasks}
    if result.method == "dawid-skene":
        return "Dawid-Skene's estimate"
    if headlines == {MEAN_INDIVIDUAL}:
        return "the mean individual score"
    return f"the {headlines.pop()}" if headlines in ({"vote"}, {"mean"}) else "the combined answer"


def panel_answer_name(tasks: Sequence[TaskResult]) -> str | None:
    """A word for the panel's combined answer, or None where its score is one person's anyway."""
    names = {task.headline for task in tasks if task.headline != MEAN_INDIVIDUAL and task.responses[1] > 1}
    is_alike = len({task.headline for task in tasks}) == 1
    return None if not names else names.pop() if is_alike else "panel"


def how_scored(task: TaskResult) -> str:
    whose = ONE_PERSON if task.headline == MEAN_INDIVIDUAL else f"the {task.headline}"
    return f"that of {whose}, by the metric {task.metric}"


def on_population(result: Result | TaskResult) -> list[str]:
    if not (result.population_ci and result.narrowing):
        return []
    narrowing = result.narrowing
    return [
        f"For people like these, one person's interval is {interval(result.population_ci)}. "
        f"More {narrowing.better} would narrow it most: twice the people to {interval(narrowing.twice_the_people)}, "
        f"and twice the items to {interval(narrowing.twice_the_items)}."
    ]


def summary(result: Result) -> Section:
    scored = any(task.labelled for task in result.tasks)
    published = next((row for row in result.published if row.human), None)
    columns = {
        "Task": ([task.task for task in result.tasks], "Overall"),
        ">Items": ([f"{task.items:,}" for task in result.tasks], ""),
        ">People": ([str(task.annotators) for task in result.tasks], ""),
        ">Score": ([points(task.score) for task in result.tasks], points(result.score)),
        ">95% interval": ([interval(task.ci) for task in result.tasks], interval(result.ci)),
        ">Ties (bounds)": ([_ties(task) for task in result.tasks], ""),
        ">Indiv.": ([points(task.mean_individual) for task in result.tasks], points(result.mean_individual)),
        ">Alpha": ([points(task.alpha, 2) for task in result.tasks], ""),
        ">Kappa": ([points(task.fleiss_kappa, 2) for task in result.tasks], ""),
        ">Publ.": (
            [points(task.published_human) for task in result.tasks],
            points(published.score if published else None),
        ),
    }
    hidden = [">People"] if scored else [">Score", ">95% interval", ">Indiv."]
    if not (published and scored):
        hidden.append(">Publ.")
    shown = {header: column for header, column in columns.items() if header not in hidden}
    title = f"{result.title}: {_what_it_shows(result, scored)}"
    title += ", by Dawid-Skene" if result.method == "dawid-skene" else ""
    title += "" if result.complete else " (provisional)"
    notes = *_legend(result, scored, ">Publ." in shown), *on_population(result), *_task_notes(result), *result.notes
    section = Section.of_columns(title, ((header, cells) for header, (cells, _) in shown.items()), notes)
    return section._replace(footer=[total for _, total in shown.values()] if scored else None)


def _what_it_shows(result: Result, scored: bool) -> str:
    if scored:
        return f"{panel_name(result).lower()} baseline"
    return "judged outputs" if result.has_leaderboard else "agreement"


def _ties(task: TaskResult) -> str:
    if task.headline == MEAN_INDIVIDUAL:
        return NONE
    return f"{task.ties} ({interval(task.tie_bounds)})" if task.ties and task.tie_bounds else str(task.ties)


def _legend(result: Result, scored: bool, published: bool) -> list[str]:
    if not scored:
        return []
    legend = f"Score: {what_is_scored(result)}. Indiv.: one person, on average."
    return [legend, "Publ.: the published human score, on other items."] if published else [legend]


def _task_notes(result: Result) -> list[str]:
    notes = []
    undefined: dict[str, list[str]] = {}
    for task in result.tasks:
        if task.alpha is not None and task.distance != NOMINAL:
            ordinal = "" if task.alpha_ordinal is None else f"; the ordinal one gives {points(task.alpha_ordinal, 2)}"
            notes.append(f"{task.task}: alpha uses the {task.distance} distance{ordinal}.")
        if task.pairwise_f1 is not None:
            notes.append(f"{task.task}: agreement, as F1 between two people, is {points(task.pairwise_f1, 2)}.")
        if task.worst < 0 and task.score is not None:
            notes.append(f"{task.task}: a correlation is given times 100, and the mean error in points of the scale.")
        if task.metrics and (task.metric != "accuracy" or task.headline not in ("vote", "dawid-skene")):
            lead = f"the score is {how_scored(task)}"
            figures = (f"{name} {points(x, 2 if name == _IN_POINTS else 1)}" for name, x in task.metrics.items())
            notes.append(f"{task.task}: {lead}; {', '.join(figures)}.")
        if task.headline == "dawid-skene" and task.vote is not None:
            notes.append(f"{task.task}: the vote, which stays the headline, scores {points(task.vote)}.")
        if task.items and "alpha" in task.undefined and task.pairwise_f1 is None:
            undefined.setdefault(task.undefined.get("pairwise_f1", task.undefined["alpha"]), []).append(task.task)
    return notes + [f"Agreement is undefined in {listed(tasks, 3)}: {reason}." for reason, tasks in undefined.items()]


def panel_sizes(task: TaskResult) -> dict[int, float]:
    """Not two, who tie whenever they differ and so score as one does."""
    scores = task.detail.by_panel_size if task.detail else []
    return {size: score for size, score in enumerate(scores, 1) if size != 2} if len(scores) > 2 else {}


def details(task: TaskResult) -> list[Section]:
    detail = task.detail
    if detail is None:
        return []
    figures = {
        "Mean individual": task.mean_individual is not None
        and f"{points(task.mean_individual)} ({interval(task.mean_individual_ci)})",
        "For people like these": task.population_ci is not None and interval(task.population_ci),
        "Alpha": task.alpha is not None and f"{points(task.alpha, 2)} ({interval(task.alpha_ci, 2)})",
        "Effective items": task.effective_items is not None and points(task.effective_items, 0),
        "Chance": detail.chance is not None and points(detail.chance),
        "Majority class": detail.majority_class is not None and points(detail.majority_class),
        "Macro-F1": detail.macro_f1 is not None and points(detail.macro_f1),
        "By panel size": ", ".join(f"{size}: {points(score)}" for size, score in panel_sizes(task).items()),
        "With the excluded": task.with_excluded
        and f"{points(task.with_excluded.score)} on {task.with_excluded.items:,} items",
        "Against corrected gold": task.corrected
        and f"{points(task.corrected.score)} on {task.corrected.items:,} items",
        "Aids used": ", ".join(f"{aid} in {count:,} of {task.answers:,} answers" for aid, count in task.aids.items()),
    }
    agrees = "the share of the others' votes that match"
    if task.distance != NOMINAL:
        agrees = f"100 minus the mean {task.distance} distance to the others' answers"
    people = [
        [
            each.name,
            f"{each.items:,}",
            *map(points, (each.score, each.agreement, each.training)),
            str(each.abstentions),
            points(each.median_seconds),
            ", ".join(["excluded", *each.marks] if each.excluded else each.marks),
        ]
        for each in detail.annotators
    ]
    sections = [
        Section("More figures", ["Figure", "Value"], [[name, str(value)] for name, value in figures.items() if value]),
        Section(
            "Annotators",
            ["Name", ">Items", ">Score", ">Agrees", ">Training", ">Abstained", ">Seconds", "Warnings"],
            people,
            notes=(f"Agrees: {agrees}. Seconds: the median.",),
        ),
        Section(
            "By tag",
            ["Tag", "Value", ">Items", ">Score", ">95% interval"],
            [[each.tag, each.value, f"{each.items:,}", points(each.score), interval(each.ci)] for each in detail.tags],
        ),
        Section(
            "Models by tag",
            ["Tag", "Value", "Model", ">Score", ">95% interval"],
            [
                [each.tag, each.value, name, points(score), interval(ci)]
                for each in detail.tags
                for name, (score, ci) in each.models.items()
            ],
        ),
    ]
    return [section for section in sections if section.rows]


def mistakes(task: TaskResult) -> list[Section]:
    """For the terminal. The report has its item table and plots for these."""
    if task.detail is None:
        return []
    disputed, confusions = task.detail.against_gold, task.detail.confusions
    sections = [
        Section(
            f"The whole panel against the gold ({len(disputed):,})",
            ["Item", "Gold", "Panel"],
            [[f"{each.item}\n{each.text}".strip(), each.gold, each.answer] for each in disputed[:_MOST_DISPUTED]],
        ),
        Section(
            "Most confused",
            ["Mix-up of", "Gold", "Answer", ">Answers"],
            [[each.aspect, each.gold, each.answer, f"{each.count:,}"] for each in confusions],
        ),
    ]
    return [section for section in sections if section.rows]

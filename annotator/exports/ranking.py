"""The leaderboard's rows: the panel, then one person among the models, and published rows apart."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, structs

from annotator.core.text import counted
from annotator.exports.model_sections import against_person
from annotator.exports.numbers import NONE, count_range, interval, points, signed, signed_interval
from annotator.exports.sections import ONE_PERSON, how_scored, panel_answer_name, panel_name, what_is_scored
from annotator.results.record import Comparison, Difference, Interval, Overall, Result, TaskResult


class Entry(Struct, frozen=True):
    """`ours` marks the headline. Only one person and single runs of models, on our items, have a `rank`."""

    name: str
    items: Literal["this study's", "other"]
    score: float | None
    scores: dict[str, float]
    ours: bool = False
    ci: Interval | None = None
    task_cis: dict[str, Interval] = {}
    rank: int | None = None
    against_individual: Difference | None = None


class Leaderboard(Struct, frozen=True):
    protocol: str
    complete: bool
    simulated: bool
    tasks: list[str]
    rows: list[Entry]
    notes: list[str]


def _this_study(result: Result) -> str:
    return f"(this study{'' if result.complete else ', incomplete'})"


def own_name(result: Result) -> str:
    return f"{panel_name(result)} {_this_study(result)}"


def names_of_people(result: Result, tasks: Sequence[TaskResult]) -> tuple[str | None, str]:
    """Of the panel's combined answer, if it has one, and of one person."""
    together = panel_answer_name([task for task in tasks if task.score is not None])
    alone = f"{panel_name(result)}, {ONE_PERSON}"
    return together and f"{panel_name(result)}, {'together' if together == 'panel' else together}", alone


def name_of_model(name: str, model: Comparison | Overall) -> str:
    return f"{name} (at least)" if model.unclear else name


def _people(result: Result, scored: list[TaskResult]) -> tuple[Entry | None, Entry]:
    headline = Entry(
        name=own_name(result),
        items="this study's",
        score=result.score,
        scores={task.task: task.score for task in scored if task.score is not None},
        ours=True,
        ci=result.ci,
        task_cis={task.task: task.ci for task in scored if task.ci},
    )
    together, alone = names_of_people(result, scored)
    if not together:
        return None, headline
    return headline, Entry(
        name=f"{alone} {_this_study(result)}",
        items="this study's",
        score=result.mean_individual,
        scores={task.task: task.mean_individual for task in scored if task.mean_individual is not None},
        ci=result.mean_individual_ci,
        task_cis={task.task: task.mean_individual_ci for task in scored if task.mean_individual_ci},
    )


def _models(result: Result) -> list[Entry]:
    return [
        Entry(
            name=name_of_model(row.name, row.overall),
            items="this study's",
            score=row.score,
            scores=row.scores,
            ci=None if row.score is None else row.overall.ci,
            task_cis={task.task: each.ci for task in result.tasks for each in task.models if each.name == row.name},
            against_individual=None if row.score is None else row.overall.against_individual,
        )
        for row in result.models
        if row.overall
    ]


def _best_first(rows: list[Entry]) -> list[Entry]:
    return sorted(rows, key=lambda row: (row.score is None, -round(row.score or 0, 9)))


def _ranked(rows: list[Entry]) -> list[Entry]:
    scores = [round(row.score, 9) for row in rows if row.score is not None]
    return [
        row if row.score is None else structs.replace(row, rank=1 + sum(each > round(row.score, 9) for each in scores))
        for row in _best_first(rows)
    ]


def leaderboard(result: Result) -> Leaderboard:
    scored = [task for task in result.tasks if task.score is not None]
    together, alone = _people(result, scored)
    published = [
        Entry(f"{row.name} (published)" if row.human else row.name, "other", row.score, row.scores)
        for row in result.published
    ]
    return Leaderboard(
        protocol=result.protocol,
        complete=result.complete,
        simulated=result.simulated,
        tasks=[task.task for task in scored],
        rows=[*filter(None, [together]), *_ranked([alone, *_models(result)]), *_best_first(published)],
        notes=_notes(result, scored) + result.notes,
    )


def _notes(result: Result, scored: list[TaskResult]) -> list[str]:
    responses = [count for task in scored for count in task.responses]
    what = what_is_scored(result) if max(responses) > 1 else "the answer"
    notes = [
        f"This study: {what} of {count_range(responses)} {'annotators' if max(responses) > 1 else 'annotator'} on "
        f"{count_range([task.items for task in scored])} items a task. Score is the mean over the tasks shown; "
        f"its 95% interval is {interval(result.ci)}."
    ]
    if result.population_ci:
        notes.append(f"For people like these, the interval of {ONE_PERSON} is {interval(result.population_ci)}.")
    if result.models:
        allowing = f", which allows for {counted(len(result.models), 'model')}" if len(result.models) > 1 else ""
        notes.append(
            f"A model answers once, so it is ranked against {ONE_PERSON} on average. "
            f"Gap: that person minus the model, with the 95% interval of a paired test{allowing}."
        )
    if others := [
        f"in {t.task} it is {how_scored(t)}" for t in scored if (t.metric, t.headline) != ("accuracy", "vote")
    ]:
        notes.append(f"Not every score is an accuracy by majority: {'; '.join(others)}.")
    if any(row.at_least for row in result.models):
        notes.append(
            "At least: some of the model's replies were unclear. Its score, interval and rank count them as wrong."
        )
    if any(row.score is None for row in result.models):
        notes.append("A model that lacks a task has no overall score, and no rank.")
    if result.published:
        source = f" (from {result.published_source})" if result.published_source else ""
        notes.append(f"Published rows{source} were measured on other items, and are averaged here over the same tasks.")
    return notes


def overall_columns(rows: Sequence[Entry]) -> list[tuple[str, list[str]]]:
    """Each header with its cells. One that starts with > is that of a column of numbers."""
    columns = [
        (">Score", [points(row.score, 2) for row in rows]),
        (">Score's 95% interval", [interval(row.ci) for row in rows]),
    ]
    gaps = [row.against_individual for row in rows]
    if not any(gaps):
        return columns
    return [
        *columns,
        (">Rank", [str(row.rank or NONE) for row in rows]),
        (">Gap", [f"{signed(gap.difference)} ({signed_interval(gap.ci)})" if gap else NONE for gap in gaps]),
        ("Verdict", [against_person(gap) if gap else NONE for gap in gaps]),
    ]


def task_columns(rows: Sequence[Entry], tasks: Sequence[str]) -> list[tuple[str, list[str]]]:
    """A row with no overall score has its intervals here."""

    def cell(row: Entry, task: str) -> str:
        own = f" ({interval(row.task_cis[task])})" if row.score is None and task in row.task_cis else ""
        return points(row.scores.get(task)) + own

    return [(f">{task}", [cell(row, task) for row in rows]) for task in tasks]

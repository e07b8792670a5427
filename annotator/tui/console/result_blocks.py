"""The result as blocks for the Results page. Every figure comes from the result record or the report's sections."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from math import ceil, floor
from typing import NamedTuple

from annotator.core.languages import Language
from annotator.exports import model_sections, sections, system_sections
from annotator.exports.numbers import interval, points
from annotator.exports.sections import Section
from annotator.i18n.texts import Texts, catalogue
from annotator.results.baseline import analyse
from annotator.results.record import Interval, Result, TaskResult
from annotator.store.study_file import Store
from annotator.tui.console.records import Bar, Block, Edition, Results

_MOST_ROWS = 300
# Columns whose cells are our own words, not a user's.
_WORDED = ("Verdict", "Against", "Figure")
# Titles that hold a count, by how they start.
_TITLES = {"models on the same": "against_people", "Overall, on": "against_people", "judges, on": "judge_tests"}


class _Score(NamedTuple):
    names: tuple[str, ...]
    score: float | None
    ci: Interval | None
    is_human: bool = True
    at_least: bool = False


@lru_cache(maxsize=1)
def _result(store: Store, edition: Edition) -> Result:
    return analyse(store, detail=True)


def results(store: Store, edition: Edition, language: Language) -> Results:
    result, say = _result(store, edition), Texts(language, "console")
    summary = _table(say, sections.summary(result), say("figures"))
    views = {task.task: _task_views(say, result, task) for task in result.tasks}
    if len(views) > 1:
        tests = [*model_sections.overall(result), *model_sections.by_task(result)]
        views = {
            "": {"scores": list(_whole_study(say, result)), "tests": [_table(say, each) for each in tests]}
        } | views
    first = next(iter(views.values()))
    first["scores"].append(summary)
    for task in result.tasks:  # one with no answers yet has nothing else to show
        if not views[task.task]["scores"]:
            alone = sections.summary(Result(protocol=result.protocol, tasks=[task]))
            views[task.task]["scores"].append(_table(say, alone, say("figures")))
    first["tests"] += [_table(say, each) for each in model_sections.pairs(result)]
    if not result.complete:
        for own in views.values():
            own["scores"].insert(0, Block("", [], [], (say("provisional"),)))
    return Results(
        {task: {view: blocks for view, blocks in own.items() if blocks} for task, own in views.items()},
        [task.task for task in result.tasks if task.score is not None or task.systems],
    )


def _whole_study(say: Texts, result: Result) -> Iterator[Block]:
    models = [
        _Score((row.name,), row.score, row.overall.ci, is_human=False, at_least=row.at_least)
        for row in result.models
        if row.overall
    ]
    yield from _bars(say, say("overall"), [""], [*_people(say, result, result), *models])
    by_task = [_Score((task.task,), task.score, task.ci) for task in result.tasks]
    yield from _bars(say, say("by_task"), [""], by_task)
    yield from _agreement(say, result.tasks)


def _people(say: Texts, result: Result, own: Result | TaskResult) -> Iterator[_Score]:
    if sections.panel_answer_name(own.tasks if isinstance(own, Result) else [own]):
        yield _Score((say("simulated_panel" if result.simulated else "the_panel"),), own.score, own.ci)
    yield _Score(
        (say("one_simulated" if result.simulated else "one_person"),), own.mean_individual, own.mean_individual_ci
    )
    if own.population_ci:
        yield _Score(
            (say("simulated_like_these" if result.simulated else "people_like_these"),),
            own.mean_individual,
            own.population_ci,
        )


def _agreement(say: Texts, tasks: Sequence[TaskResult]) -> Iterator[Block]:
    scores = [_Score((task.task,), task.alpha, task.alpha_ci) for task in tasks if not task.labelled]
    yield from _bars(say, say("agreement"), [""], scores, digits=2, top=1)


def _task_views(say: Texts, result: Result, task: TaskResult) -> dict[str, list[Block]]:
    alone = Result(protocol=result.protocol, tasks=[task])
    ranked = sorted(task.models, key=lambda model: -model.score)
    models = [_Score((each.name,), each.score, each.ci, is_human=False, at_least=each.unclear > 0) for each in ranked]
    title = say("people_and_models" if models else "people", count=task.items, metric=task.metric)
    scores = [*_bars(say, title, [""], [*_people(say, result, task), *models]), *_judging(say, task)]
    tests = [*model_sections.on_task(task), *system_sections.systems(alone), *system_sections.judges(alone)]
    details = [each for each in sections.details(task) if "Tag" not in each.headers]
    confusions = [each for each in sections.mistakes(task) if "Item" not in each.headers]  # the Items page has those
    return {
        "scores": [*scores, *_agreement(say, [task])],
        "tests": [_table(say, each, prefix=f"{task.task}: ") for each in tests],
        "tags": list(_by_tag(say, task)),
        "details": [_table(say, each) for each in [*details[::-1], *confusions]] if task.items else [],
    }


def _judging(say: Texts, task: TaskResult) -> Iterator[Block]:
    if judging := task.judging:
        title, digits = (
            say("systems", score=_term(say, judging.score.capitalize())),
            system_sections.digits_for(task.systems),
        )
        for name, systems in [("", task.systems), *((each.criterion, each.systems) for each in judging.criteria)]:
            scores = [_Score((each.system,), each.score, each.ci, is_human=False) for each in systems]
            top = 100 if judging.score == "win rate" else 0
            yield from _bars(say, " · ".join(filter(None, [title, name])), [""], scores, digits=digits, top=top)
    if task.judges:
        person = _Score(
            (_term(say, "Another person"),), task.judges[0].human_agreement, task.judges[0].human_agreement_ci
        )
        judges = [
            _Score((f"{each.name} ({_term(say, each.verdict)})",), each.agreement, each.agreement_ci, is_human=False)
            for each in task.judges
        ]
        yield from _bars(say, say("judges"), [""], [person, *judges])


def _by_tag(say: Texts, task: TaskResult) -> Iterator[Block]:
    tags = task.detail.tags if task.detail else []
    for tag in dict.fromkeys(each.tag for each in tags):
        scores = []
        for each in (each for each in tags if each.tag == tag):
            scores.append(_Score((each.value, f"{each.items:,}"), each.score, each.ci))
            scores += [_Score((f"  {name}", ""), *own, is_human=False) for name, own in each.models.items()]
        yield from _bars(say, tag, ["", ">" + _term(say, "Items")], scores)


def _bars(
    say: Texts, title: str, headers: list[str], scores: Iterable[_Score], *, digits: int = 1, top: float = 100
) -> Iterator[Block]:
    """The axis runs from 0 to `top`, and further if it must. With a `top` of 0 it only spans the scores."""
    known = [(each, each.score, each.ci or (each.score, each.score)) for each in scores if each.score is not None]
    if not known:
        return
    ends = [end for _, score, ci in known for end in (score, *ci)] + ([0, top] if top else [])
    low = floor(min(ends))
    span = max(ceil(max(ends) - 1e-9) - low, 1)
    rows: list[list[str | Bar]] = [
        [
            *each.names,
            ("≥" if each.at_least else "") + points(score, digits),
            interval(each.ci, digits),
            Bar((score - low) / span, (ci[0] - low) / span, (ci[1] - low) / span, each.is_human),
        ]
        for each, score, ci in known[:_MOST_ROWS]
    ]
    figures = [">" + _term(say, each) for each in ("Score", "95% interval")]
    notes = (say("more_rows", count=len(known) - _MOST_ROWS),) if len(known) > _MOST_ROWS else ()
    yield Block(title, [*headers, *figures, f"{low}\t{low + span}"], rows, notes)


def _term(say: Texts, english: str) -> str:
    """The sections are in English. The catalogue has their headings and verdicts under "= " and those words."""
    return say(f"= {english}") if f"= {english}" in catalogue(say.language, "console").forms else english


def _table(say: Texts, section: Section, title: str = "", prefix: str = "") -> Block:
    headers = [(">" if each.startswith(">") else "") + _term(say, each.lstrip(">")) for each in section.headers]
    rows: list[list[str | Bar]] = [
        [_term(say, cell) if header in _WORDED else cell for header, cell in zip(section.headers, row, strict=True)]
        for row in section.rows[:_MOST_ROWS]
    ]
    if section.footer and (len(rows) > 1 or section.footer[0] != "Overall"):
        rows.append([_term(say, section.footer[0]), *section.footer[1:]])
    own = section.title.removeprefix(prefix)
    own = next((say(name) for words, name in _TITLES.items() if own.startswith(words)), _term(say, own))
    return Block(title or own, headers, rows, section.notes)

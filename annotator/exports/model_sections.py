"""Models against people, as titled tables of text."""

from collections.abc import Iterator, Sequence

from annotator.core.text import counted, listed
from annotator.exports.numbers import NONE, p_value, points, signed, signed_interval
from annotator.exports.sections import ONE_PERSON, Section, panel_answer_name
from annotator.results.record import Comparison, Difference, Overall, Pair, Result, TaskResult, Verdict

_MARKS: dict[Verdict, str] = {"panel ahead": "▼", "model ahead": "▲", "depends on unclear replies": "?"}
_TEST = [">Gap", ">Interval", ">p", "Verdict"]
_MODELS_ACROSS = 8


def model_score(model: Comparison | Overall) -> str:
    return f"{'≥' if model.unclear else ''}{points(model.score)}"


def against_person(gap: Difference) -> str:
    return "person ahead" if gap.verdict == "panel ahead" else gap.verdict


def _tested(gap: Difference | Pair, verdict: str) -> list[str]:
    p = NONE if gap.verdict == "depends on unclear replies" else p_value(gap.p_holm)
    return [signed(gap.difference), signed_interval(gap.ci), p, verdict]


def _against_people(title: str, models: dict[str, Comparison | Overall], panel: str | None, *notes: str) -> Section:
    """One person comes first, as the fair match for one run of a model."""
    rows = []
    for name, model in models.items():
        alone, together = model.against_individual, model.against_headline
        rows.append([name, model_score(model), "person", *_tested(alone, against_person(alone))])
        if panel:
            rows.append(["", "", panel, *_tested(together, together.verdict)])
    gaps = [gap for model in models.values() for gap in (model.against_individual, model.against_headline)]
    how = f"Gap: people minus the model. Person: {ONE_PERSON}, on average. {_on_tests(gaps, len(models), 'model')}"
    return Section(title, ["Model", ">Score", "Against", *_TEST], rows, notes=(how, *notes))


def _on_tests(gaps: Sequence[Difference | Pair], count: int, noun: str) -> str:
    tests = " or ".join(dict.fromkeys(gap.test for gap in gaps))
    if count == 1:
        return f"The interval is 95%. p: {tests}."
    return f"p ({tests}) and the 95% interval both allow for {counted(count, noun)}, by Holm's method."


def on_task(task: TaskResult) -> list[Section]:
    if not task.models:
        return []
    ranked = sorted(task.models, key=lambda model: -model.score)
    notes = [f"{model.name}: {note}" for model in ranked for note in _on_replies(model)]
    title = f"{task.task}: models on the same {counted(task.items, 'item')}"
    return [_against_people(title, {model.name: model for model in ranked}, panel_answer_name([task]), *notes)]


def overall(result: Result) -> list[Section]:
    scored = [task for task in result.tasks if task.score is not None]
    models = {row.name: row.overall for row in result.models if row.overall}
    if not models:
        return []
    if len(scored) == 1:
        return on_task(scored[0])
    notes = [f"{name}: {note}" for name, model in models.items() for note in _on_bounds(model)]
    notes += [
        f"{name}: only on {listed(model.tasks, 5)}, where {ONE_PERSON} scores {points(model.against_individual.human)}."
        for name, model in models.items()
        if len(model.tasks) < len(scored)
    ]
    title = f"Overall, on {len(scored)} tasks: each model and people on the same items"
    return [_against_people(title, dict(models), panel_answer_name(scored), *notes)]


def pairs(result: Result) -> list[Section]:
    scored = sum(task.score is not None for task in result.tasks)
    rows = [
        [
            pair.first,
            pair.second if len(pair.tasks) == scored else f"{pair.second} ({counted(len(pair.tasks), 'task')})",
            *_tested(pair, pair.verdict),
        ]
        for pair in result.pairs
    ]
    note = f"Gap: the first minus the second. {_on_tests(result.pairs, len(rows), 'pair')}"
    return [Section("Models against each other", ["First", "Second", *_TEST], rows, notes=(note,))] if rows else []


def by_task(result: Result) -> list[Section]:
    """Models go by number, so that long names leave room for many."""
    names, scored = [row.name for row in result.models], [task for task in result.tasks if task.score is not None]

    def cell(task: TaskResult, name: str) -> str:
        own = (model for model in task.models if model.name == name)
        return next((_MARKS.get(each.against_individual.verdict, "") + model_score(each) for each in own), NONE)

    sections = []
    for start in range(0, len(names) if len(scored) > 1 else 0, _MODELS_ACROSS):
        shown = dict(enumerate(names[start : start + _MODELS_ACROSS], start + 1))
        rows = [[t.task, points(t.mean_individual), *(cell(t, name) for name in shown.values())] for t in scored]
        key = "; ".join(f"{number}: {name}" for number, name in shown.items())
        notes = (f"{key}.", f"▲ is ahead of {ONE_PERSON}, and ▼ behind. ? depends on unclear replies.")
        sections.append(Section("Models by task", ["Task", ">Person", *(f">{n}" for n in shown)], rows, notes=notes))
    return sections


def _on_bounds(model: Comparison | Overall) -> Iterator[str]:
    if model.unclear:
        low, high = map(points, model.bounds)
        yield f"unclear on {counted(model.unclear, 'item')}. It scores {low} if those are wrong, and {high} if right."


def _on_replies(model: Comparison) -> Iterator[str]:
    if blank := model.unreadable - model.unclear:
        yield f"{counted(blank, 'prediction')} with no answer, counted as wrong."
    yield from _on_bounds(model)
    if model.ruled:
        yield f"the coordinator ruled on its unclear reply to {counted(model.ruled, 'item')}."
    if model.harness:
        others = model.harness.differs_on
        marks = (
            f"marks {counted(len(others), 'item')} otherwise: {listed(others, 5)}"
            if others
            else "agrees on every clear reply"
        )
        yield f"its harness scored {points(model.harness.score)} on these items, and {marks}."

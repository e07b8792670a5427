"""The study's finding, in a sentence."""

from collections import Counter

from annotator.core.text import counted
from annotator.exports.numbers import count_range, interval, points
from annotator.exports.sections import panel_answer_name
from annotator.exports.system_sections import digits_for, judge_in_words
from annotator.results.record import Result, TaskResult, Verdict

_STANDING: dict[Verdict, str] = {
    "model ahead": "ahead",
    "panel ahead": "behind",
    "not distinguishable": "not distinguishable",
    "depends on unclear replies": "undecided because of unclear replies",
}


def finding(result: Result) -> str:
    if result.score is None:
        ranked = [_on_systems(result, task) for task in result.tasks if task.systems]
        return " ".join(
            [*(ranked or [_without_score(result)]), *(judge_in_words(t.judges[0]) for t in result.tasks if t.judges)]
        )
    scored = [task for task in result.tasks if task.score is not None]
    where = "" if len(result.tasks) == 1 else f"over {counted(len(scored), 'task')}, "
    person = "one simulated annotator" if result.simulated else "one person"
    said = (
        f"{where}{person} scores {points(result.mean_individual)} (95% interval {interval(result.mean_individual_ci)})"
    )
    if together := panel_answer_name(scored):
        people = count_range(count for task in scored for count in task.responses)
        said += f", and the {together} of {people} scores {points(result.score)} ({interval(result.ci)})"
    said = ("" if result.complete else "so far, ") + said + _on_models(result, person)
    return f"{said[0].upper()}{said[1:]}."


def _on_systems(result: Result, task: TaskResult) -> str:
    best, *others = [each for each in task.systems if each.score is not None] or task.systems[:1]
    if best.rank is None or task.judging is None:
        return f"The systems of {task.task} cannot be compared."
    digits, beaten = digits_for(task.systems), len(others) + 1 - best.rank[1]
    figure = f"{points(best.score, digits)}{'%' if task.judging.score == 'win rate' else ''}"
    said = f"{best.system} has {'the highest' if others else 'a'} {task.judging.score}, {figure}"
    said += f" (95% interval {interval(best.ci, digits)})" if best.ci else ""
    if len(others) == 1:
        said += f", and is {'ahead of' if beaten else 'not distinguishable from'} {others[0].system}"
    elif others:
        said += f", and is shown to be ahead of {beaten or 'none'} of the other {len(others)} systems"
    lead = "".join(["" if result.complete else "so far, ", f"in {task.task}, " if len(result.tasks) > 1 else ""])
    return f"{lead[:1].upper()}{lead[1:]}{said}."


def _on_models(result: Result, person: str) -> str:
    whole = [(row.name, row.overall) for row in result.models if row.overall and row.score is not None]
    verdicts = Counter(overall.against_individual.verdict for _, overall in whole)
    if not whole:
        return ""
    if len(whole) == 1:
        return f"; against {person}, {whole[0][0]} is {_STANDING[next(iter(verdicts))]}"
    parts = [
        f"{count} {'is' if count == 1 else 'are'} {word}"
        for each, word in _STANDING.items()
        if (count := verdicts[each])
    ]
    joined = parts[0] if len(parts) == 1 else f"{', '.join(parts[:-1])} and {parts[-1]}"
    which = " that ran on every task" if len(whole) < len(result.models) else ""
    return f"; of {len(whole)} models{which}, set against {person}, {joined}"


def _without_score(result: Result) -> str:
    items = sum(task.items for task in result.tasks)
    if not items:
        return "No item has enough answers yet."
    alphas = sorted(task.alpha for task in result.tasks if task.alpha is not None)
    alpha = " to ".join(dict.fromkeys(points(each, 2) for each in (*alphas[:1], *alphas[-1:])))
    agreement = f", with an agreement (alpha) of {alpha}" if alphas else ""
    who = "simulated panel" if result.simulated else "panel"
    so_far = "" if result.complete else "has so far "
    return f"The {who} {so_far}labelled {counted(items, 'item')} with no gold{agreement}."

"""Systems and judges as tables, with what they show in plain words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from annotator.core.text import counted, listed
from annotator.exports.numbers import NONE, count_range, interval, p_value, points
from annotator.exports.sections import Section
from annotator.results.record import JudgeResult, Judging, Leaning, Result, SystemPair, SystemResult, TaskResult
from annotator.scoring.alt_test import LEAST_ITEMS
from annotator.scoring.judgements import Lack

_MOST_PAIRS = 15
_LACKS: dict[Lack, str] = {
    "unjudged": "No answer counts for them yet",
    "unconnected": "Unconnected: no chain of comparisons links them to the rest, so they have no score or rank",
    "unbeaten": "Unbeaten, so no strength can be given",
    "winless": "With no win or tie, so no strength can be given",
    "apart": "In a group that always won or always lost against the rest, so no strength can be given",
    "own_raters": "Unconnected: rated by other people than the rest, so they have only a plain mean",
    "one_prompt": "On too few prompts for an interval or a test",
}
_LEGENDS = {
    "win rate": "Win rate: against each of the others in turn, with a tie as half. Strength: Bradley-Terry's.",
    "mean rating": "Mean rating: adjusted for harsh and lenient raters. Plain: not adjusted.",
}


def digits_for(systems: Sequence[SystemResult]) -> int:
    return 1 if any(abs(each.mean or 0) > 10 or each.strength for each in systems) else 2


def ranks(rank: tuple[int, int] | None) -> str:
    return count_range(rank).replace(" to ", "–") if rank else NONE


def _table(title: str, systems: Sequence[SystemResult], judging: Judging) -> Section:
    digits, is_rated = digits_for(systems), judging.score == "mean rating"
    columns = {
        "System": [each.system for each in systems],
        f">{judging.score.capitalize()}": [points(each.score, digits) for each in systems],
        ">95% interval": [interval(each.ci, digits) for each in systems],
        ">Rank": [ranks(each.rank) for each in systems],
    }
    if is_rated:
        columns[">Plain"] = [points(each.mean, digits) for each in systems]
    else:
        columns[">Strength"] = [points(each.strength, 3 if len(systems) < 20 else 4) for each in systems]
    if any(each.with_excluded is not None for each in systems):
        columns[">With the excluded"] = [points(each.with_excluded, digits) for each in systems]
    columns[">Answers"] = [f"{each.answers:,}" for each in systems]
    lacking = defaultdict(list)
    for each in systems:
        if each.lack:
            lacking[_LACKS[each.lack]].append(each.system)
    return Section.of_columns(title, columns.items(), (f"{why}: {listed(names)}." for why, names in lacking.items()))


def _leaning(judging: Judging, way: str, own: Leaning | None) -> Iterator[str]:
    if own:
        clear = "" if own.ci[0] <= 50 <= own.ci[1] else f", which is {'more' if own.share > 50 else 'less'} than chance"
        is_rated = judging.score == "mean rating"
        won = f"the {way} of two outputs in a row was rated higher" if is_rated else f"the {way} output won"
        yield f"Ties apart, {won} {points(own.share)}% of the time ({interval(own.ci)}){clear}."


def _notes(judging: Judging) -> Iterator[str]:
    yield _LEGENDS[judging.score]
    units = counted(judging.prompts, "prompt") if judging.by_prompt else "items, as no column names the prompts"
    yield f"Intervals and tests are over {units}. Rank: those that the tests leave open."
    if judging.score == "win rate":
        yield "Alpha is over left, right and tie. Where sides vary, choosing the better system counts as agreement."
    yield from _leaning(judging, "first", judging.first_chosen)
    if judging.one_sided:
        yield "The systems never change sides, so a lean to one side would look just like a better system."
    yield from _leaning(judging, "longer", judging.longer_chosen)
    if judging.identical:
        yield f"Identical outputs were not shown, and count as {counted(judging.identical, 'tied vote')}."


def standings(task: TaskResult) -> list[Section]:
    """Overall, and then by each criterion."""
    if not (judging := task.judging):
        return []
    pooled = ", over all criteria" if judging.criteria else ""
    main = _table(f"{task.task}: systems{pooled}", task.systems, judging)
    found = [main._replace(notes=(*main.notes, *_notes(judging)))]
    for each in judging.criteria:
        own = _table(f"{task.task}: {each.criterion}", each.systems, judging)
        alpha = () if each.alpha is None else (f"Agreement (alpha): {points(each.alpha, 2)}.",)
        found.append(own._replace(notes=(*own.notes, *alpha)))
    return found


def _pairs(task: TaskResult, pairs: Sequence[SystemPair]) -> Section:
    """Of many systems, only neighbours."""
    place = {each.system: n for n, each in enumerate(task.systems)}
    apart = [each for each in pairs if each.verdict == "first ahead"]
    shown = [each for each in pairs if len(pairs) <= _MOST_PAIRS or place[each.second] == place[each.first] + 1]
    digits = digits_for(task.systems)
    rows = [
        [e.first, e.second, f"{e.difference:+.{digits}f}", p_value(e.p_holm), e.verdict] for e in shown[:_MOST_PAIRS]
    ]
    notes = [f"p allows for {counted(len(pairs), 'pair')}, by Holm's method."] if len(pairs) > 1 else []
    if len(rows) < len(pairs):
        notes.append(
            f"{len(apart):,} of them are told apart. These are neighbours at the top; the JSON result has all."
        )
    return Section(f"{task.task}: tests", ["First", "Second", ">Gap", ">p", "Verdict"], rows, notes=tuple(notes))


def systems(result: Result) -> list[Section]:
    found = []
    for task in result.tasks:
        if task.judging:
            checks = [[each.name, str(each.passed), str(each.checks)] for each in task.judging.checks]
            note = ("They are left out of the scores. To leave a person out too: annotate panel exclude.",)
            found += [
                *standings(task),
                _pairs(task, task.judging.pairs),
                Section(f"{task.task}: attention checks", ["Name", ">Passed", ">Of"], checks, notes=note),
            ]
    return [section for section in found if section.rows]


def judge_in_words(judge: JudgeResult) -> str:
    people = len(judge.p_values)
    if judge.winning_rate is None:
        return f"{judge.name} cannot be tested: nobody has {LEAST_ITEMS} items that a colleague also answered."
    won = f"it wins against {round(judge.winning_rate * people)} of {people} people, and needs half"
    if judge.verdict == "passes":
        return f"{judge.name} passes the alternative annotator test, so it could replace one of the panel: {won}."
    if judge.verdict == "fails":
        return f"{judge.name} does not pass the alternative annotator test, so keep people judging: {won}."
    return f"Whether {judge.name} passes the alternative annotator test depends on its unclear replies."


def _on_a_judge(judge: JudgeResult) -> Iterator[str]:
    yield judge_in_words(judge)
    if judge.swayed is not None:
        yield f"{judge.name} changed its answer with the order on {points(judge.swayed)}% of items."
    if judge.unreadable:
        unclear = f", {judge.unclear} of them unclear" if judge.unclear else ""
        yield f"{judge.name} has no answer on {counted(judge.unreadable, 'item')}{unclear}, and loses those."


def judges(result: Result) -> list[Section]:
    found = []
    for task in (each for each in result.tasks if each.judges):
        first = task.judges[0]
        rows = [
            [
                e.name,
                points(e.agreement),
                interval(e.agreement_ci),
                *(points(x, 2) for x in (e.winning_rate, e.advantage)),
            ]
            for e in task.judges
        ]
        notes = [
            "Agrees: with one person, on average, in percent. Wins: the share of people whose place it could take, "
            f"given an edge of {first.epsilon:g} (--epsilon). "
            "Advantage: how often it is as close to the rest as they are.",
            *(line for each in task.judges for line in _on_a_judge(each)),
        ]
        if 0 < len(first.p_values) < 3:
            notes.append("The test is meant for three or more people.")
        people = ["Another person", points(first.human_agreement), interval(first.human_agreement_ci), "", ""]
        headers = ["Judge", ">Agrees", ">95% interval", ">Wins", ">Advantage"]
        found.append(
            Section(f"{task.task}: judges, on {counted(first.items, 'item')}", headers, rows, people, tuple(notes))
        )
    return found

"""Judges against a panel whose answers are in plain tables, with no study."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

from annotator.comparison.answers import answers_of
from annotator.comparison.files import read_predictions
from annotator.comparison.files.tables import Asked
from annotator.comparison.runs import of_model
from annotator.core.errors import UserError
from annotator.core.outputs import id_with_turn
from annotator.core.records import Answer, DrawnItem, Item, ModelAnswer, Origin
from annotator.core.text import counted, fold, listed, shortened
from annotator.kinds import Kind, kind_of
from annotator.readers.answer_tables import Headers, read_answers, read_judgements
from annotator.readers.columns import Columns
from annotator.readers.sources import Source
from annotator.results.judged_tables import JudgedTable, Subject, ballots_of, kind_of_judged, read_judged
from annotator.results.judges import best_first, in_both_orders, judge_result
from annotator.results.plain_tables import Rules, analyse_tables
from annotator.results.record import Result
from annotator.results.table_columns import by_task
from annotator.scoring.alt_test import shared
from annotator.scoring.ballots import Ballots

# By the judge's name, its answer to each item, where it has one.
Runs = Iterator[tuple[str, list[ModelAnswer | None]]]


def judges_against(
    files: Sequence[Source],
    panel: Sequence[Source],
    headers: Headers,
    rules: Rules,
    *,
    columns: Asked,
    name: str | None,
    epsilon: float,
) -> Result:
    """Where both sides name the systems, rows are joined by those and the prompt, and otherwise by item."""
    ranker, theirs, ours = kind_of(rules.task("")).ranker, None, None
    if ranker and (ours := read_judgements(panel, headers, ranker.outputs)):
        named = {"answer": columns.prediction, "prompt": headers.by_role.get("prompt")}
        theirs = read_judgements(files, Headers(named | {"system": headers.by_role.get("system")}), ranker.outputs)
    table = ours or read_answers(panel, headers)
    scored = analyse_tables(table, None, panel[0].stem if len(panel) == 1 else "answers", rules)
    for result, (kind, ballots) in zip(scored.result.tasks, scored.tasks, strict=True):
        if theirs:
            runs = _by_systems(kind, table, theirs, rules, name)
        else:
            ids = _own_ids(kind, ours, rules) if ours else ballots.items.ids
            runs = _by_item(kind, ids, files, columns, name)
        found = (judge_result(kind, ballots, judge, _whole(judge, own, ballots), epsilon) for judge, own in runs)
        result.judges = best_first(list(found))
    if not any(task.judges for task in scored.result.tasks):
        raise UserError(f"In {table.name}, no item has two people's answers.", "A judge is tested against such items.")
    return scored.result


def _whole(judge: str, given: list[ModelAnswer | None], ballots: Ballots) -> list[ModelAnswer]:
    needed = zip(ballots.items.ids, given, shared(ballots).responses, strict=True)
    if missing := [item for item, answer, responses in needed if responses and answer is None]:
        raise UserError(
            f"{shortened(judge, 80)} lacks {counted(len(missing), 'item')} of the panel's: "
            f"{listed(missing, 3, longest=80)}.",
            "A judge is tested on all or none. Use the same ids in both files, and null for no answer.",
        )
    return [each or ModelAnswer(value=None) for each in given]


def _judged(kind: Kind, table: Columns, rules: Rules) -> JudgedTable:
    tasks = dict(by_task(table, kind.task.name))
    rows = tasks.get(kind.task.name, next(iter(tasks.values())))
    own, rows, _ = kind_of_judged(table, rows, rules.task(kind.task.name))
    return read_judged(own, table, rows)


def _own_ids(kind: Kind, table: Columns, rules: Rules) -> list[str]:
    """For a judge that names no systems: each id must stand for the same outputs, on the same sides."""
    read = _judged(kind, table, rules)
    ids, rows = [item for item, *_ in ballots_of(kind, read)[1]], read.own_rows
    showings = set(zip(read.judged.item[rows].tolist(), read.turned[rows].tolist(), strict=True))
    if not len(ids) == len(set(ids)) == len(showings):
        raise UserError(
            f"In {table.name}, one item has several systems, criteria or orders, and the judge's file names none.",
            "Give the judge's file the same columns as the panel's.",
        )
    return ids


def _by_item(kind: Kind, ids: Sequence[str], files: Sequence[Source], columns: Asked, name: str | None) -> Runs:
    runs: dict[str, dict[str, ModelAnswer]] = defaultdict(dict)
    for source, read in of_model(read_predictions(files, columns), name):
        records = [each for each in read.records if each.may_be_for(kind.task.name)] or read.records
        pairs = [(each, DrawnItem(Item("", {}), "validation", 0, (), Origin([]))) for each in records]
        for record, answer in zip(records, answers_of(kind, replace(read, records=records), pairs, None), strict=True):
            if runs[name or record.model or source.stem].setdefault(fold(record.key), answer).value != answer.value:
                raise record.given_twice()

    def answer_to(own: dict[str, ModelAnswer], item: str) -> ModelAnswer | None:
        first, second = own.get(fold(item)), own.get(fold(id_with_turn(item, 1)))
        return in_both_orders(kind, first, second) if first and second else first

    return ((judge, [answer_to(own, item) for item in ids]) for judge, own in runs.items())


def _by_systems(kind: Kind, ours: Columns, theirs: Columns, rules: Rules, name: str | None) -> Runs:
    _, subjects, turns = ballots_of(kind, _judged(kind, ours, rules))
    judges = _judged(kind, theirs, rules)
    given: dict[str, dict[Subject, list[Answer]]] = defaultdict(lambda: defaultdict(list))
    for subject, answer, judge in zip(judges.subjects, judges.answers, judges.judged.annotator.tolist(), strict=True):
        given[judges.names[judge]][subject].append(answer)
    if name and len(given) > 1 and fold(name) not in given:
        raise UserError(
            f"There are rows of several judges: {listed(given)}.", "Leave out --name, or name one of these."
        )

    def answer_to(own: list[Answer], turn: bool) -> ModelAnswer | None:
        if not own:
            return None
        value = kind.answer.turned(reduce(kind.answer.between, sorted(own)), turn)
        return ModelAnswer(value=value, swayed=len(set(own)) > 1 if len(own) > 1 else None)

    for judge, own in given.items():
        if not name or len(given) == 1 or judge == fold(name):
            source = theirs.parts[0].source
            called = name or judge or (source.stem if source else "")
            yield called, [answer_to(own[subject], turn) for subject, turn in zip(subjects, turns, strict=True)]

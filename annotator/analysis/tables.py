"""The result record of answers collected anywhere, with no study."""

import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import compress
from operator import ne
from typing import Any

import numpy as np

from annotator.analysis import diagnosis
from annotator.analysis.ballots import ABSTAINED, Ballots
from annotator.analysis.result import Method, Result
from annotator.analysis.scoring import add_overall, score_task
from annotator.analysis.vote import Tally, tally
from annotator.errors import UserError
from annotator.formats.columns import Column, Columns, Empty, empty_means
from annotator.kinds import kind_of
from annotator.records import Gold, is_simulated
from annotator.spec import Field, Label, Task
from annotator.stats.intervals import Ints
from annotator.text import cell_text, counted, fold, label_form, listed

SEED = 0
_Forms = Callable[[list[Any]], list[str]]


@dataclass(frozen=True)
class Scored:
    result: Result
    tallies: list[Tally]
    spellings: dict[str, str]  # how the file writes each label


@dataclass(frozen=True)
class Rules:
    """With `last`, the lower row counts where someone answered an item twice in different ways."""

    method: Method = "vote"
    detail: bool = False
    last: bool = False
    empty: Empty | None = None


def analyse_tables(answers: Columns, gold: Columns | None, name: str, rules: Rules) -> Scored:
    for code, cell in enumerate(answers.by_role["answer"].cells):
        if isinstance(cell, tuple):
            row = answers.by_role["answer"].codes.index(code)
            raise UserError(f"{answers.place(row)}: the answer is a list.", "Give one label on each row.")
    spellings = {
        label_form(cell): cell_text(cell)
        for cell in sorted(map(cell_text, answers.by_role["answer"].cells), reverse=True)
    }
    scored = Scored(Result(protocol="tables", title=answers.table.name, method=rules.method), [], spellings)
    notes = scored.result.notes
    notes.append(f"Columns: {', '.join(answers.headers[role] for role in ('item', 'annotator', 'answer'))}.")
    if gold and any(isinstance(cell, tuple) for cell in gold.by_role["gold"].cells):
        notes.append("Answers are compared as labels. Spans, Jyutping and translations need a study to be scored.")
    skipping = empty_means(answers, rules.empty) == "skip"
    for task, rows in _by_task(answers, name):
        if skipping:
            labels, label = _coded(answers.by_role["answer"], rows, _each(label_form))
            rows = rows[label > 0] if labels[0] == "" else rows
        if not len(rows):
            continue
        ballots = _ballots(answers, rows, task, rules.last)
        if gold is not None:
            golds = _golds(gold, task if "task" in answers.by_role else None)
            ballots = _with_golds(ballots, golds, gold.table.name)
            has_gold = np.fromiter(map(bool, ballots.golds), bool, len(ballots.ids))
            if missing := len(has_gold) - int(has_gold.sum()):
                notes.append(f"{task}: left out {counted(missing, 'item')} with no gold.")
            ballots = ballots.of_items(has_gold)
            if strays := sorted(set(ballots.labels).difference(*set(ballots.golds))):
                notes.append(f"{task}: no gold has these answers, so check their spelling: {listed(strays, 5)}.")
            if unanswered := len(golds) - len(ballots.ids):
                notes.append(f"{task}: left out {counted(unanswered, 'gold')} with no answer.")
        votes = tally(ballots)
        result = score_task(votes, SEED, rules.method)
        if result.abstentions:
            notes.append(f"{task}: {counted(result.abstentions, 'empty answer')} counted as abstaining.")
        if rules.detail:
            result.detail = diagnosis.diagnose(votes, SEED, diagnosis.annotator_results(votes, {}, None, set()))
        scored.result.tasks.append(result)
        scored.tallies.append(votes)
    if not scored.tallies:
        raise UserError(f"{answers.table.name} has no answers, training apart.", "Give validation answers.")
    scored.result.simulated = any(is_simulated(name) for each in scored.tallies for name in each.ballots.names)
    add_overall(scored.result)
    return scored


def _item_ids(cells: list[Any]) -> list[str]:
    """Case counts in an id, but an input method's full-width digits do not."""
    with suppress(TypeError):  # a cell that is not text
        joined = "".join(cells)
        if joined.isascii() and "." not in joined:
            return list(map(str.strip, cells))
    return [cell_text(unicodedata.normalize("NFKC", cell_text(cell))) for cell in cells]


def _each(form: Callable[[Any], str]) -> _Forms:
    return lambda cells: list(map(form, cells))


def _coded(column: Column, rows: Ints, forms_of: _Forms) -> tuple[list[str], Ints]:
    """The sorted different forms of a column's cells in these rows, and each row's index among them."""
    codes = np.asarray(column.codes)[rows]
    used = np.zeros(len(column.cells), bool)
    used[codes] = True
    forms = forms_of(list(compress(column.cells, used.tolist())))
    order = sorted(range(len(forms)), key=forms.__getitem__)
    ordered = list(map(forms.__getitem__, order))
    is_new = [True, *map(ne, ordered[1:], ordered)][: len(ordered)]
    recoded = np.zeros(len(column.cells), np.intp)
    recoded[np.flatnonzero(used)[order]] = np.cumsum(is_new) - 1
    return list(compress(ordered, is_new)), recoded[codes]


def _by_task(table: Columns, name: str) -> Iterator[tuple[str, Ints]]:
    """Each task's rows. Those of the training phase, as our own exports have them, are passed over."""
    rows = np.arange(len(table.lines))
    if "phase" in table.by_role:
        phases, phase = _coded(table.by_role["phase"], rows, _each(fold))
        rows = rows[phase != phases.index("training")] if "training" in phases else rows
    if "task" not in table.by_role:
        yield from [(name, rows)] * bool(len(rows))
        return
    tasks, task = _required(table, "task", rows, _each(fold))
    order = np.argsort(task, kind="stable")
    yield from zip(tasks, np.split(rows[order], np.cumsum(np.bincount(task))[:-1]), strict=False)


def _required(table: Columns, role: str, rows: Ints, forms_of: _Forms) -> tuple[list[str], Ints]:
    values, codes = _coded(table.by_role[role], rows, forms_of)
    if values[:1] == [""]:
        raise UserError(f"{table.place(rows[np.argmin(codes)])}: the {role} is empty.", "Fill it in or delete the row.")
    return values, codes


def _ballots(table: Columns, rows: Ints, task: str, last: bool) -> Ballots:
    ids, item = _required(table, "item", rows, _item_ids)
    names, annotator = _required(table, "annotator", rows, _each(fold))
    labels, label = _coded(table.by_role["answer"], rows, _each(label_form))
    if labels[0] == "":
        labels, label = labels[1:], label + ABSTAINED
    seconds = np.full(len(rows), np.nan)
    if "seconds" in table.by_role:
        times, time = _coded(table.by_role["seconds"], rows, _each(cell_text))
        seconds = np.array([float(each) if each.replace(".", "", 1).isdecimal() else np.nan for each in times])[time]
    pair = item * len(names) + annotator
    order = np.argsort(pair, kind="stable")
    pair = pair[order]
    repeated = pair[1:] == pair[:-1]
    twice = np.flatnonzero(repeated)
    clashes = twice[label[order[twice]] != label[order[twice + 1]]]
    if len(clashes) and not last:
        first, second = order[clashes[0]], order[clashes[0] + 1]
        raise UserError(
            f"{table.place(rows[second])}: {names[annotator[second]]} answered item {ids[item[second]]} "
            f"differently on {table.table.unit} {table.lines[rows[first]]}.",
            "Delete one of the rows, or pass --last to let the lower row count.",
        )
    keep = order[np.append(~repeated, True)]
    kind = kind_of(Task(task, [Field("item")], labels=list(map(Label, labels))))
    columns = item[keep], annotator[keep], label[keep], seconds[keep]
    return Ballots(kind, ids, [()] * len(ids), np.arange(len(ids)), names, labels, *columns)


def _golds(table: Columns, task: str | None) -> dict[str, Gold]:
    items, golds = table.by_role["item"], table.by_role["gold"]
    ids = _item_ids(items.cells)
    forms = [
        tuple(sorted(set(map(label_form, cell if isinstance(cell, tuple) else [cell])) - {""})) for cell in golds.cells
    ]
    found: dict[str, Gold] = {}
    for name, rows in _by_task(table, task or ""):
        if task not in (None, name):
            continue
        for row in rows.tolist():
            item, gold = ids[items.codes[row]], forms[golds.codes[row]]
            if gold and found.setdefault(item, gold) != gold:
                raise UserError(f"{table.place(row)}: item {item} already has another gold.", "Delete one of the rows.")
    return found


def _with_golds(ballots: Ballots, golds: dict[str, Gold], source: str) -> Ballots:
    own = [golds.get(item, ()) for item in ballots.ids]
    labels = {label for gold in set(own) for label in gold}
    if not labels:
        raise UserError(
            f"{source} has a gold for none of the answered items, such as {listed(ballots.ids[:3])}.",
            "Check that both files use the same ids.",
        )
    if ballots.labels and labels.isdisjoint(ballots.labels) and len(own) >= 10:
        raise UserError(
            f"The answers ({listed(ballots.labels, 3)}) and the golds ({listed(sorted(labels), 3)}) share no label.",
            "Spell the labels alike in both files.",
        )
    task = Task(ballots.kind.task.name, [Field("item")], labels=list(map(Label, sorted(labels.union(ballots.labels)))))
    return replace(ballots, golds=own, kind=kind_of(task))

"""The result record of answers collected anywhere, with no study."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from msgspec import structs

from annotator.core.errors import UserError
from annotator.core.records import Answer, is_simulated
from annotator.core.spec import Data, Field, Label, Scale, Task
from annotator.core.text import cell_text, counted, label_form, listed, seconds_in
from annotator.kinds import Kind, ask_for_the_kind, empty_answer_of, kind_of, with_settings_from
from annotator.readers.answer_tables import SYSTEM_ROLES, Headers, read_answers, read_judgements
from annotator.readers.columns import Columns, Empty, ask_about_empty, empty_means, is_our_export
from annotator.readers.sources import Source
from annotator.results import caveats, slips
from annotator.results.annotators import annotator_results
from annotator.results.coding import code_answers
from annotator.results.diagnosis import diagnose
from annotator.results.judged_tables import judged_task, kind_of_judged
from annotator.results.record import Method, Result
from annotator.results.repeats import without_repeats
from annotator.results.table_columns import by_task, coded, each, item_ids, marked, required
from annotator.results.table_golds import golds_of
from annotator.results.task_scores import ScoredTask, add_scores, score_task
from annotator.scoring.arrays import Ints, distinct
from annotator.scoring.ballots import Ballots, Items
from annotator.scoring.ties import pick

SEED = 0


class Vote(NamedTuple):
    """`tied` says that a hash had to choose the answer."""

    task: str
    item: str
    answer: str | None
    tied: bool


@dataclass(frozen=True, kw_only=True)
class Rules:
    """With `last`, the later row counts where someone answered an item twice in different ways.

    With no kind named, answers are labels, unless they look like ratings.
    """

    kind: str = ""
    scale: Scale | None = None
    metric: str = ""
    method: Method = "vote"
    detail: bool = False
    last: bool = False
    empty: Empty | None = None
    labels: Sequence[str] = ()

    @property
    def lists(self) -> bool:
        """Whether an answer is a list."""
        return empty_answer_of(self.task("").kind) is not None

    def task(self, name: str) -> Task:
        kind = self.kind or ("rating" if self.scale else "choice")
        labels = list(map(Label, self.labels))
        return Task(name, [Field("item")], kind=kind, metric=self.metric, labels=labels, scale=self.scale)


@dataclass(frozen=True)
class ScoredTables:
    result: Result
    tasks: list[tuple[Kind, Ballots]]

    def votes(self) -> list[Vote]:
        found = []
        for kind, ballots in self.tasks:
            reducer = kind.reducer_for(self.result.method)
            winners = reducer.answers(ballots).by_item()
            for item, tied, counts in zip(ballots.items.ids, winners, ballots.counts(), strict=True):
                answer = pick(reducer.to_draw_from(tied, counts), SEED, item, partial(_plain_form, kind))
                cell = None if answer is None else kind.answer.cell(answer)
                found.append(Vote(kind.task.name, item, cell, len(tied) > 1))
        return found


def _plain_form(kind: Kind, answer: Answer) -> str:
    return label_form(kind.answer.cell(answer))


def analyse_tables(answers: Columns, gold: Columns | None, name: str, rules: Rules) -> ScoredTables:
    if rules.method not in ("vote", "dawid-skene"):
        raise UserError(f"There is no method '{rules.method}'.", "Choose vote or dawid-skene.")
    scored = ScoredTables(Result(protocol="tables", title=answers.name, method=rules.method), [])
    answers, gold = slips.without_missing_marks(answers, gold, rules.labels)
    answers, gold = _with_empty_answers(answers, gold, rules)
    notes = [each.account() for each in (answers, gold) if each] + slips.on_ids(answers)
    if gold and any(isinstance(cell, tuple) for cell in gold.by_role["gold"].cells):
        notes.append(
            f"Where a gold is a list, any one of its answers counts. They are read as --kind {rules.task(name).kind}."
        )
    if excluded := int(marked(answers, "excluded").sum()):
        notes.append(f"Skipped {counted(excluded, 'row')} marked as excluded.")
    if (is_total := slips.rows_of_totals(answers)).any():
        places = dict.fromkeys(map(answers.place, np.flatnonzero(is_total).tolist()))
        notes.append(f"Skipped the totals in {listed(places, 3, longest=80)}.")
    skipping = empty_means(answers, rules.empty) == "skip"
    with_scores: list[ScoredTask] = []
    for task, rows in by_task(answers, name):
        rows = rows[~is_total[rows]]
        if skipping and len(rows):
            texts, text = coded(answers.by_role["answer"], rows, each(cell_text))
            rows = rows[text > 0] if texts[0] == "" else rows
        if not len(rows):
            continue
        if names_systems(answers):
            kind, answered, remarks = kind_of_judged(answers, rows, rules.task(task))
            if repeats := len(answered) - len(rows := without_repeats(answers, answered, last=rules.last)):
                remarks.append(f"skipped {counted(repeats, 'row')} in which someone answers an item again")
            ballots, result, with_score = *judged_task(kind, answers, rows, SEED), None
        else:
            kind, ballots, remarks = _read_task(answers, rows, gold, task, rules)
            result, with_score = score_task(kind, ballots, SEED, rules.method)
        if result.abstentions:
            remarks.append(f"{counted(result.abstentions, 'empty answer')} counted as abstaining")
        if rules.detail:
            result.detail = diagnose(kind, ballots, SEED, annotator_results(kind, ballots))
        notes += [f"{task}: {remark[0].lower()}{remark[1:].removesuffix('.')}." for remark in remarks]
        scored.result.tasks.append(result)
        scored.tasks.append((kind, ballots))
        with_scores += filter(None, [with_score])
    if not scored.tasks:
        raise UserError(f"{answers.name} has no answers, training apart.", "Give validation answers.")
    scored.result.simulated = any(is_simulated(name) for _, ballots in scored.tasks for name in ballots.names)
    scored.result.notes = caveats.on_simulation(scored.result) + caveats.on_strata(scored.result) + notes
    add_scores(scored.result, with_scores)
    return scored


def names_systems(table: Columns) -> bool:
    return any(roles[0] in table.by_role for roles in SYSTEM_ROLES.values())


def read_table(sources: Sequence[Source], headers: Headers, rules: Rules, *, has_gold: bool) -> Columns:
    ranker = kind_of(rules.task("")).ranker
    judged = read_judgements(sources, headers, ranker.outputs) if ranker and not has_gold else None
    return judged or read_answers(sources, headers)


def _with_empty_answers(answers: Columns, gold: Columns | None, rules: Rules) -> tuple[Columns, Columns | None]:
    answer_type = kind_of(rules.task("")).answer
    if (cell := answer_type.empty_answer) is None:
        if rules.empty == "none":
            raise UserError("--empty none is for answers that are sets.", "Pass --kind multi-label or --kind entities.")
    elif rules.empty == "none":
        return answers.filled("answer", cell), gold and gold.filled("gold", cell)
    else:
        if not (rules.empty or is_our_export(answers)):
            ask_about_empty(answers.name, answers.by_role["answer"].cells, answer_type.means_none, "abstain or skip")
        if gold and not rules.empty:
            ask_about_empty(gold.name, gold.by_role["gold"].cells, answer_type.means_none, "skip")
    return answers, gold


def _strata(table: Columns, rows: Ints, ids: list[str], item: Ints) -> Ints | None:
    """Each item's, if the task's rows have any."""
    if "stratum" not in table.by_role or coded(table.by_role["stratum"], rows, each(label_form))[0] == [""]:
        return None
    stratum, strata = required(table, "stratum", rows, each(label_form))[1], np.zeros(len(ids), np.intp)
    strata[item] = stratum
    if len(clashes := np.flatnonzero(strata[item] != stratum)):
        raise UserError(
            f"{table.place(rows[clashes[0]])}: item {ids[item[clashes[0]]]} is in two strata.",
            "Give each item an id of its own.",
        )
    return strata


def _read_task(
    table: Columns, rows: Ints, gold: Columns | None, task: str, rules: Rules
) -> tuple[Kind, Ballots, list[str]]:
    """The task's kind and its answers, with remarks on what was left out."""
    ids, item = required(table, "item", rows, item_ids)
    found = golds_of(ids, gold, task if "task" in table.by_role else None) if gold else None
    column = table.by_role["answer"]
    used, cell = distinct(np.asarray(column.codes)[rows])
    cells = [column.cells[code] for code in used.tolist()]
    gold_cells = found.cells()[0] if found else []
    given = _counted(zip(cells, np.bincount(cell).tolist(), strict=True))
    texts = dict.fromkeys(_counted((own, 1) for own in gold_cells), 0) | given
    spec, strata = rules.task(task), _strata(table, rows, ids, item)
    if not (rules.kind or rules.labels or rules.scale):
        ask_for_the_kind(table.name, texts)
    if strata is not None:
        spec = structs.replace(spec, data=Data(stratify=table.parts[0].headers.get("stratum", "stratum")))
    kind = kind_of(spec if rules.labels else with_settings_from(spec, texts))
    answers, codes = code_answers(kind.answer, _parsed(kind, table, cells, rows, cell))
    golds = found.read(kind) if found else [()] * len(ids)
    ballots = _ballots(
        table, rows, Items(ids, golds, np.arange(len(ids)), strata), item, answers, codes[cell], last=rules.last
    )
    remarks = kind.answer.account(texts)
    if repeats := len(rows) - len(ballots.answer):
        remarks.append(f"skipped {counted(repeats, 'row')} in which someone answers an item again")
    if found is None:
        return kind, ballots, remarks
    has_gold = np.fromiter(map(bool, golds), bool, len(ids))
    if not has_gold.any():
        raise UserError(
            f"{found.table.name} has a gold for none of the answered items, such as {listed(ids[:3])}.",
            "Check that both files use the same ids.",
        )
    if missing := len(ids) - int(has_gold.sum()):
        remarks.append(f"left out {counted(missing, 'item')} with no gold")
    ballots = ballots.of_items(has_gold)
    remarks += _on_spelling(kind, ballots)
    if found.unanswered:
        remarks.append(f"left out {counted(found.unanswered, 'gold')} with no answer")
    return kind, ballots, remarks


def _counted(cells: Iterable[tuple[Any, int]]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for cell, count in cells:
        for part in filter(None, map(cell_text, cell if isinstance(cell, tuple) else [cell])):
            counts[part] += count
    return dict(counts)


def _parsed(kind: Kind, table: Columns, cells: list[Any], rows: Ints, cell: Ints) -> list[Answer | None]:
    parsed = []
    for index, own in enumerate(cells):
        try:
            if isinstance(own, tuple):
                raise UserError("the answer is a list.", "Give one answer on each row, or pass --kind multi-label.")
            parsed.append(kind.answer.parse(own, ()) if cell_text(own) else None)
        except UserError as error:
            raise error.at(table.place(rows[np.argmax(cell == index)])) from None
    return parsed


def _ballots(
    table: Columns, rows: Ints, items: Items, item: Ints, answers: list[Answer], answer: Ints, *, last: bool
) -> Ballots:
    names, annotator = required(table, "annotator", rows, each(label_form))
    seconds = np.full(len(rows), np.nan)
    if column := table.by_role.get("seconds"):
        seconds = np.array(list(map(seconds_in, column.cells)), float)[np.asarray(column.codes)[rows]]
    pair = item * len(names) + annotator
    order = np.argsort(pair, kind="stable")
    repeated = np.diff(pair[order]) == 0
    twice = np.flatnonzero(repeated)
    clashes = twice[answer[order[twice]] != answer[order[twice + 1]]]
    if len(clashes) and not last:
        first, second = order[clashes[0]], order[clashes[0] + 1]
        raise UserError(
            f"{table.place(rows[second])}: {names[annotator[second]]} answered item {items.ids[item[second]]} "
            f"differently on {table.place(rows[first]).removeprefix(table.name + ', ')}.",
            "Delete one of the rows, or pass --last to let the later row count.",
        )
    keep = order[np.append(~repeated, True)]
    return Ballots(
        items=items,
        names=names,
        answers=answers,
        item=item[keep],
        annotator=annotator[keep],
        answer=answer[keep],
        seconds=seconds[keep],
    )


def _on_spelling(kind: Kind, ballots: Ballots) -> list[str]:
    """Where the labels come from the files themselves, a misspelt one would pass for a wrong answer."""
    in_golds = {answer for gold in ballots.items.coded_golds[0] for answer in gold}
    never_right = {label.value for label in kind.answer.choices(())} - in_golds
    strays = [answer for answer in ballots.answers if answer in never_right]
    if strays and len(strays) == len(ballots.answers) and len(ballots.items) >= 10:
        raise UserError(
            f"The answers ({listed(strays, 3)}) and the golds ({listed(sorted(in_golds), 3)}) share no label.",
            "Spell the labels alike in both files.",
        )
    return [f"no gold has these answers, so check their spelling: {listed(strays, 5)}"] if strays else []

"""A plain table of preferences or ratings, as judgements of the systems that it names."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, reduce

import numpy as np
from msgspec import Struct

from annotator.core.errors import UserError
from annotator.core.outputs import id_and_turn
from annotator.core.records import Answer
from annotator.core.spec import Task
from annotator.core.text import cell_text, counted, digest, fold, label_form
from annotator.kinds import Kind, kind_of, with_settings_from
from annotator.readers.answer_tables import SYSTEM_ROLES
from annotator.readers.columns import Columns
from annotator.results.coding import code_answers
from annotator.results.record import TaskResult
from annotator.results.systems import add_systems
from annotator.results.table_columns import coded, each, item_ids, marked, required
from annotator.results.task_scores import alpha_of, score_task
from annotator.scoring.arrays import Ints, Mask, distinct
from annotator.scoring.ballots import Ballots, Items
from annotator.scoring.judgements import MAX_SYSTEMS, NOBODY, Judgements

# What one answer is about: the item or prompt, the criterion, and the systems in the order of their names.
Subject = tuple[str, str, tuple[str, ...]]


class JudgedTable(Struct, frozen=True, kw_only=True, dict=True):
    """`answer` has each row's place in `choices`, with the systems in the order of their names.

    In `turned` rows, the item has them reversed. Without `ids`, each row is an item.
    A `shared` row repeats an answer for another system that wrote the same.
    """

    judged: Judgements
    ids: list[str]
    criteria: list[str]
    names: list[str]
    choices: list[Answer]
    answer: Ints
    turned: Mask
    shared: Mask
    by_prompt: bool

    @cached_property
    def answers(self) -> list[Answer]:
        return list(map(self.choices.__getitem__, self.answer.tolist()))

    @cached_property
    def subjects(self) -> list[Subject]:
        return self.subjects_of(np.arange(len(self.answer)))

    @property
    def own_rows(self) -> Ints:
        """Those that each hold an answer that someone gave."""
        return np.flatnonzero((self.judged.annotator != NOBODY) & ~self.shared)

    def subjects_of(self, rows: Ints) -> list[Subject]:
        items = self.judged.item[rows].tolist()
        ids = map(self.ids.__getitem__, items) if self.ids else map("row {}".format, items)
        systems = np.array(self.judged.systems, object)[np.sort(self.judged.shown[rows])].T.tolist()
        criteria = map(self.criteria.__getitem__, self.judged.criterion[rows].tolist())
        return list(zip(ids, criteria, zip(*systems, strict=True), strict=True))


def _systems(table: Columns, rows: Ints, roles: Sequence[str]) -> tuple[list[str], Ints]:
    """Each in its commonest spelling, and the rows' codes."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    sides = [required(table, role, rows, each(cell_text)) for role in roles]
    for names, codes in sides:
        for name, count in zip(names, np.bincount(codes).tolist(), strict=True):
            spellings[fold(name)][name] += count
    if len(spellings) > MAX_SYSTEMS:
        raise UserError(
            f"{table.name} names {len(spellings):,} systems, over the limit of {MAX_SYSTEMS}.",
            "Give the systems' names there, not their outputs.",
        )
    spelled = {form: min(own, key=lambda name: (-own[name], name)) for form, own in spellings.items()}
    systems = sorted(spelled.values())
    shown = np.stack([np.array([systems.index(spelled[fold(n)]) for n in names])[codes] for names, codes in sides], 1)
    if len(same := np.flatnonzero((shown[:, 1:] == shown[:, :1]).any(axis=1))):
        raise UserError(f"{table.place(rows[same[0]])}: a system is compared with itself.", "Fix or delete the row.")
    return systems, shown


def _answers(kind: Kind, table: Columns, rows: Ints, systems: list[str], shown: Ints) -> tuple[list[Answer], Ints]:
    """The different answers, and each row's. A winner is given by its side, or else on every row by its name."""
    cells, cell = coded(table.by_role["answer"], rows, each(cell_text))
    codes, errors = dict[Answer, int](), dict[int, UserError]()
    by_cell = np.full(len(cells), -1)
    for number, text in enumerate(cells):
        try:
            by_cell[number] = codes.setdefault(kind.answer.parse(text, ()), len(codes))
        except UserError as error:
            errors[number] = error
    answer, forms = by_cell[cell], {fold(name): n for n, name in enumerate(systems)}
    named = np.array([forms.get(fold(text), -1) for text in cells])[cell]
    if shown.shape[1] == 2 and (wins := shown == named[:, None]).any():
        sides = np.array([codes.setdefault(label.value, len(codes)) for label in kind.answer.choices(())])
        by_name = np.where(wins.any(axis=1), sides[wins.argmax(axis=1)], answer)
        if not errors and (by_name != answer).any():
            raise UserError(f"In {table.name}, a winner could be a side or a system.", "Write left, right or tie.")
        answer = by_name
    if len(unread := np.flatnonzero(answer < 0)):
        raise errors[int(cell[unread[0]])].at(table.place(rows[unread[0]]))
    return list(codes), answer


def _turned(kind: Kind, choices: list[Answer], answer: Ints, turn: Mask) -> tuple[list[Answer], Ints]:
    """The different answers in order, and each one's place among them, once these have been turned."""
    both = [kind.answer.turned(own, way) for way in (0, 1) for own in choices]
    codes = {own: code for code, own in enumerate(sorted(set(both)))}
    return list(codes), np.array([codes[own] for own in both], np.intp)[answer + turn * len(choices)]


def _without_turns(ids: list[str], item: Ints) -> tuple[list[str], Ints, Mask]:
    """In our export, an item's id says if a row has its outputs in the other order."""
    split = list(map(id_and_turn, ids))
    if not any(turn for _, turn in split):
        return ids, item, np.zeros(len(item), bool)
    plain, code = np.unique([own for own, _ in split], return_inverse=True)
    return plain.tolist(), code[item], np.array([turn % 2 == 1 for _, turn in split])[item]


def read_judged(kind: Kind, table: Columns, rows: Ints) -> JudgedTable:
    """The rows must have answers."""
    assert kind.ranker
    systems, shown = _systems(table, rows, SYSTEM_ROLES[kind.ranker.outputs])
    (choices, answer), count = _answers(kind, table, rows, systems, shown), len(rows)

    def column(role: str) -> tuple[list[str], Ints]:
        if role not in table.by_role:
            return [""], np.zeros(count, np.intp)
        return coded(table.by_role[role], rows, item_ids if role in ("item", "prompt") else each(label_form))

    (names, annotator), (criteria, criterion) = column("annotator"), column("criterion")
    has_item, has_prompt = (role in table.by_role for role in ("item", "prompt"))
    ids, item = column("item") if has_item else column("prompt") if has_prompt else ([], np.arange(count))
    ids, item, is_other_order = _without_turns(ids, item)
    prompt = required(table, "prompt", rows, item_ids)[1] if has_prompt else item
    nobodys = (annotator == 0) & (names[0] == "" and len(names) > 1)
    judged = Judgements(
        systems=systems,
        shown=shown,
        value=np.array(list(map(kind.ranker.number, choices)), float)[answer],
        annotator=np.where(nobodys & (shown.shape[1] == 2), NOBODY, annotator),
        item=item,
        prompt=prompt,
        criterion=criterion,
        stratum=column("stratum")[1],
        length=np.full(shown.shape, np.nan),
        place=np.full(count, 0 if shown.shape[1] == 2 else np.nan),
    )
    turned = shown[:, 0] > shown[:, -1]
    choices, answer = _turned(kind, choices, answer, turned)
    return JudgedTable(
        judged=judged,
        ids=ids,
        criteria=criteria,
        names=names,
        choices=choices,
        answer=answer,
        turned=turned ^ (is_other_order & (shown.shape[1] == 2)),
        shared=marked(table, "shared")[rows],
        by_prompt=has_prompt,
    )


def _runs(*keys: Ints) -> Ints:
    """Where each run of rows with the same keys starts."""
    return np.flatnonzero(np.any([np.diff(key, prepend=-1) != 0 for key in keys], axis=0))


def _one_each(kind: Kind, choices: list[Answer], answer: Ints, starts: Ints) -> tuple[list[Answer], Ints]:
    """One answer for each run of them."""
    ends, found = np.append(starts[1:], len(answer)), answer[starts]
    codes = {own: code for code, own in enumerate(choices)}
    for run in np.flatnonzero(answer[ends - 1] != found).tolist():
        merged = reduce(kind.answer.between, map(choices.__getitem__, answer[starts[run] : ends[run]].tolist()))
        found[run] = codes.setdefault(merged, len(codes))
    return list(codes), found


def ballots_of(kind: Kind, read: JudgedTable) -> tuple[Ballots, list[Subject], list[bool]]:
    """For agreement, with each item's subject, and whether it is turned: as most rows had it, or else by lot."""
    judged, rows = read.judged, read.own_rows
    about = (judged.item * len(read.criteria) + judged.criterion)[rows]
    for system in np.sort(judged.shown[rows]).T:
        about = about * len(judged.systems) + system
    about = distinct(about)[1]
    order = np.argsort(about, kind="stable")
    rows, item = rows[order], about[order]
    firsts = _runs(item)
    subjects, prompts = read.subjects_of(rows[firsts]), np.maximum.reduceat(judged.prompt[rows], firsts)
    leads = np.bincount(item, 2 * read.turned[rows] - 1)
    turns = leads > 0
    turns[leads == 0] = [digest(subjects[own])[0] % 2 == 1 for own in np.flatnonzero(leads == 0).tolist()]

    person = judged.annotator[rows] if any(read.names) else np.arange(len(rows)) - firsts[item]
    order = np.lexsort((read.answer[rows], item * (int(person.max()) + 1) + person))
    starts = _runs(item[order], person[order])
    choices, answer = _one_each(kind, read.choices, read.answer[rows[order]], starts)
    item, person = item[order[starts]], person[order[starts]]
    choices, answer = _turned(kind, choices, answer, turns[item])
    used, answer = distinct(answer)
    answers, codes = code_answers(kind.answer, [choices[own] for own in used.tolist()])
    ids = [
        " | ".join(filter(None, (own, criterion, *(pair[::-1] if turn else pair))))
        for (own, criterion, pair), turn in zip(subjects, turns.tolist(), strict=True)
    ]
    ballots = Ballots(
        items=Items(ids, [()] * len(ids), distinct(prompts)[1]),
        names=read.names if any(read.names) else [str(n + 1) for n in range(int(person.max()) + 1)],
        answers=answers,
        item=item,
        annotator=person,
        answer=codes[answer],
        seconds=np.full(len(item), np.nan),
    )
    return ballots, subjects, turns.tolist()


def kind_of_judged(table: Columns, rows: Ints, task: Task) -> tuple[Kind, Ints, list[str]]:
    """With the rows that have an answer, and remarks."""
    texts, text = coded(table.by_role["answer"], rows, each(cell_text))
    cells = {cell: count for cell, count in zip(texts, np.bincount(text).tolist(), strict=True) if cell}
    if not cells:
        raise UserError(f"{table.name} has no answers for {task.name}.", "Check the column of answers.")
    kind = kind_of(task if task.labels else with_settings_from(task, cells))
    answered = rows if texts[0] else rows[text > 0]
    empty = [f"skipped {counted(len(rows) - len(answered), 'empty answer')}"] if len(answered) < len(rows) else []
    return kind, answered, [*kind.answer.account(cells), *empty]


def judged_task(kind: Kind, table: Columns, rows: Ints, seed: int) -> tuple[Ballots, TaskResult]:
    assert kind.ranker
    read = read_judged(kind, table, rows)
    ballots, subjects, _ = ballots_of(kind, read)
    result, alphas = score_task(kind, ballots, seed)[0], dict[str, float | None]()
    if len(read.criteria) > 1:
        of_items = np.array([criterion for _, criterion, _ in subjects])
        alphas = {own: alpha_of(kind, ballots.of_items(of_items == own)) for own in read.criteria}
    add_systems(result, kind.ranker, read.judged, alphas, seed, by_prompt=read.by_prompt)
    return ballots, result

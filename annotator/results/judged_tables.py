"""A plain table of preferences or ratings, as judgements of the systems that it names."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from annotator.core.errors import UserError
from annotator.core.records import Answer
from annotator.core.spec import Task
from annotator.core.text import cell_text, counted, digest, fold, label_form
from annotator.kinds import Kind, kind_of, with_settings_from
from annotator.readers.answer_tables import SYSTEM_ROLES
from annotator.readers.columns import Columns
from annotator.results.coding import code_answers
from annotator.results.record import TaskResult
from annotator.results.systems import add_systems
from annotator.results.table_columns import coded, each, item_ids, required
from annotator.results.task_scores import alpha_of, score_task
from annotator.scoring.arrays import Ints, distinct
from annotator.scoring.ballots import Ballots, Items
from annotator.scoring.judgements import MAX_SYSTEMS, NOBODY, Judgements

# What one answer is about: the item or prompt, the criterion, and the systems in the order of their names.
Subject = tuple[str, str, tuple[str, ...]]


class JudgedTable(NamedTuple):
    """`answers` has each row's, with the systems in the order of their names. `turned` rows had them reversed."""

    judged: Judgements
    criteria: list[str]
    names: list[str]
    subjects: list[Subject]
    answers: list[Answer]
    turned: list[bool]
    by_prompt: bool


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


def _answers(kind: Kind, table: Columns, rows: Ints, systems: list[str], shown: Ints) -> list[Answer]:
    """A winner is given by its side, or else on every row by its name."""
    cells, cell = coded(table.by_role["answer"], rows, each(cell_text))
    by_side: list[Answer | UserError] = []
    for text in cells:
        try:
            by_side.append(kind.answer.parse(text, ()))
        except UserError as error:
            by_side.append(error)
    answers, forms = [by_side[code] for code in cell.tolist()], list(map(fold, systems))
    named = np.array([forms.index(fold(text)) if fold(text) in forms else -1 for text in cells])[cell]
    if shown.shape[1] == 2 and (wins := shown == named[:, None]).any():
        sides = [label.value for label in kind.answer.choices(())]
        by_name = [sides[own.index(True)] if any(own) else it for own, it in zip(wins.tolist(), answers, strict=True)]
        if by_name != answers and not any(isinstance(it, UserError) for it in answers):
            raise UserError(f"In {table.name}, a winner could be a side or a system.", "Write left, right or tie.")
        answers = by_name
    for row, answer in zip(rows.tolist(), answers, strict=True):
        if isinstance(answer, UserError):
            raise answer.at(table.place(row))
    return answers


def read_judged(kind: Kind, table: Columns, rows: Ints) -> JudgedTable:
    """The rows must have answers."""
    assert kind.ranker
    systems, shown = _systems(table, rows, SYSTEM_ROLES[kind.ranker.outputs])
    answers, count = _answers(kind, table, rows, systems, shown), len(rows)

    def column(role: str) -> tuple[list[str], Ints]:
        if role not in table.by_role:
            return [""], np.zeros(count, np.intp)
        return coded(table.by_role[role], rows, item_ids if role in ("item", "prompt") else each(label_form))

    (names, annotator), (criteria, criterion) = column("annotator"), column("criterion")
    has_item, has_prompt = (role in table.by_role for role in ("item", "prompt"))
    ids, item = column("item") if has_item else column("prompt") if has_prompt else ([], np.arange(count))
    prompt = required(table, "prompt", rows, item_ids)[1] if has_prompt else item
    nobodys = (annotator == 0) & (names[0] == "" and len(names) > 1)
    values = {answer: kind.ranker.number(answer) for answer in set(answers)}
    judged = Judgements(
        systems=systems,
        shown=shown,
        value=np.fromiter(map(values.__getitem__, answers), float, count),
        annotator=np.where(nobodys & (shown.shape[1] == 2), NOBODY, annotator),
        item=item,
        prompt=prompt,
        criterion=criterion,
        stratum=column("stratum")[1],
        length=np.full(shown.shape, np.nan),
        place=np.full(count, 0 if shown.shape[1] == 2 else np.nan),
    )
    turned = (shown[:, 0] > shown[:, -1]).tolist()
    subjects = [
        (ids[own] if ids else f"row {own}", criteria[by], tuple(systems[n] for n in pair))
        for own, by, pair in zip(item.tolist(), criterion.tolist(), np.sort(shown).tolist(), strict=True)
    ]
    answers = list(map(kind.answer.turned, answers, turned))
    return JudgedTable(judged, criteria, names, subjects, answers, turned, by_prompt=has_prompt)


def ballots_of(kind: Kind, read: JudgedTable) -> tuple[Ballots, list[Subject], list[bool]]:
    """For agreement, with each item's subject, and whether it is turned: as most rows had it, or else by lot."""
    judged, has_names = read.judged, any(read.names)
    given: dict[Subject, dict[int, list[Answer]]] = defaultdict(lambda: defaultdict(list))
    leads, prompts = Counter[Subject](), {}
    for row, (subject, person) in enumerate(zip(read.subjects, judged.annotator.tolist(), strict=True)):
        if person != NOBODY:
            given[subject][person if has_names else len(given[subject])].append(read.answers[row])
            leads[subject] += 1 if read.turned[row] else -1
            prompts[subject] = judged.prompt[row]
    subjects = sorted(given)
    turns = [leads[each] > 0 or (not leads[each] and digest(each)[0] % 2 == 1) for each in subjects]
    responses = [
        (item, person, kind.answer.turned(reduce(kind.answer.between, sorted(own)), turns[item]))
        for item, subject in enumerate(subjects)
        for person, own in sorted(given[subject].items())
    ]
    item, annotator = (np.array([each[n] for each in responses], np.intp) for n in (0, 1))
    answers, codes = code_answers(kind.answer, [each[2] for each in responses])
    ids = [
        " | ".join(filter(None, [own, criterion, *pair[:: -1 if turn else 1]]))
        for (own, criterion, pair), turn in zip(subjects, turns, strict=True)
    ]
    ballots = Ballots(
        items=Items(ids, [()] * len(ids), distinct(np.array([prompts[each] for each in subjects], np.intp))[1]),
        names=read.names if has_names else [str(n + 1) for n in range(int(annotator.max()) + 1)],
        answers=answers,
        item=item,
        annotator=annotator,
        answer=codes,
        seconds=np.full(len(item), np.nan),
    )
    return ballots, subjects, turns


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
    result, of_items = score_task(kind, ballots, seed)[0], np.array([criterion for _, criterion, _ in subjects])
    alphas = {own: alpha_of(kind, ballots.of_items(of_items == own)) for own in read.criteria}
    add_systems(result, kind.ranker, read.judged, alphas, seed, by_prompt=read.by_prompt)
    return ballots, result

"""A study's answers as judgements of its systems, and its attention checks."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from statistics import fmean
from typing import NamedTuple

import numpy as np
from msgspec import structs

from annotator.core.outputs import prompt_id, shown_outputs
from annotator.core.records import Answer, DrawnItem, Identical
from annotator.core.spec import Task
from annotator.core.text import digest
from annotator.results.record import Checked, TaskResult
from annotator.results.snapshot import TaskSnapshot, take_snapshot
from annotator.results.systems import add_scores_with_excluded, add_systems
from annotator.results.task_scores import alpha_of
from annotator.scoring import sheets
from annotator.scoring.arrays import Mask
from annotator.scoring.ballots import ABSTAINED
from annotator.scoring.judgements import NOBODY, Judgements, Ranker
from annotator.store import golds
from annotator.store.study_file import Store

# A rating passes a check if it is within a quarter of the scale.
_PASSES_FROM = 0.75


class Judgement(NamedTuple):
    """As the person saw it. A tie between identical outputs has no person, item or answer."""

    systems: tuple[str, ...]
    answer: Answer | None
    person: int
    item: str
    prompt: str
    criterion: str
    stratum: str
    lengths: tuple[float, ...]
    place: float
    turn: int = 0
    is_shared: bool = False  # with an earlier entry, for another system that wrote the same


def judgements(store: Store, snapshot: TaskSnapshot, *, with_excluded: bool = False) -> list[Judgement]:
    kind, (ballots, counts) = snapshot.kind, snapshot.counted(with_excluded=with_excluded)
    votes, task = ballots.of_items(counts), kind.task
    drawn, numbers = list(compress(snapshot.drawn, counts)), list(compress(snapshot.numbers, counts))
    showings, found = golds.showings(store, task.name), []
    prompts = [prompt_id(each.origin.passage) for each in drawn]
    strata = [each.origin.stratum(task.data) for each in drawn]
    lengths = [_lengths(task, each) for each in drawn]
    for item, person, code in zip(votes.item.tolist(), votes.annotator.tolist(), votes.answer.tolist(), strict=True):
        position, turn = showings.get((snapshot.members[person].id, numbers[item]), (None, 0))
        way = -1 if turn % 2 else 1
        place = position if position is not None else 0 if len(lengths[item]) > 1 else math.nan
        for number, systems in enumerate(drawn[item].origin.systems if code != ABSTAINED else ()):
            answer, own = kind.answer.turned(votes.answers[code], turn), drawn[item]
            found.append(
                Judgement(
                    systems=systems[::way],
                    answer=answer,
                    person=person,
                    item=own.item.id,
                    prompt=prompts[item],
                    criterion=own.item.criterion,
                    stratum=strata[item],
                    lengths=lengths[item][::way],
                    place=place,
                    turn=turn if len(systems) > 1 else 0,
                    is_shared=number > 0,
                )
            )
    cast = np.bincount(votes.item[votes.answer != ABSTAINED], minlength=len(drawn)).tolist()
    return [*found, *_ties(task, _ties_so_far(store, snapshot, counts), drawn, cast)] if found else []


def _lengths(task: Task, drawn: DrawnItem) -> tuple[int, ...]:
    item, names = drawn.item, shown_outputs(task, drawn.item)
    return tuple(len(item.fields[name]) for name in ([names[item.rated - 1]] if item.rated else names))


def _ties_so_far(store: Store, snapshot: TaskSnapshot, counts: Mask) -> Iterator[Identical]:
    """Of the identical pairs, as large a share as the panel has done of the pairs that were drawn with them."""
    drawn = golds.provenance(store).draws[snapshot.kind.task.name].outputs
    ties = sorted(drawn.identical if drawn else (), key=lambda each: digest(each.prompt, each.systems))
    added_after = np.array([each.origin.added_after for each in snapshot.drawn])
    for part in sorted({each.added_after for each in ties}):
        own, done = [each for each in ties if each.added_after == part], counts[added_after == part]
        yield from own[: round(float((done if len(done) else counts).mean()) * len(own))]


def _ties(task: Task, ties: Iterable[Identical], drawn: list[DrawnItem], cast: list[int]) -> Iterator[Judgement]:
    """Each has as many votes as the same two systems' other pairs have on average. An abstention is no vote."""
    of_pair: dict[frozenset[str], list[int]] = defaultdict(list)
    for own, count in zip(drawn, cast, strict=True):
        for systems in own.origin.systems:
            of_pair[frozenset(systems)].append(count)
    usual, votes_each = fmean(cast), {pair: fmean(counts) for pair, counts in of_pair.items()}
    so_far: Counter[frozenset[str]] = Counter()
    for number, each in enumerate(ties):
        pair = frozenset(each.systems)
        mean, before = votes_each.get(pair, usual), so_far[pair]
        so_far[pair] += 1
        for criterion in task.criterion_values:
            for vote in range(round(mean * (before + 1)) - round(mean * before)):
                systems = each.systems[:: -1 if (number + vote) % 2 else 1]
                yield Judgement(systems, None, NOBODY, "", each.prompt, criterion, each.stratum, (0, 0), 0)


def _as_arrays(given: Sequence[Judgement], ranker: Ranker, names: list[str], criteria: Sequence[str]) -> Judgements:
    columns = dict(zip(Judgement._fields, zip(*given, strict=True), strict=True))
    code = {name: n for n, name in enumerate(names)}
    coded = {name: np.unique(columns[name], return_inverse=True)[1] for name in ("item", "prompt", "stratum")}
    return Judgements(
        systems=names,
        shown=np.array([[code[name] for name in each.systems] for each in given], np.intp),
        value=np.array([0.5 if each.answer is None else ranker.number(each.answer) for each in given]),
        annotator=np.array(columns["person"], np.intp),
        criterion=np.array([criteria.index(each.criterion) for each in given], np.intp),
        length=np.array(columns["lengths"], float),
        place=np.array(columns["place"], float),
        **coded,
    )


def add_judging(result: TaskResult, store: Store, snapshot: TaskSnapshot, seed: int) -> None:
    kind, drawn = snapshot.kind, golds.provenance(store).draws[result.task].outputs
    if not (drawn and kind.ranker and (given := judgements(store, snapshot))):
        return
    names, criteria = sorted(drawn.systems), kind.task.criterion_values
    of_items = np.array([each.item.criterion for each in snapshot.counted_items])
    alphas = {each: alpha_of(kind, snapshot.votes.of_items(of_items == each)) for each in criteria}
    add_systems(result, kind.ranker, _as_arrays(given, kind.ranker, names, criteria), alphas, seed)
    if any(member.excluded for member in snapshot.members):
        everyones = judgements(store, snapshot, with_excluded=True)
        add_scores_with_excluded(result, kind.ranker, _as_arrays(everyones, kind.ranker, names, criteria), seed)
    if result.judging:
        abstained = {prompt_id(each.origin.passage) for each in compress(snapshot.drawn, snapshot.has_quorum)}
        abstained -= {each.prompt for each in given}
        checks = checked(store, kind.task) if drawn.checks else []
        result.judging = structs.replace(result.judging, checks=checks, abstained_prompts=len(abstained))


def checked(store: Store, task: Task) -> list[Checked]:
    """For everyone who has answered a check, the excluded too."""
    snapshot = take_snapshot(store, task, checks=True)
    ballots = snapshot.everyone
    if not len(ballots.item):
        return []
    passed = snapshot.kind.item_metric.entry_scores(sheets.of_individuals(ballots)) >= _PASSES_FROM - 1e-9
    counts = zip(ballots.names, np.bincount(ballots.annotator, passed), np.bincount(ballots.annotator), strict=False)
    return [Checked(name, int(right), int(total)) for name, right, total in counts if total]

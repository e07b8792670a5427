"""The draw. Items are ranked by a hash of the seed and their content, so row order plays no part."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import Literal

from msgspec import Struct, structs

from annotator.errors import UserError
from annotator.protocol.items import RowReader, Unusable, content_key
from annotator.records import DrawnItem, DrawReport, Gold, Item, Origin, Phase, Pool, Row
from annotator.spec import Filters, Task
from annotator.text import counted, digest, listed

Size = int | Literal["all"]


@dataclass(frozen=True)
class Supply:
    """A set of source files. `rows` is run twice, so that a large file is never held as items."""

    rows: Callable[[], Iterator[Row]]
    hashes: Callable[[], dict[str, str]]


@dataclass(frozen=True)
class Order:
    """What to draw. Without `labelled`, validation takes the rows that have no gold."""

    seed: int
    training: int
    validation: Size
    split: str
    labelled: bool = True
    shown_before: Callable[[Item], bool] | None = None


class _Candidate(Struct, gc=False):
    key: bytes
    passage: bytes
    gold: Gold
    row: int


@dataclass
class _Survey:
    supply: Supply
    rows: int = 0
    ranked: list[_Candidate] = field(default_factory=list)
    repeats: dict[int, int] = field(default_factory=dict)  # a later row's number -> the first that showed it
    dropped: Counter[str] = field(default_factory=Counter)
    taken: dict[Phase, list[_Candidate]] = field(default_factory=lambda: {"training": [], "validation": []})


def draw(
    task: Task, order: Order, main: Supply, training: Supply | None = None, reserve: Supply | None = None
) -> tuple[list[DrawnItem], DrawReport]:
    """Validation comes from `main`; training from `training`, or else from what is left of `main`."""
    reader = RowReader(task)
    first = _survey(reader, order, main, labelled=order.labelled)
    surveys = [first]
    examples = [each for each in first.ranked if each.gold]
    if not order.labelled:
        first.ranked = [each for each in first.ranked if not each.gold]
        first.dropped["already labelled"] = len(examples)
    if training and order.training:
        first.taken["validation"] = _uniform(task, order, first, first.ranked)
        surveys += _train_apart(reader, order, first, training, reserve)
    else:
        _share_one_pool(reader, order, first, examples)
    trained = sum(len(survey.taken["training"]) for survey in surveys)
    if order.labelled and trained < order.training:
        raise UserError(
            f"{task.name} has {counted(trained, 'row')} for training that share nothing with validation, "
            f"and {order.training} were asked for.",
            f"Pass --training {trained}, or a smaller --validation.",
        )
    return _materialise(reader, surveys), DrawReport(order.split, order.labelled, list(map(_pool, surveys)))


def _survey(reader: RowReader, order: Order, supply: Supply, *, labelled: bool) -> _Survey:
    survey = _Survey(supply)
    found: dict[bytes, _Candidate] = {}
    disputed: set[bytes] = set()
    golds: dict[Gold, Gold] = {}
    filtered = reader.task.filters != Filters()
    for number, row in enumerate(supply.rows()):
        survey.rows += 1
        try:
            item = reader.item(row)
            gold = reader.gold(row, item, required=labelled)
            if labelled and not gold:
                raise Unusable("with no usable gold")
            if filtered:
                reader.filter(item)
            if order.shown_before and order.shown_before(item):
                raise Unusable("shown in an earlier round")
            key = content_key(item)
            passage = reader.passage(row) or key
        except Unusable as reason:
            survey.dropped[str(reason)] += 1
            continue
        except UserError as error:
            raise error.at(row.place) from None
        earlier = found.get(key)
        if earlier is None:
            found[key] = _Candidate(key, passage, golds.setdefault(gold, gold), number)
            continue
        survey.repeats[number] = earlier.row
        earlier.passage = min(earlier.passage, passage)
        if gold and earlier.gold and gold != earlier.gold:
            gold = reader.kind.merge_golds(earlier.gold, gold)
            if not gold:
                disputed.add(key)
        earlier.gold = gold or earlier.gold
    survey.dropped["repeated"] = len(survey.repeats)
    survey.dropped["whose repeats disagree on the gold"] = len(disputed)
    survey.ranked = [each for key, each in found.items() if key not in disputed]
    found.clear()
    survey.ranked.sort(key=lambda each: digest(order.seed, each.key.hex()))
    return survey


def _uniform(task: Task, order: Order, survey: _Survey, ranked: list[_Candidate], also: int = 0) -> list[_Candidate]:
    wanted = max(len(ranked), 1) if order.validation == "all" else order.validation
    if len(ranked) >= wanted:
        return ranked[:wanted]
    dropped = [f"{count:,} {reason}" for reason, count in survey.dropped.items() if count]
    fix = f"Pass --validation {len(ranked)}{' or a smaller --training' if also else ''}." if ranked else ""
    if survey.dropped["with no usable gold"] > len(survey.ranked):
        fix += " To have the panel label the rows that have no gold, pass --unlabelled."
    raise UserError(
        f"{task.name} has {counted(len(survey.ranked), 'usable row')}"
        + (f" (left out: {listed(dropped)})" if dropped else "")
        + f", too few for {f'{also} training and ' if also else ''}{wanted} validation items.",
        fix.strip() or "Pass a smaller --training, or more data.",
    )


def _share_one_pool(reader: RowReader, order: Order, survey: _Survey, examples: list[_Candidate]) -> None:
    """Validation is drawn first, to be uniform over the whole file, unless that leaves too little to train on."""
    validation = survey.ranked if order.validation == "all" else survey.ranked[: order.validation]
    training = _covering(reader, _apart(examples, validation), order.training)
    if order.labelled and len(training) < order.training:
        training = _covering(reader, examples, order.training)
        if len(_apart(survey.ranked, training)) < len(validation) and order.validation != "all":
            training = _fewest_passages(examples, order.training)
    survey.taken["training"] = training
    rest = _apart(survey.ranked, training)
    survey.taken["validation"] = _uniform(reader.task, order, survey, rest, order.training * order.labelled)


def _train_apart(
    reader: RowReader, order: Order, main: _Survey, training: Supply, reserve: Supply | None
) -> list[_Survey]:
    validation = main.taken["validation"]
    own = _survey(reader, order, training, labelled=True)
    free = _apart(own.ranked, validation)
    own.dropped["sharing a passage with validation"] = len(own.ranked) - len(free)
    own.taken["training"] = taken = _covering(reader, free, order.training)
    lost = len(own.ranked) + own.dropped["shown in an earlier round"] - len(free)
    missing = min(order.training - len(taken), lost)
    if not missing or reserve is None:
        return [own]
    spare = _survey(reader, order, reserve, labelled=True)
    spare.taken["training"] = _covering(reader, _apart(spare.ranked, validation + taken), missing)
    return [own, spare]


def _apart(candidates: list[_Candidate], others: list[_Candidate]) -> list[_Candidate]:
    used = {value for each in others for value in (each.key, each.passage)}
    return [each for each in candidates if each.key not in used and each.passage not in used]


def _covering(reader: RowReader, ranked: list[_Candidate], count: int) -> list[_Candidate]:
    """One of each label in turn."""
    if not reader.task.labels:
        return ranked[:count]
    by_label: dict[Gold, list[_Candidate]] = defaultdict(list)
    for each in ranked:
        by_label[each.gold].append(each)
    turns = zip_longest(*(group[:count] for group in by_label.values()))
    return [each for each in chain.from_iterable(turns) if each is not None][:count]


def _fewest_passages(ranked: list[_Candidate], count: int) -> list[_Candidate]:
    """Whole passages at a time, which costs validation the fewest rows."""
    by_passage: dict[bytes, list[_Candidate]] = defaultdict(list)
    for each in ranked:
        by_passage[each.passage].append(each)
    return list(chain.from_iterable(by_passage.values()))[:count]


def _materialise(reader: RowReader, surveys: Iterable[_Survey]) -> list[DrawnItem]:
    drawn = []
    passages: dict[bytes, int] = {}
    for survey in surveys:
        wanted = {each.row for taken in survey.taken.values() for each in taken}
        rows: dict[int, list[tuple[int, Row]]] = defaultdict(list)
        for number, row in enumerate(survey.supply.rows()):
            first = survey.repeats.get(number, number)
            if first in wanted:
                rows[first].append((number, row))
        for phase, taken in survey.taken.items():
            for each in taken:
                showing = rows.pop(each.row)
                row = showing[0][1]
                item = structs.replace(reader.item(row), id=f"{reader.task.name}-{each.key[:6].hex()}")
                origin = Origin([(n, reader.source_id(same)) for n, same in showing], reader.tags(row, item))
                passage = passages.setdefault(each.passage, len(passages))
                drawn.append(DrawnItem(item, phase, passage, each.gold, origin))
    return drawn


def _pool(survey: _Survey) -> Pool:
    dropped = {reason: count for reason, count in survey.dropped.items() if count}
    training, validation = (len(survey.taken[phase]) for phase in ("training", "validation"))
    return Pool(survey.supply.hashes(), survey.rows, len(survey.ranked), dropped, training, validation)

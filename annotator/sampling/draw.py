"""The draw. Items are ranked by the seed and their content, so row order plays no part."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from msgspec import structs

from annotator.core.errors import UserError
from annotator.core.records import DrawnItem, DrawReport, Gold, Origin, Phase
from annotator.core.spec import Task
from annotator.core.text import counted, listed
from annotator.sampling.dropped import in_words
from annotator.sampling.items import RowReader
from annotator.sampling.ranking import Candidate, Earlier, Order, Supply, Survey, survey


class _Taken(NamedTuple):
    source: Survey
    training: Sequence[Candidate] = ()
    validation: Sequence[Candidate] = ()


def draw(
    task: Task, order: Order, main: Supply, training: Supply | None = None, reserve: Supply | None = None
) -> tuple[list[DrawnItem], DrawReport]:
    """Validation comes from `main`; training from `training`, or else from what is left of `main`."""
    reader = RowReader(task)
    first = survey(reader, order, main, labelled=order.labelled, wanted=order.validation)
    examples = [each for each in first.ranked if each.gold]
    if not order.labelled:
        first.ranked = [each for each in first.ranked if not each.gold]
        first.usable -= first.with_gold
    if order.earlier:
        apart = (survey(reader, order, each, labelled=True, wanted=0).ranked for each in (training, reserve) if each)
        return _continued(reader, order, order.earlier, first.ranked, list(chain(examples, *apart)))
    if training and order.training:
        validation = _uniform(task, order, first, first.ranked)
        taken = [_Taken(first, (), validation), *_train_apart(reader, order, validation, training, reserve)]
    else:
        taken = [_share_one_pool(task, order, first, examples)]
    if not order.labelled:
        first.dropped["labelled"] = first.with_gold - len(taken[0].training)
    trained = sum(len(each.training) for each in taken)
    is_short = trained < order.training if order.labelled else training and order.training and not trained
    if is_short and "training" not in order.or_fewer:
        raise UserError(
            f"{task.name} has {counted(trained, 'row')} for training that share nothing with validation, "
            f"and {order.training} were asked for{', half of them for a second try' if order.tries > 1 else ''}.",
            f"Pass --training {trained // order.tries}, or a smaller --validation.",
        )
    pools = [each.source.pool(len(each.training), len(each.validation)) for each in taken]
    return _items(reader, taken), DrawReport(order.split, order.labelled, pools)


def _continued(
    reader: RowReader, order: Order, earlier: Earlier, ranked: list[Candidate], examples: list[Candidate]
) -> tuple[list[DrawnItem], DrawReport]:
    """The next of the same ranking, less any that are like a training item or share its passage."""
    held = {each.item.id: each for each in earlier.items}
    own = {each.key: held.get(_id(reader, each)) for each in (*ranked, *examples)}
    if sum(drawn is not None and drawn.phase == "validation" for drawn in own.values()) != earlier.validation:
        raise UserError(
            "The data no longer gives the study's items, so the draw cannot go on.",
            "Use the protocol that made the study, or make a new study with --after.",
        )
    trained_on = [each for each in examples if (drawn := own[each.key]) and drawn.phase != "validation"]
    more = earlier.next_of([each for each in _apart(ranked, trained_on) if not own[each.key]], order.validation)
    passages = {each.passage: drawn.passage for each in ranked if (drawn := own[each.key])}
    items = [_drawn(reader, each, "validation", passages.setdefault(each.passage, -1 - len(passages))) for each in more]
    first, *others = earlier.report.pools
    pools = [structs.replace(first, validation=first.validation + len(more)), *others]
    return items, structs.replace(earlier.report, pools=pools)


def _uniform(task: Task, order: Order, source: Survey, ranked: list[Candidate], also: int = 0) -> list[Candidate]:
    wanted = max(len(ranked), 1) if order.validation == "all" else order.validation
    if len(ranked) >= wanted or (ranked and "validation" in order.or_fewer):
        return ranked[:wanted]
    dropped = in_words(source.dropped, task)
    fix = f"Pass --validation {len(ranked)}{' or a smaller --training' if also else ''}." if ranked else ""
    if source.dropped["no_gold"] > source.usable:
        fix += " To have the panel label the rows that have no gold, pass --unlabelled."
    raise UserError(
        f"{task.name} has {counted(source.usable, 'usable row')}"
        + (f" (left out: {listed(dropped)})" if dropped else "")
        + f", too few for {f'{also} training and ' if also else ''}{wanted} validation items.",
        fix.strip() or "Pass a smaller --training, or more data.",
    )


def _share_one_pool(task: Task, order: Order, source: Survey, examples: list[Candidate]) -> _Taken:
    """Validation is drawn first, to be uniform over the whole file, unless that leaves too little to train on."""
    validation = source.ranked if order.validation == "all" else source.ranked[: order.validation]
    training = _covering(task, _apart(examples, validation), order.training)
    if order.labelled and len(training) < order.training:
        training = _covering(task, examples, order.training)
        if len(_apart(source.ranked, training)) < len(validation) and order.validation != "all":
            training = _fewest_passages(examples, order.training)
    rest = _apart(source.ranked, training)
    return _Taken(source, training, _uniform(task, order, source, rest, order.training if order.labelled else 0))


def _train_apart(
    reader: RowReader, order: Order, validation: list[Candidate], training: Supply, reserve: Supply | None
) -> list[_Taken]:
    own = survey(reader, order, training, labelled=True, wanted=0)
    free = _apart(own.ranked, validation)
    if len(own.ranked) == own.usable:  # of a larger file, only the top of the ranking was looked at
        own.dropped["shared_passage"] = own.usable - len(free)
    chosen = _covering(reader.task, free, order.training)
    lost = len(own.ranked) - len(free) + own.dropped["earlier_round"]
    missing = min(order.training - len(chosen), lost)
    if not missing or reserve is None:
        return [_Taken(own, chosen)]
    spare = survey(reader, order, reserve, labelled=True, wanted=0)
    return [
        _Taken(own, chosen),
        _Taken(spare, _covering(reader.task, _apart(spare.ranked, validation + chosen), missing)),
    ]


def _apart(candidates: list[Candidate], others: list[Candidate]) -> list[Candidate]:
    alike, passages = {each.likeness for each in others}, {each.passage for each in others}
    return [each for each in candidates if each.likeness not in alike and each.passage not in passages]


def _covering(task: Task, ranked: list[Candidate], count: int) -> list[Candidate]:
    """One of each label in turn."""
    if not task.labels:
        return ranked[:count]
    by_label: dict[Gold, list[Candidate]] = defaultdict(list)
    for each in ranked:
        by_label[each.gold].append(each)
    turns = zip_longest(*(group[:count] for group in by_label.values()))
    return [each for each in chain.from_iterable(turns) if each is not None][:count]


def _fewest_passages(ranked: list[Candidate], count: int) -> list[Candidate]:
    """Whole passages at a time, which costs validation the fewest rows."""
    by_passage: dict[object, list[Candidate]] = defaultdict(list)
    for each in ranked:
        by_passage[each.passage].append(each)
    return list(chain.from_iterable(by_passage.values()))[:count]


def _id(reader: RowReader, each: Candidate) -> str:
    return f"{reader.task.name}-{each.key >> 40:012x}"


def _drawn(reader: RowReader, each: Candidate, phase: Phase, passage: int) -> DrawnItem:
    item = structs.replace(each.item, id=_id(reader, each))
    origin = Origin(
        rows=[(number, reader.source_id(row)) for number, row in each.rows],
        tags=reader.tags(each.rows[0][1], item),
        passage="" if reader.task.data.passage in item.fields else reader.passage(each.rows[0][1]),
    )
    return DrawnItem(item, phase, passage, each.gold, origin)


def _items(reader: RowReader, taken: list[_Taken]) -> list[DrawnItem]:
    passages: dict[object, int] = {}

    def drawn(each: Candidate, phase: Phase) -> DrawnItem:
        return _drawn(reader, each, phase, passages.setdefault(each.passage, len(passages)))

    training = [drawn(each, "training") for own in taken for each in own.training]
    return training + [drawn(each, "validation") for own in taken for each in own.validation]

"""Going through a task's rows: which are usable, which repeat, and how the seed ranks them."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from msgspec import Struct

from annotator.core.errors import UserError
from annotator.core.records import DrawnItem, DrawReport, Dropped, Gold, Item, Phase, Pool, Row
from annotator.core.spec import Filters
from annotator.core.text import digest, listed
from annotator.sampling.items import RowReader, Unusable, content_key, likeness

Size = int | Literal["all"]
_Ranked = TypeVar("_Ranked")
_PRIME = 2**89 - 1
# How far past what is asked for the ranking is kept, to replace items that share a passage.
_SLACK, _SLACK_FOR_EACH_LABEL = 10_000, 100


@dataclass(frozen=True)
class Supply:
    """A set of source files. `rows` is run twice, so that a large file is never held as items."""

    rows: Callable[[], Iterator[Row]]
    hashes: Callable[[], dict[str, str]]


@dataclass(frozen=True)
class Earlier:
    """A draw that is to be continued. New items on one of its passages get that number, and others a negative one."""

    items: list[DrawnItem]
    report: DrawReport

    @property
    def validation(self) -> int:
        return self.report.pools[0].validation

    def require_same(self, supply: Supply) -> None:
        drawn_from = self.report.pools[0].files
        if sorted(supply.hashes().values()) != sorted(drawn_from.values()):
            raise UserError(
                f"The data is not what the study was drawn from ({listed(drawn_from, 3)}), so the draw cannot go on.",
                "Name those files with --data. For other data, make a new study with --after.",
            )

    def next_of(self, left: list[_Ranked], wanted: Size) -> list[_Ranked]:
        """`wanted` counts those that were drawn before."""
        more = len(left) if wanted == "all" else wanted - self.validation
        if not left:
            raise UserError("Every usable row is in the study already.", "For other data, make a new study.")
        if len(left) < more:
            raise UserError(f"Only {len(left):,} more can be drawn.", f"Ask for {len(left)}, or for all.")
        return left[:more]


@dataclass(frozen=True)
class Order:
    """What to draw. Without `labelled`, validation takes the rows that have no gold.

    The phases in `or_fewer` take what there is, if that is less. `training` is for all the `tries` together.
    """

    seed: int
    training: int
    validation: Size
    split: str
    labelled: bool = True
    or_fewer: tuple[Phase, ...] = ()
    shown_before: Callable[[Item, str], bool] | None = None
    tries: int = 1
    earlier: Earlier | None = None


class Candidate(Struct, gc=False):
    """An item near the top of the ranking, with each row that shows it and that row's number."""

    key: int
    gold: Gold
    item: Item
    rows: list[tuple[int, Row]]
    passage: object
    likeness: int


@dataclass
class Survey:
    supply: Supply
    rows: int = 0
    usable: int = 0
    with_gold: int = 0
    strata: int = 0
    ranked: list[Candidate] = field(default_factory=list)
    dropped: Counter[Dropped] = field(default_factory=Counter)

    def pool(self, training: int, validation: int) -> Pool:
        return Pool(
            files=self.supply.hashes(),
            rows=self.rows,
            usable=self.usable,
            dropped={reason: count for reason, count in self.dropped.items() if count},
            training=training,
            validation=validation,
            strata=self.strata,
        )


class _Entry(Struct, gc=False):
    key: int
    gold: Gold
    row: int
    stratum: str


def survey(reader: RowReader, order: Order, supply: Supply, *, labelled: bool, wanted: Size) -> Survey:
    """`wanted` is how many validation items are to come from these rows."""
    found = Survey(supply)
    entries, repeats = _distinct(reader, order, found, labelled=labelled)
    found.usable, found.with_gold = len(entries), sum(1 for each in entries if each.gold)
    # Keys are hashes already, so multiplying by one more, modulo a prime, shuffles them anew for each seed.
    factor = int.from_bytes(digest(order.seed)) % (_PRIME - 1) + 1
    entries.sort(key=lambda each: each.key * factor % _PRIME)
    if reader.task.data.stratify:
        entries, found.strata = _in_turns(entries, order.seed), len({each.stratum for each in entries})
    if wanted != "all":
        entries = _shortlist(reader, entries, wanted + order.training, order.training)
    rows: dict[int, list[tuple[int, Row]]] = {each.row: [] for each in entries}
    for number, row in enumerate(supply.rows()):
        if (first := repeats.get(number, number)) in rows:
            rows[first].append((number, row))
    found.ranked = [_candidate(reader, each, rows[each.row]) for each in entries]
    return found


def _in_turns(ranked: list[_Entry], seed: int) -> list[_Entry]:
    """The best of each stratum, then the next of each, and so on. Their order owes nothing to their sizes."""
    places, turns = Counter[str](), []
    lots = {name: digest(seed, name) for name in {each.stratum for each in ranked}}
    for each in ranked:
        places[each.stratum] += 1
        turns.append((places[each.stratum], lots[each.stratum]))
    return [ranked[index] for index in sorted(range(len(ranked)), key=turns.__getitem__)]


def _distinct(reader: RowReader, order: Order, found: Survey, *, labelled: bool) -> tuple[list[_Entry], dict[int, int]]:
    """An entry for each usable item, and for each later row the number of the first that showed its item."""
    entries: dict[int, _Entry] = {}
    repeats: dict[int, int] = {}
    disputed: set[int] = set()
    golds: dict[Gold, Gold] = {}
    filtered = reader.task.filters != Filters()
    for number, row in enumerate(found.supply.rows()):
        found.rows += 1
        try:
            item = reader.item(row)
            gold = reader.gold(row, item, required=labelled)
            if labelled and not gold:
                raise Unusable("no_gold")
            stratum = reader.stratum(row)
            if filtered:
                reader.filter(item)
            is_example = gold and not order.labelled  # an earlier round's answers may teach the next
            if order.shown_before and not is_example and order.shown_before(item, reader.passage(row)):
                raise Unusable("earlier_round")
        except Unusable as unusable:
            found.dropped[unusable.reason] += 1
            continue
        except UserError as error:
            raise error.at(row.place) from None
        key = content_key(item)
        earlier = entries.get(key)
        if earlier is None:
            entries[key] = _Entry(key, golds.setdefault(gold, gold), number, sys.intern(stratum))
            continue
        repeats[number], earlier.stratum = earlier.row, min(earlier.stratum, stratum)
        if gold and earlier.gold and gold != earlier.gold:
            gold = reader.kind.answer.merge_golds(earlier.gold, gold)
            if not gold:
                disputed.add(key)
        earlier.gold = gold or earlier.gold
    found.dropped["repeated"] = len(repeats)
    found.dropped["disputed"] = len(disputed)
    return [each for key, each in entries.items() if key not in disputed], repeats


def _shortlist(reader: RowReader, ranked: list[_Entry], count: int, training: int) -> list[_Entry]:
    """The best of those with a gold, of those without, and of each label."""
    if len(ranked) <= count + _SLACK:
        return ranked
    seen: dict[object, int] = defaultdict(int)
    by_label = bool(reader.task.labels)
    kept = []
    for each in ranked:
        seen[bool(each.gold)] += 1
        if by_label:
            seen[each.gold] += 1
        if seen[bool(each.gold)] <= count + _SLACK or (
            by_label and seen[each.gold] <= training + _SLACK_FOR_EACH_LABEL
        ):
            kept.append(each)
    return kept


def _candidate(reader: RowReader, entry: _Entry, rows: list[tuple[int, Row]]) -> Candidate:
    rows = sorted(rows, key=lambda each: reader.stratum(each[1]) != entry.stratum)
    first = rows[0][1]
    try:
        item, passage = reader.item(first), min(reader.passage(row) for _, row in rows)
    except UserError as error:
        raise error.at(first.place) from None
    return Candidate(entry.key, entry.gold, item, rows, passage or entry.key, likeness(item))

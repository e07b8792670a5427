"""Each validation item with its gold, everyone's answers and each model's."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import compress
from typing import Literal, NamedTuple

from annotator.core.item_text import option_line
from annotator.core.outputs import authors
from annotator.core.records import Answer, DrawnItem, Item, ModelAnswer
from annotator.core.spec import Task
from annotator.kinds import Kind
from annotator.results.diagnosis import against_gold
from annotator.results.snapshot import TaskSnapshot, take_snapshot
from annotator.scoring.ballots import ABSTAINED
from annotator.store.study_file import Store

# Where answers are graded, a side that leads by this much has the item.
_CLEAR_LEAD = 0.2


class Given(NamedTuple):
    """An answer as people are shown it, with its score on the item from 0 to 1, if there is a gold."""

    text: str
    score: float | None
    state: Literal["answer", "no answer", "unclear"] = "answer"


class ItemRow(NamedTuple):
    """`panel` has the panel's answer, or several that are tied. `score` is what the item adds to the headline."""

    drawn: DrawnItem
    gold: list[str]
    people: dict[str, Given]
    panel: list[str]
    tied: bool
    against_gold: bool
    score: float | None
    models: dict[str, Given]

    @property
    def votes(self) -> list[tuple[Given, int]]:
        return Counter(self.people.values()).most_common()

    @property
    def tags(self) -> dict[str, str]:
        """Its own, and what is judged in it."""
        origin, criterion = self.drawn.origin, self.drawn.item.criterion
        own = authors(origin)
        judged = {f"output {n}" if len(own) > 1 else "system": name for n, name in enumerate(own, 1)}
        return origin.tags | judged | ({"criterion": criterion} if criterion else {})


class ItemTable(NamedTuple):
    """Items without their quorum, and excluded people, are left out. Where `graded`, a score need not be 0 or 1."""

    task: Task
    rows: list[ItemRow]
    graded: bool
    left_out: int

    def missed(self, row: ItemRow) -> bool:
        return row.score is not None and row.score < (0.5 if self.graded else 1)

    def winner(self, row: ItemRow, model: Given) -> Literal["people", "model", ""]:
        """Neither side has an item on which the vote is tied, or the model's reply is unclear."""
        if row.score is None or model.score is None or model.state == "unclear":
            return ""
        lead, needed = row.score - model.score, _CLEAR_LEAD if self.graded else 1
        return "people" if lead >= needed else "model" if -lead >= needed else ""


def item_table(store: Store, task: Task, called: Mapping[str, str]) -> ItemTable:
    """`called` gives the name to use for each person."""
    return table_of(store, take_snapshot(store, task), called)


def table_of(store: Store, snapshot: TaskSnapshot, called: Mapping[str, str]) -> ItemTable:
    task = snapshot.kind.task
    rows = _rows(snapshot, snapshot.model_answers(store), called)
    return ItemTable(task, rows, not snapshot.kind.item_metric.right_or_wrong, len(snapshot.drawn) - len(rows))


def as_shown(kind: Kind, answer: Answer, item: Item) -> str:
    text = kind.answer.written(answer, item, kind.task.language)
    return option_line(int(answer), text) if kind.task.data.options else text


def unscored_row(kind: Kind, drawn: DrawnItem, given: Mapping[str, Answer | None]) -> ItemRow:
    """For an item that is in no score. None is an abstention."""
    people = {
        name: Given("", None, "no answer") if answer is None else Given(as_shown(kind, answer, drawn.item), None)
        for name, answer in given.items()
    }
    gold = [as_shown(kind, answer, drawn.item) for answer in drawn.gold]
    return ItemRow(drawn, gold, people, panel=[], tied=False, against_gold=False, score=None, models={})


def pending_rows(snapshot: TaskSnapshot) -> list[ItemRow]:
    """The items that are short of their quorum, with the answers so far."""
    own = snapshot.ballots.of_items(~snapshot.has_quorum)
    drawn = list(compress(snapshot.drawn, ~snapshot.has_quorum))
    given: list[dict[str, Answer | None]] = [{} for _ in drawn]
    for item, person, code in zip(own.item.tolist(), own.annotator.tolist(), own.answer.tolist(), strict=True):
        given[item][own.names[person]] = None if code == ABSTAINED else own.answers[code]
    return [unscored_row(snapshot.kind, *each) for each in zip(drawn, given, strict=True)]


def _rows(
    snapshot: TaskSnapshot, models: Mapping[str, Sequence[ModelAnswer]], called: Mapping[str, str]
) -> list[ItemRow]:
    kind, votes, items = snapshot.kind, snapshot.votes, snapshot.counted_items

    @cache
    def shown(answer: Answer, own: int) -> str:
        return as_shown(kind, answer, items[own].item)

    @cache
    def given(answer: Answer | None, gold: tuple[Answer, ...], own: int, unclear: bool = False) -> Given:
        score = kind.item_metric.score(answer, gold) if gold else None
        if answer is None:
            return Given("", score, "unclear" if unclear else "no answer")
        return Given(shown(answer, own), score)

    # Unless answers point into an item, any item will do to write them.
    differ = kind.task.data.options or kind.answer.verbatim_fields()
    contexts = [(each.gold, index if differ else 0) for index, each in enumerate(items)]
    people: list[dict[str, Given]] = [{} for _ in items]
    names = [called[name] for name in votes.names]
    for item, person, code in zip(votes.item.tolist(), votes.annotator.tolist(), votes.answer.tolist(), strict=True):
        people[item][names[person]] = given(None if code == ABSTAINED else votes.answers[code], *contexts[item])
    answers, tied, disputed = kind.reducer.answers(votes), kind.reducer.tied(votes), against_gold(kind, votes)
    scores: Sequence[float | None] = [None] * len(items)
    if votes.items.has_gold:
        scores = kind.item_metric.item_scores(kind.reducer.scored(votes, answers)).tolist()
    winners = answers.by_item() if kind.reducer.scored(votes, answers) is answers else [[]] * len(items)
    return [
        ItemRow(
            drawn=each,
            gold=[shown(answer, own) for answer in gold],
            people=people[index],
            panel=[shown(answer, own) for answer in winners[index]],
            tied=bool(tied[index]),
            against_gold=index in disputed,
            score=scores[index],
            models={name: given(run[index].value, gold, own, run[index].unclear) for name, run in models.items()},
        )
        for index, (each, (gold, own)) in enumerate(zip(items, contexts, strict=True))
    ]

"""One annotator's standing in one task, against which everything that they do is checked."""

from collections.abc import Collection, Mapping
from statistics import fmean

from msgspec import structs

from annotator.core.records import Answer, Gold, Item, Phase
from annotator.core.spec import Label, Task
from annotator.labelling import progress
from annotator.labelling.drafts import Drafts
from annotator.labelling.refusals import Reason, Refused
from annotator.labelling.views import Feedback
from annotator.protocol.phases import Stage
from annotator.store import events, panel, slots
from annotator.store.panel import Member
from annotator.store.study_file import Store

MAX_TEXT = 20_000


def needs_consent(store: Store, member: Member) -> bool:
    return store.setup.ask_consent and not events.current(store, "profile", actor=member.name, key="consent")


def as_now(store: Store, known: Member) -> Member:
    """Someone may be renamed or erased while they work."""
    name = panel.name_of(store, known.id)
    if name is None:
        raise Refused("withdrawn")
    return known if name == known.name else structs.replace(known, name=name)


class Role:
    def __init__(self, store: Store, me: Member, task: Task) -> None:
        self.store, self._me, self.task = store, me, task
        self.kind = store.kinds[task.name]
        self.drafts = Drafts(store, me.id, task.name)

    @property
    def me(self) -> Member:
        return as_now(self.store, self._me)

    def stage(self) -> Stage:
        return progress.stage(self.store, self.task.name, self.me)

    def own_list(self, phase: Phase) -> slots.ListId:
        return progress.list_id(self.store, self.task.name, phase, self._me)

    def require(self, stages: Collection[Stage] | None = None, otherwise: Reason = "wrong_stage") -> None:
        """With no stages, only that they take part at all."""
        me = self.me
        if events.current(self.store, "withdrawn", key=me.name):
            raise Refused("withdrawn")
        if needs_consent(self.store, me):
            raise Refused("no_consent")
        if stages is not None and progress.stage(self.store, self.task.name, me) not in stages:
            raise Refused(otherwise)

    def said(self, kind: events.EventKind, key: str = "") -> str:
        return events.current(self.store, kind, task=self.task.name, actor=self.me.name, key=key)

    def say(self, kind: events.EventKind, value: str, key: str = "") -> None:
        if len(value) > MAX_TEXT:
            raise Refused("too_long")
        events.record(self.store, kind, value.strip(), task=self.task.name, actor=self.me.name, key=key)

    def without_aids(self, item: Item) -> Item:
        return structs.replace(item, analyses={}) if item.analyses else item

    def label(self, answer: Answer | None, item: Item) -> Label | None:
        return None if answer is None else self.kind.answer.label(answer, item.options)

    def feedback(self, answer: Answer | None, gold: Gold, item: Item) -> Feedback:
        metric = self.kind.item_metric
        return Feedback(
            gold=[self.kind.answer.label(each, item.options) for each in gold],
            said=self.label(answer, item),
            score=metric.score(answer, gold),
            graded=not metric.right_or_wrong,
            differences=[] if answer is None else self.kind.answer.differences(answer, gold),
        )

    def among_colleagues(self, name: str, said: Mapping[str, Answer | None], item: Item) -> Feedback:
        metric, answer = self.kind.item_metric, said[name]
        scores = [metric.score(answer, (own,)) for other, own in said.items() if other != name and own is not None]
        return Feedback(
            gold=[], said=self.label(answer, item), score=fmean(scores or [1]), graded=not metric.right_or_wrong
        )

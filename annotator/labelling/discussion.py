"""The training items with everyone's answers, and the group's notes."""

from annotator.core.text import digest
from annotator.labelling.drafts import Draft, look_alike
from annotator.labelling.refusals import Refused
from annotator.labelling.role import Role
from annotator.labelling.views import Note, Topic
from annotator.protocol.phases import Stage
from annotator.store import events, panel, slots

_AFTER_TRAINING: tuple[Stage, ...] = ("discussion", "waiting", "validation", "done")


class Discussion:
    """Notes go by item id, which is empty for a note on the whole task."""

    def __init__(self, role: Role) -> None:
        self._role, self._store, self._task = role, role.store, role.task.name

    def topics(self) -> list[Topic]:
        """Most missed first, or in calibration the most disputed."""
        role, store = self._role, self._store
        with store.reading():
            role.require(_AFTER_TRAINING)
            golds = slots.training_golds(store, self._task)
            given = {each.name: slots.training_answers(store, self._task, each.id) for each in panel.members(store)}
            own = slots.between(store, role.own_list("training"), 0, len(golds))
        finished = {name: answers for name, answers in given.items() if len(answers) == len(golds)}
        topics = []
        for slot in own:
            gold = golds[slot.number]
            said = {name: each[slot.number] for name, each in finished.items()}
            answers = {
                name: role.feedback(answer, gold, slot.item) if gold else role.among_colleagues(name, said, slot.item)
                for name, answer in said.items()
            }
            mine = answers[role.me.name]
            topics.append(Topic(item=role.without_aids(slot.item), gold=mine.gold, graded=mine.graded, answers=answers))
        return sorted(topics, key=lambda topic: (topic.mean_score, topic.item.id))

    def notes(self) -> dict[str, list[Note]]:
        """Hidden until one's own training is over."""
        found: dict[str, list[Note]] = {}
        if self._role.stage() in _AFTER_TRAINING:
            for event in sorted(events.standing(self._store, "note", task=self._task), key=lambda each: each.actor):
                found.setdefault(event.key, []).append(Note(author=event.actor, text=event.value))
        return found

    def colleagues_mark(self) -> str:
        """Changes whenever a colleague's notes do; empty while there are none."""
        notes = ((item, note.author, note.text) for item, own in self.notes().items() for note in own)
        theirs = sorted(each for each in notes if each[1] != self._role.me.name)
        return digest(theirs).hex() if theirs else ""

    def _may_write(self, item: str) -> bool:
        """Notes freeze so that none tells of a validation item. One that was begun in time can still be finished."""
        stage = self._role.stage()
        if stage == "validation" and self._role.drafts.get("note", item) is not None:
            return not slots.answered_in_app(self._store, self._role.own_list("validation"))
        return stage in ("discussion", "waiting")

    def _require_may_write(self, item: str) -> None:
        self._role.require()
        if not self._may_write(item):
            raise Refused("notes_frozen")
        if item and slots.position_of(self._store, self._role.own_list("training"), item) is None:
            raise Refused("other_item")

    def is_unsent(self, draft: Draft) -> bool:
        return self._may_write(draft.item) and not look_alike(draft.content, self._role.said("note", draft.item))

    def begin_note(self, item: str) -> None:
        with self._store.writing():
            self._require_may_write(item)
            if self._role.drafts.get("note", item) is None:
                self._role.drafts.keep("note", item, self._role.said("note", item))

    def keep_note(self, item: str, text: str | None) -> None:
        """A draft cannot be begun once the notes are frozen."""
        if text is None or self._may_write(item):
            self._role.drafts.keep("note", item, text)

    def write_note(self, item: str, text: str) -> None:
        with self._store.writing():
            self._require_may_write(item)
            self._role.say("note", text, item)
            self._role.drafts.keep("note", item, None)

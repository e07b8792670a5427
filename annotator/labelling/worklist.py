"""One annotator in one study: their tasks, their consent and their own settings."""

from contextlib import AbstractContextManager

from annotator.core.errors import UserError
from annotator.core.languages import Wording
from annotator.core.spec import Task
from annotator.labelling import amended
from annotator.labelling.assignment import Assignment
from annotator.labelling.role import MAX_TEXT, Role, as_now, needs_consent
from annotator.protocol.phases import FINISHED
from annotator.store import events, panel
from annotator.store.study_file import Store

BACKGROUND = ("language", "region", "age", "education")
_BRIEF_WAIT_SECONDS = 0.02


def possible_names(store: Store) -> list[str]:
    """Who might be opening this file."""
    if store.setup.owner is not None:
        return [store.setup.owner]
    present = [member for member in panel.members(store) if not member.withdrawn]
    return [member.name for member in present if not member.simulated] or [member.name for member in present]


class Worklist:
    def __init__(self, store: Store, name: str) -> None:
        self._store = store
        self.changes = store.follow_changes()
        self._tasks: list[Assignment] = []
        self._me = panel.member(store, name)
        self.name = self._me.name
        self.setup = store.setup
        self.is_packet = self.setup.owner is not None
        if self.setup.owner not in (None, self.name):
            raise UserError(f"{store.path} is {self.setup.owner}'s packet.", "Ask the coordinator for your own.")
        if self._me.withdrawn:
            raise UserError(
                f"{self.name} has withdrawn from this study.",
                f"The coordinator can undo that: annotate panel add {name}",
            )

    def follow_changes(self) -> None:
        """`changes` is then another, if the study was amended or someone was renamed."""
        if (changes := self._store.follow_changes()) != self.changes:
            self._me, self.setup, self._tasks = as_now(self._store, self._me), self._store.setup, []
            self.name, self.changes = self._me.name, changes

    @property
    def tasks(self) -> list[Assignment]:
        if not self._tasks:
            roles = (Role(self._store, self._me, task) for task in self._store.tasks.values())
            self._tasks = [Assignment(role, self.changes) for role in roles]
        return self._tasks

    def guidelines_as_last_read(self, task: Task) -> Wording | None:
        return amended.as_last_read(self._store, self._me.id, task)

    def note_guidelines_read(self, task: Task) -> None:
        amended.note_read(self._store, self._me.id, task)

    def task(self, typed: str) -> Assignment:
        self.follow_changes()
        name = self._store.task(typed).name
        return next(each for each in self.tasks if each.name == name)

    def file_to_send_back(self) -> str:
        """The packet's name, once its owner can do no more until the coordinator has seen it."""
        is_due = self.is_packet and all(task.stage() in ("waiting", *FINISHED) for task in self.tasks)
        return self._store.path.name if is_due else ""

    def recall(self, key: str) -> str:
        """Settings and the place in the app: private, and never merged."""
        return panel.recall(self._store, self._me.id, key)

    def remember(self, key: str, value: str) -> None:
        panel.remember(self._store, self._me.id, key, value)

    def at_once(self) -> AbstractContextManager[None]:
        """All that is done inside is saved, or none of it."""
        return self._store.writing()

    def briefly(self) -> AbstractContextManager[None]:
        """For work that can be put off: it fails at once where it would have to wait for another program."""
        return self._store.waiting_at_most(_BRIEF_WAIT_SECONDS)

    def needs_consent(self) -> bool:
        return needs_consent(self._store, as_now(self._store, self._me))

    def give_consent(self, background: dict[str, str]) -> None:
        given = {question: background.get(question, "").strip()[:MAX_TEXT] for question in BACKGROUND}
        with self._store.writing():
            for key, value in (given | {"consent": "yes"}).items():
                events.record(self._store, "profile", value, actor=as_now(self._store, self._me).name, key=key)

    def record_time(self, task: str, seconds: float) -> None:
        """Active time that went on something other than an answer, for the timesheet."""
        with self._store.writing():
            events.record(self._store, "time", f"{seconds:.1f}", task=task, actor=as_now(self._store, self._me).name)

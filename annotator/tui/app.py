"""The annotator's app: which screen comes when."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial

from annotator.errors import UserError
from annotator.labelling.drafts import Draft
from annotator.labelling.seen import Seen
from annotator.labelling.worklist import Assignment, Worklist
from annotator.spec import LANGUAGES, Language
from annotator.store.failures import Replaced
from annotator.tui.page import Page
from annotator.tui.screens.discussion import Discussion
from annotator.tui.screens.guidelines import Guidelines
from annotator.tui.screens.home import Consent, Home, Who
from annotator.tui.screens.labelling import Labelling
from annotator.tui.screens.overview import Overview
from annotator.tui.screens.reading import Confirm
from annotator.tui.screens.taskpage import POLL_SECONDS
from annotator.tui.screens.unsent import Unsent
from annotator.tui.shell import Shell
from annotator.tui.strings import system_language

_BOOKKEEPING_SECONDS = 30


@dataclass(frozen=True)
class Opening:
    """`names` are those who might be at the keyboard; the app asks if there are several."""

    names: list[str]
    worklist_of: Callable[[str], Worklist]
    task: str | None = None
    language: Language | None = None
    exit_when_done: bool = False


class AnnotatorApp(Shell):
    worklist: Worklist

    def __init__(self, opening: Opening, seen: Seen | None = None) -> None:
        super().__init__(opening.language or system_language(), seen)
        self._opening = opening
        self._task_name = ""
        self._other_seconds = 0.0

    def on_mount(self) -> None:
        self.set_interval(_BOOKKEEPING_SECONDS, self._book_time_if_free)
        self.set_interval(POLL_SECONDS, self._watch_file)
        if len(self._opening.names) == 1:
            self._sign_in(self._opening.names[0])
        else:
            self._show(Who(self._opening.names, self._sign_in))

    def on_unmount(self) -> None:
        self._set_time_aside()
        self._book_time()

    def _sign_in(self, name: str) -> None:
        self.worklist = self._opening.worklist_of(name)
        self.whose = self.worklist.name
        if self.kept("theme") in self.available_themes:
            self.theme = self.kept("theme")
        if self._opening.language is None:
            self.say.language = next((each for each in LANGUAGES if each == self.kept("language")), self.say.language)
        if self.say.language != "en":
            self.keep("language", self.say.language)  # for the next way in, which may not tell us the locale
        if self.worklist.needs_consent():
            self._show(Consent(self._resume))
        else:
            self._resume()

    def _resume(self) -> None:
        if name := self._opening.task or self.kept("task"):
            self.enter(self.worklist.task(name))
        else:
            self.go_home()

    def _show(self, page: Page) -> None:
        """In place of every screen that is open."""
        self._set_time_aside()
        with self.batch_update():
            while len(self.screen_stack) > 1:
                self.pop_screen()
            self.open(page)

    def explain(self, error: UserError) -> str:
        """The cause without the file's path, which means nothing to an annotator on another machine."""
        return self.say("not_saved", cause=error.problem.rpartition(": ")[2])

    def is_time_to_send_back(self) -> bool:
        """Whether a packet's owner can do no more until the coordinator has seen it."""
        return all(task.stage() in ("waiting", "done") for task in self.worklist.tasks)

    # Moving between screens

    def go_home(self) -> None:
        self.keep("task", "")
        if self._opening.exit_when_done and all(task.stage() == "done" for task in self.worklist.tasks):
            self.leave()
        else:
            self._show(Home(self._task_name))

    def enter(self, work: Assignment) -> None:
        """Through the guidelines the first time, and afterwards to where they left off."""
        self._task_name = work.name
        self.keep("task", work.name)
        if self.kept(f"read:{work.name}") or work.count("training").done or work.stage() == "done":
            self.carry_on(work)
        else:
            self._show(Guidelines(work, partial(self._start, work)))

    def _start(self, work: Assignment) -> None:
        self.keep(f"read:{work.name}", "yes")
        self.carry_on(work)

    def carry_on(self, work: Assignment) -> None:
        stage = work.stage()
        if stage == "validation" and self._has_unread_notes(work):
            self._show(Discussion(work))
        elif stage == "validation" and (notes := [each for each in work.unsent() if each.sort == "note"]):
            self._show(Discussion(work))
            self.open(Unsent(work, notes, partial(self._carry_on_without, work)))
        elif stage in ("training", "validation") and (position := work.position(stage)) is not None:
            self._show(Labelling(work, stage, position))
        elif stage == "waiting" and self.worklist.setup.owner is not None and isinstance(self.screen, Confirm):
            self.go_home()  # which says when to send the packet back
        elif stage in ("discussion", "waiting"):
            self._show(Discussion(work))
        else:
            self._show(Overview(work))

    def _carry_on_without(self, work: Assignment, drafts: list[Draft]) -> None:
        work.discard(drafts)
        self.carry_on(work)

    def _has_unread_notes(self, work: Assignment) -> bool:
        """A latecomer, or someone whose packet has just brought them, reads the notes before starting."""
        if isinstance(self.screen, Discussion) or work.count("validation").done:
            return False
        return work.colleagues_notes_mark() not in ("", self.kept(f"seen:{work.name}"))

    def show_overview(self, work: Assignment, position: int) -> None:
        self._show(Overview(work, position))

    def show_notes(self, work: Assignment) -> None:
        self.open(Discussion(work, aside=True))

    # Bookkeeping, which must never stand in the way of the work

    def put_off_waits(self) -> AbstractContextManager[None]:
        return self.worklist.briefly() if hasattr(self, "worklist") else nullcontext()

    def _watch_file(self) -> None:
        """So that nobody goes on typing into a study that is no longer there."""
        try:
            with self.put_off_waits():
                self.kept("task")
        except Replaced as error:
            self.leave(error)
        except UserError:
            return

    def _book_time_if_free(self) -> None:
        with self.put_off_waits():
            self._book_time()

    def quietly(self, action: Callable[[], object]) -> None:
        with suppress(UserError):
            action()

    def keep(self, key: str, value: str) -> None:
        if key and hasattr(self, "worklist"):
            self.quietly(partial(self.worklist.remember, key, value))

    def kept(self, key: str) -> str:
        return self.worklist.recall(key) if key and hasattr(self, "worklist") else ""

    def start_item(self) -> None:
        self._set_time_aside()
        self.link.hide()

    def _set_time_aside(self) -> None:
        """Time that no answer has claimed still counts on the timesheet."""
        self._other_seconds += self.clock.active
        self.clock.reset()

    def _book_time(self) -> None:
        if not any(isinstance(screen, Labelling) for screen in self.screen_stack):
            self._set_time_aside()
        if self._other_seconds >= 1 and hasattr(self, "worklist"):
            with suppress(UserError):
                self.worklist.record_time(self._task_name, self._other_seconds)
                self._other_seconds = 0.0

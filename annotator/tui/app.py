"""The annotator's app: it shows the page for whatever view the flow has."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

from annotator.core.errors import UserError
from annotator.core.languages import LANGUAGES, Language
from annotator.i18n.locales import system_language
from annotator.labelling import views
from annotator.labelling.flow import Flow
from annotator.labelling.seen import Seen
from annotator.labelling.worklist import Worklist
from annotator.store.failures import Replaced, StorageError
from annotator.tui.screens.base import POLL_SECONDS, FlowPage
from annotator.tui.screens.consent import Consent
from annotator.tui.screens.discussion import Discussion
from annotator.tui.screens.guidelines import Guidelines
from annotator.tui.screens.home import Home
from annotator.tui.screens.item import ItemPage
from annotator.tui.screens.overview import Overview
from annotator.tui.screens.questions import Confirm, Unsent
from annotator.tui.screens.who import Who
from annotator.tui.toolkit.reading import Help
from annotator.tui.toolkit.shell import Shell

_BOOKKEEPING_SECONDS = 30
_PAGES: dict[type[views.View], type[FlowPage[Any]]] = {
    views.ConsentView: Consent,
    views.HomeView: Home,
    views.GuidelinesView: Guidelines,
    views.ItemView: ItemPage,
    views.DiscussionView: Discussion,
    views.OverviewView: Overview,
    views.UnsentView: Unsent,
    views.ConfirmView: Confirm,
}


@dataclass(frozen=True)
class Opening:
    """`names` are those who might be at the keyboard; the app asks if there are several."""

    names: list[str]
    worklist_of: Callable[[str], Worklist]
    task: str | None = None
    language: Language | None = None
    exit_when_done: bool = False


class AnnotatorApp(Shell):
    def __init__(self, opening: Opening, seen: Seen | None = None) -> None:
        super().__init__(opening.language or system_language(), Help, seen)
        self._opening = opening
        self._chosen_language = opening.language  # a locale is no choice, and must not reach their other devices
        self.flow: Flow | None = None
        self._page: FlowPage[Any] | None = None
        self._place = 0

    def on_mount(self) -> None:
        self.set_interval(_BOOKKEEPING_SECONDS, self._book_time)
        self.set_interval(POLL_SECONDS, self._watch_file)
        if len(self._opening.names) == 1:
            self._sign_in(self._opening.names[0])
            self.after_action()
        else:
            self.open(Who(self._opening.names, self._sign_in))

    def on_unmount(self) -> None:
        if self.flow:
            self.flow.close()

    def _sign_in(self, name: str) -> None:
        worklist = self._opening.worklist_of(name)
        self.flow = Flow(worklist, self._opening.task, self.seen, self.clock)
        if (theme := worklist.recall("theme")) in self.available_themes:
            self.theme = theme
        if self._chosen_language is None:
            kept = worklist.recall("language")
            self.say.language = next((each for each in LANGUAGES if each == kept), self.say.language)
        else:
            self.keep("language", self._chosen_language)

    def switch_language(self) -> None:
        """It may be pressed before they have said who they are."""
        super().switch_language()
        self._chosen_language = self.say.language

    def after_action(self) -> None:
        if self.flow is None:
            return
        view, self.whose = self.flow.view, self.flow.worklist.name
        if self._page and self._place == self.flow.place:
            self._page.follow(view)
        elif self._opening.exit_when_done and isinstance(view, views.HomeView) and view.all_done:
            self.leave()
        else:
            self._page, self._place = _PAGES[type(view)](self.flow, view), self.flow.place
            with self.batch_update():
                while len(self.screen_stack) > 1:
                    self.pop_screen()
                self.open(self._page)

    def explain(self, error: UserError) -> str:
        """The file's path means nothing to an annotator on another machine."""
        return self.say("not_saved", cause=error.cause if isinstance(error, StorageError) else error.problem)

    def keep(self, key: str, value: str) -> None:
        if self.flow:
            self.flow.keep(key, value)

    def put_off_waits(self) -> AbstractContextManager[None]:
        return self.flow.worklist.briefly() if self.flow else nullcontext()

    def _watch_file(self) -> None:
        """So that nobody goes on typing into a study that is no longer there."""
        try:
            with self.put_off_waits():
                if self.flow:
                    self.flow.worklist.recall("task")
        except Replaced as error:
            self.leave(error)
        except UserError:
            return

    def _book_time(self) -> None:
        if self.flow:
            with self.put_off_waits():
                self.flow.book_time()

"""Writing notes and flags, and asking about whatever was begun and not sent."""

from collections.abc import Callable
from functools import partial

from annotator.labelling.drafts import Draft, Sort
from annotator.labelling.worklist import Assignment, Refused
from annotator.records import Response
from annotator.tui.itemview import excerpt
from annotator.tui.keys import Key
from annotator.tui.screens.reading import Reading
from annotator.tui.screens.taskpage import TaskPage
from annotator.tui.typeset import Line, Piece, clipped, prose, wrapped


def _subject(page: TaskPage, item: str) -> str:
    return excerpt(page.work.item(item)) if item else page.say("task_notes")


def _keeper(work: Assignment, sort: Sort, item: str) -> Callable[[str | None], None]:
    return lambda text: work.drafts.keep(sort, item, None if text is None else Response(text))


def write_note(page: TaskPage, item: str, then: Callable[[], object] | None = None) -> None:
    from annotator.tui.screens.writing import Prompt, Writing

    work, say = page.work, page.say
    try:
        posted, draft = work.begin_note(item)
    except Refused as refusal:
        page.message = Piece(say(refusal.reason), "warning")
        return
    page.message = Piece("")
    prompt = Prompt(
        title=say("write_note"),
        about=say("note_about"),
        save=partial(work.write_note, item),
        text=posted,
        subject=_subject(page, item),
        draft=draft,
        keep_draft=_keeper(work, "note", item),
        multiline=True,
        then=then,
    )
    page.shell.open(Writing(prompt))


def write_flag(page: TaskPage, item: str, then: Callable[[], object] | None = None) -> None:
    from annotator.tui.screens.writing import Prompt, Writing

    work, say = page.work, page.say
    raised, draft = work.flag_on(item), work.drafts.get("flag", item)
    prompt = Prompt(
        title=say("flag_title"),
        about=say("flag_about"),
        save=lambda comment: work.flag(item, comment if comment.strip() or raised else say("no_comment")),
        text=raised,
        subject=_subject(page, item),
        draft=draft.value if draft else None,
        keep_draft=_keeper(work, "flag", item),
        then=then,
    )
    page.shell.open(Writing(prompt))


class Unsent(TaskPage, Reading):
    """Enter, which a hurried person presses, leads back to the first draft. `go_on` gets those to be given up."""

    least_footer_lines = 3

    def __init__(self, work: Assignment, drafts: list[Draft], go_on: Callable[[list[Draft]], object]) -> None:
        super().__init__(work)
        self._drafts, self._go_on = drafts, go_on
        self._subjects: list[str] = []

    def on_mount(self) -> None:
        self.attempt(lambda: self._subjects.extend(_subject(self, each.item) for each in self._drafts))

    def heading(self) -> tuple[Line, Line]:
        return self.titled("unsent_title"), []

    def text(self, width: int) -> list[Line]:
        lines = prose(self.say("unsent_about", count=len(self._drafts)), width, "warning")
        for draft, subject in zip(self._drafts, self._subjects, strict=False):
            lead = [Piece(self.say(f"unsent_{draft.sort}"), "accent")]
            lines += [[], clipped([Piece(subject, "faint")], width)]
            lines += wrapped([Piece(draft.content.value or "")], width, lead)
        return lines

    def own_keys(self) -> list[Key]:
        return [
            Key("enter", "go_to_draft", self.deliberately(self._open_first)),
            Key("ctrl+d", "discard", self.deliberately(self._discard)),
            Key("escape", "cancel", self.close),
            *self.window.keys(),
        ]

    def _open_first(self) -> None:
        sort, item, _ = self._drafts[0]
        if sort == "answer":
            self.work.go_to_item(item)
            self.desk.carry_on(self.work)
        else:
            (write_note if sort == "note" else write_flag)(self, item, self._next)

    def _next(self) -> None:
        del self._drafts[0], self._subjects[:1]
        if not self._drafts:
            self.close()
            self._go_on([])

    def _discard(self) -> None:
        self.close()
        self._go_on(self._drafts)


def after_asking(page: TaskPage, go_on: Callable[[list[Draft]], object]) -> None:
    if drafts := page.work.unsent():
        page.shell.open(Unsent(page.work, drafts, go_on))
    else:
        go_on([])

"""Writing a note or a flag."""

from functools import partial

from annotator.labelling.drafts import Text
from annotator.labelling.flow import Flow
from annotator.labelling.views import Composing
from annotator.labelling.wording import subject_of, to_send
from annotator.tui.asking import ask
from annotator.tui.toolkit.page import Page
from annotator.tui.toolkit.prompt import Prompt
from annotator.tui.toolkit.typeset import Piece


def compose(page: Page, flow: Flow, begun: Composing) -> None:
    say, item, is_note = page.say, begun.item.id if begun.item else "", begun.sort == "note"
    sort: Text = "note" if is_note else "flag"

    def save(text: str) -> None:
        flow.send_text(sort, item, to_send(say, begun, text))

    page.message = Piece("")
    prompt = Prompt(
        title=say("write_note" if is_note else "flag_title"),
        about=say("note_about" if is_note else "flag_about"),
        save=save,
        text=begun.sent,
        subject=subject_of(say, begun),
        draft=begun.text,
        keep_draft=partial(flow.keep_text, sort, item),
        multiline=is_note,
        closed=flow.refresh,
    )
    ask(page, prompt)

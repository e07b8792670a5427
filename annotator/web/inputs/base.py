"""What the page asks of an input."""

from collections.abc import Mapping

from annotator.core.spec import Label
from annotator.kinds.inputs import Entry
from annotator.labelling.assist import Assist
from annotator.labelling.refusals import Refused
from annotator.labelling.views import ItemView
from annotator.web.passage import Pointing


def number(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise Refused("no_item_there")
    return int(text)


def typed_in(fields: Mapping[str, str]) -> str:
    """Every text box whose text is worth keeping has this name."""
    return fields.get("text", "").strip()


class AnswerInput:
    """It is made for each request, from what the page's form holds. The typing is `finished` once it was submitted."""

    template: str

    def __init__(self, view: ItemView, assist: Assist, fields: Mapping[str, str] | None, finished: bool) -> None:
        self.view, self.assist, self.finished = view, assist, finished
        self.fields = self.starting_fields() if fields is None else fields

    def starting_fields(self) -> Mapping[str, str]:
        return {}

    def draft(self) -> Entry | None:
        """What has been typed or marked, for inputs in which an answer is made before it is sent."""
        return None

    def answer(self, value: str) -> Entry:
        """`value` is that of the button that was pressed."""
        if (entry := self.draft()) is None:
            raise Refused("nothing_to_submit")
        return entry

    def turn(self, value: str) -> None:
        """A button has asked for another page of what it offers."""

    def in_focus(self) -> Label | None:
        """The first label that a search offers."""
        return None

    def pointing(self, field: str) -> Pointing | None:
        return None

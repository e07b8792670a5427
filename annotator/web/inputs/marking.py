"""What the inputs that mark a passage share. The page sends offsets in code points, and never the text at them."""

from annotator.core.records import field_text
from annotator.kinds.inputs import MarkMany, MarkText
from annotator.labelling.refusals import Refused
from annotator.web.inputs.base import AnswerInput, typed_in
from annotator.web.passage import Overlays, Pointing

MOST_MATCHES = 200


class MarkingInput(AnswerInput):
    @property
    def field(self) -> str:
        assert isinstance(self.view.input, MarkText | MarkMany)
        return self.view.input.field

    @property
    def query(self) -> str:
        return typed_in(self.fields)

    def text_at(self, start: int, end: int) -> str:
        passage = field_text(self.view.card.item.fields[self.field])
        if not 0 <= start < end <= len(passage):
            raise Refused("not_an_answer")
        return passage[start:end]

    def overlays(self) -> Overlays:
        return {}

    def pointing(self, field: str) -> Pointing | None:
        return Pointing({0, *self.assist.word_starts(field)}, self.overlays()) if field == self.field else None

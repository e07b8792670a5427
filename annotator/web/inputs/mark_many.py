"""Marking entities. The page sends their offsets in code points, and their text is taken from those here."""

from annotator.core.records import field_text
from annotator.kinds.inputs import Entity, MarkMany, Parts
from annotator.labelling import parts
from annotator.labelling.assist import Place
from annotator.labelling.refusals import Refused
from annotator.web.inputs.mark_text import MOST_MATCHES
from annotator.web.inputs.pick_many import PickManyInput
from annotator.web.passage import Pointing


class MarkManyInput(PickManyInput):
    @property
    def _field(self) -> str:
        assert isinstance(self.view.input, MarkMany)
        return self.view.input.field

    @property
    def query(self) -> str:
        return self.fields.get("text", "").strip()

    def matches(self) -> list[Place]:
        by_word = not self.fields.get("by_character")
        return self.assist.entity_places(self._field, self.query, self._marked(), by_word=by_word)[:MOST_MATCHES]

    def in_focus(self) -> None:
        """The buttons that stay at the foot leave no room for a label's details."""

    def _marked(self) -> list[Entity]:
        text, labels = field_text(self.view.card.item.fields[self._field]), {label.value for label in self.labels}
        marked = set()
        for each in self._sent():
            if not (isinstance(each, Entity) and 0 <= each.start < each.end <= len(text) and each.label in labels):
                raise Refused("not_an_answer")
            marked.add(Entity(each.start, each.end, each.label, text[each.start : each.end]))
        return sorted(marked)

    def draft(self) -> Parts:
        return tuple(self._marked())

    def answer(self, value: str) -> Parts:
        marked, span = self._marked(), (self.fields.get("start"), self.fields.get("end"))
        is_new = span not in [(str(each.start), str(each.end)) for each in marked] if all(span) else bool(self.query)
        return parts.to_send(tuple(marked), as_none=value == "none", half_made=is_new)

    def pointing(self, field: str) -> Pointing | None:
        return Pointing({0, *self.assist.word_starts(field)}, {}) if field == self._field else None


make = MarkManyInput

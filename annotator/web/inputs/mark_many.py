"""Marking entities."""

from annotator.kinds.inputs import Entity, Parts
from annotator.labelling import parts
from annotator.labelling.assist import Place
from annotator.labelling.refusals import Refused
from annotator.web.inputs.marking import MOST_MATCHES, MarkingInput
from annotator.web.inputs.pick_many import PickManyInput


class MarkManyInput(MarkingInput, PickManyInput):
    def matches(self) -> list[Place]:
        by_word = not self.fields.get("by_character")
        return self.assist.entity_places(self.field, self.query, self._marked(), by_word=by_word)[:MOST_MATCHES]

    def in_focus(self) -> None:
        """The buttons that stay at the foot leave no room for a label's details."""

    def _marked(self) -> list[Entity]:
        labels, marked = {label.value for label in self.labels}, set()
        for each in self._sent():
            if not (isinstance(each, Entity) and each.label in labels):
                raise Refused("not_an_answer")
            marked.add(Entity(each.start, each.end, each.label, self.text_at(each.start, each.end)))
        return sorted(marked)

    def draft(self) -> Parts:
        return tuple(self._marked())

    def answer(self, value: str) -> Parts:
        marked, span = self._marked(), (self.fields.get("start"), self.fields.get("end"))
        is_new = span not in [(str(each.start), str(each.end)) for each in marked] if all(span) else bool(self.query)
        return parts.to_send(tuple(marked), as_none=value == "none", half_made=is_new)


make = MarkManyInput

"""Marking a stretch of the passage. The page sends offsets in code points, and the text is taken from them here."""

from collections.abc import Mapping

from annotator.core.records import field_text
from annotator.kinds.inputs import MarkText, Stretch, text_of
from annotator.labelling.assist import Place
from annotator.web.inputs.base import AnswerInput, number
from annotator.web.passage import Pointing

MOST_MATCHES = 200


class MarkTextInput(AnswerInput):
    @property
    def _field(self) -> str:
        assert isinstance(self.view.input, MarkText)
        return self.view.input.field

    @property
    def query(self) -> str:
        return self.fields.get("text", "").strip()

    def starting_fields(self) -> Mapping[str, str]:
        entry = self.view.card.entry
        if isinstance(entry, Stretch) and entry.at:
            return {"start": str(entry.at[0]), "end": str(entry.at[1])}
        return {"text": text_of(entry), "as_typed": "on"} if entry else {}

    def matches(self) -> list[Place]:
        return [] if self.fields.get("as_typed") else self.assist.places(self._field, self.query)[:MOST_MATCHES]

    def draft(self) -> Stretch | None:
        """A search stands for its first match, and for itself if it has none."""
        span = next(iter(self.matches()), None)
        if self.fields.get("start") and self.fields.get("end"):
            span = number(self.fields["start"]), number(self.fields["end"])
        text = field_text(self.view.card.item.fields[self._field])[slice(*span)] if span else self.query
        if span:  # spaces at its edges are no part of it
            span = span[0] + len(text) - len(text.lstrip()), span[0] + len(text.rstrip())
        return Stretch(text.strip(), span) if text.strip() else None

    def pointing(self, field: str) -> Pointing | None:
        if field != self._field:
            return None
        entry, feedback = self.draft(), self.view.feedback
        marked = entry.at if entry else None
        overlays = {
            "selected": [marked] if marked else [],
            "reference": self.assist.references(field, feedback.gold, marked) if feedback else [],
        }
        return Pointing({0, *self.assist.word_starts(field)}, overlays)


make = MarkTextInput

"""Marking one stretch of the passage."""

from collections.abc import Mapping

from annotator.kinds.inputs import Stretch, text_of
from annotator.labelling.assist import Place
from annotator.web.inputs.base import number
from annotator.web.inputs.marking import MOST_MATCHES, MarkingInput
from annotator.web.passage import Overlays


class MarkTextInput(MarkingInput):
    def starting_fields(self) -> Mapping[str, str]:
        entry = self.view.card.entry
        if isinstance(entry, Stretch) and entry.at:
            return {"start": str(entry.at[0]), "end": str(entry.at[1])}
        return {"text": text_of(entry), "as_typed": "on"} if entry else {}

    def matches(self) -> list[Place]:
        return [] if self.fields.get("as_typed") else self.assist.places(self.field, self.query)[:MOST_MATCHES]

    def draft(self) -> Stretch | None:
        """A search stands for its first match, and for itself if it has none."""
        span = next(iter(self.matches()), None)
        if self.fields.get("start") and self.fields.get("end"):
            span = number(self.fields["start"]), number(self.fields["end"])
        text = self.text_at(*span) if span else self.query
        if span:  # spaces at its edges are no part of it
            span = span[0] + len(text) - len(text.lstrip()), span[0] + len(text.rstrip())
        return Stretch(text.strip(), span) if text.strip() else None

    def overlays(self) -> Overlays:
        entry, feedback = self.draft(), self.view.feedback
        marked = entry.at if entry else None
        return {
            "selected": [marked] if marked else [],
            "reference": self.assist.references(self.field, feedback.gold, marked) if feedback else [],
        }


make = MarkTextInput

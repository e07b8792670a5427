"""Typing an answer. A short one shows how it is being read."""

from collections.abc import Mapping

from annotator.kinds.inputs import Reading, text_of
from annotator.web.inputs.base import AnswerInput


class TypeTextInput(AnswerInput):
    def starting_fields(self) -> Mapping[str, str]:
        return {"text": text_of(self.view.card.entry)}

    def draft(self) -> str | None:
        text = self.fields.get("text", "")
        return text if text.strip() else None

    def readings(self) -> list[Reading]:
        return self.assist.readings(self.fields.get("text", ""), finished=self.finished)


make = TypeTextInput

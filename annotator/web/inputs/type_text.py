"""Typing an answer. A short one shows how it is being read."""

from collections.abc import Mapping

from annotator.kinds.inputs import Reading, TypeText, text_of
from annotator.web.inputs.base import AnswerInput


class TypeTextInput(AnswerInput):
    @property
    def keypad(self) -> str:
        """For a phone. An iPhone's keypads have no minus sign and no slash, so only ratings from 0 up can have one."""
        assert isinstance(self.view.input, TypeText)
        scale = self.view.task.scale
        numbers = [scale.low, scale.step] if scale else [float(each.value) for each in self.view.input.points]
        if not numbers or min(numbers) < 0:
            return "text"
        return "numeric" if all(each % 1 == 0 for each in numbers) else "decimal"

    def starting_fields(self) -> Mapping[str, str]:
        return {"text": text_of(self.view.card.entry)}

    def draft(self) -> str | None:
        text = self.fields.get("text", "")
        return text if text.strip() else None

    def readings(self) -> list[Reading]:
        return self.assist.readings(self.fields.get("text", ""), finished=self.finished)


make = TypeTextInput

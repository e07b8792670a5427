"""Ticking any number of labels. The page keeps them in the field `parts`, as JSON."""

from collections.abc import Mapping

from annotator.core.spec import Label
from annotator.kinds.inputs import Parts, offered, text_of
from annotator.labelling import parts, wording
from annotator.labelling.refusals import Refused
from annotator.web.inputs.base import AnswerInput
from annotator.web.messages import decoded


class PickManyInput(AnswerInput):
    @property
    def labels(self) -> list[Label]:
        return offered(self.view.input)

    @property
    def keys_for_none(self) -> str:
        return " ".join(map(str.title, wording.keys_for_none(self.view.input)))

    def starting_fields(self) -> Mapping[str, str]:
        return {"parts": text_of(self.view.card.entry or ())}

    def found(self) -> list[int]:
        return self.assist.options(self.fields.get("query", ""))

    def in_focus(self) -> Label | None:
        is_searching = self.assist.needs_search and self.fields.get("query", "").strip()
        return self.labels[found[0]] if is_searching and (found := self.found()) else None

    def _sent(self) -> Parts:
        if (sent := decoded(self.fields.get("parts", "[]"), Parts)) is None:
            raise Refused("not_an_answer")
        return sent

    def draft(self) -> Parts:
        sent, values = set(self._sent()), [label.value for label in self.labels]
        if not sent.issubset(values):
            raise Refused("not_an_answer")
        return tuple(value for value in values if value in sent)

    def answer(self, value: str) -> Parts:
        return parts.to_send(self.draft(), as_none=value == "none")


make = PickManyInput

"""A task as chat messages, with the question and the guidelines that people got."""

from collections.abc import Iterable
from typing import TypedDict

from annotator.core.item_text import field_titles, segments
from annotator.core.languages import Language
from annotator.core.options import letter
from annotator.core.outputs import what_is_judged
from annotator.core.records import DrawnItem, Item
from annotator.core.spec import Field, Label
from annotator.i18n.texts import Texts
from annotator.kinds import Kind


class Message(TypedDict):
    role: str
    content: str


class Prompter:
    def __init__(self, kind: Kind, language: Language | None) -> None:
        self._task, self._answer = kind.task, kind.answer
        self._say = Texts(language or kind.task.language)

    def lead(self, examples: Iterable[DrawnItem]) -> list[Message]:
        """The guidelines, and then each training example as a turn of the chat."""
        say, task = self._say, self._task
        labels = "\n".join([say("labels"), *map(self._label, task.labels)]) if task.labels else ""
        criteria = "\n".join([say("criteria"), *map(self._label, task.criteria)]) if task.criteria else ""
        how = "prompt_option" if task.data.options else self._answer.prompt
        parts = [
            say.wording(task.title),
            say.wording(task.guidelines),
            labels,
            criteria,
            say(how, **self._answer.prompt_values),
            say("prompt_form"),
        ]
        messages = [Message(role="system", content="\n\n".join(filter(None, parts)))]
        for each in (each for each in examples if each.gold):
            answer = say("prompt_answer", answer=self._gold(each))
            messages += [self.question(each.item), Message(role="assistant", content=answer)]
        return messages

    def _label(self, label: Label) -> str:
        hint = self._say.wording(label.hint)
        return f"- {label.shown(self._say.language)}{f' ({hint})' if hint else ''}"

    def _gold(self, each: DrawnItem) -> str:
        if each.item.options:
            index = int(each.gold[0])
            return letter(index) if _has_letters(each.item) else each.item.options[index]
        return self._answer.written(each.gold[0], each.item, self._say.language)

    def question(self, item: Item) -> Message:
        fields = [self._field(field, item) for field in self._task.fields if item.fields[field.name]]
        options = [f"{letter(n)}. {each}" if _has_letters(item) else f"- {each}" for n, each in enumerate(item.options)]
        lines = [
            f"〔{item.subject}〕" if item.subject else "",
            *fields,
            self._say.wording(self._task.question),
            self._say("to_judge", what=judged)
            if (judged := what_is_judged(self._task, item, self._say.language))
            else "",
            *options,
        ]
        return Message(role="user", content="\n".join(filter(None, lines)))

    def _field(self, field: Field, item: Item) -> str:
        blanks = {"blank": "【____】", "other-blank": "(…)"}
        text = "".join(blanks.get(each.role, each.bracketed) for each in segments(item, field.name))
        title = field_titles(self._task, self._say.language)[field.name]
        if field.output:  # it may have many lines, so its end must show
            return f"\n<{title}>\n{text}\n</{title}>"
        return f"{title}: {text}" if title else text


def _has_letters(item: Item) -> bool:
    return bool(letter(len(item.options) - 1))

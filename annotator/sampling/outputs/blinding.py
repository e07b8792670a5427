"""Keeping systems' names out of all that an annotator holds."""

import re
from collections.abc import Iterable, Mapping, Sequence

from msgspec import structs

from annotator.core.languages import Wording
from annotator.core.spec import Data, Field, Task

HIDDEN_NAME = "▇▇▇"
_WORD = re.compile(r"[a-z]{3,}|[^\W\x00-\x7f]{2,}")


def output_field(number: int) -> str:
    return f"output_{number}"


def blind_task(task: Task, outputs: int) -> Task:
    """As it is stored: with numbered outputs, and nothing about the files, whose columns are the systems' names."""

    def field(number: int) -> Field:
        which = f" {number}" if outputs > 1 else ""
        title: Wording = {"en": f"Output{which}", "zh-Hans": f"输出{which}", "zh-Hant": f"輸出{which}"}
        return Field(output_field(number), title, optional=True, output=True)

    fields = [*task.fields, *map(field, range(1, outputs + 1))]
    return structs.replace(
        task, fields=fields, together=True, data=Data(tags=task.data.tags, stratify=task.data.stratify)
    )


def _pattern(system: str) -> re.Pattern[str] | None:
    """For the first word of its name, as in Qwen2.5-72B and ChatGPT."""
    word = _WORD.search(system.casefold())
    if not (word and word[0].isascii()):
        return word and re.compile(word[0])
    return re.compile(rf"(?<![a-z])(?:chat)?{word[0]}(?![a-z])(?:[-_.]?[a-z\d])*", re.I)


def named_in(text: str, systems: Iterable[str]) -> list[str]:
    return [system for system in systems if (pattern := _pattern(system)) and pattern.search(text)]


def tells(
    prompts: Iterable[str], outputs: Sequence[Mapping[str, str]], systems: Sequence[str]
) -> list[re.Pattern[str]]:
    """The names that only their own systems use. One that others or the prompts use is an ordinary word here."""
    patterns, asked = {system: _pattern(system) for system in systems}, "\n".join(prompts)
    written = {system: "\n".join(each[system] for each in outputs) for system in systems}
    found = []
    for pattern in filter(None, dict.fromkeys(patterns.values())):
        users = [system for system in systems if pattern.search(written[system])]
        if users and all(patterns[each] == pattern for each in users) and not pattern.search(asked):
            found.append(pattern)
    return found

"""Two-part sayings, one to a Markdown file: choose the second part among those of other sayings."""

import re
from collections.abc import Iterator

from annotator.chinese.traits import HAN
from annotator.core.errors import UserError
from annotator.core.records import Row
from annotator.core.spec import Task
from annotator.datasets.distractors import Distractors
from annotator.readers.sources import Source

_ENTRY = re.compile(r"^(id|term|answer|explanation):[ \t]*[\"']?(.*?)[\"']?\s*$", re.MULTILINE)
_PAIR = re.compile(f"(?=([{HAN}]{{2}}))")
_MOST_SHARED_PAIRS = 2


def read(sources: list[Source], task: Task) -> Iterator[Row]:
    sayings = list(map(_saying, sources))
    meanings = {saying["answer"]: set(_PAIR.findall(saying["explanation"])) for saying in sayings}
    distractors = Distractors(saying["answer"] for saying in sayings)
    for source, saying in zip(sources, sayings, strict=True):
        answer = saying["answer"]

        def unlike(other: str, answer: str = answer) -> bool:
            """A second part with a character or much of the meaning in common might be right too."""
            return set(answer).isdisjoint(other) and len(meanings[answer] & meanings[other]) <= _MOST_SHARED_PAIRS

        if options := distractors.options(saying["term"], answer, unlike):
            yield Row(
                source.name, 1, {"id": saying.get("id"), "term": saying["term"], "options": options, "answer": answer}
            )


def _saying(source: Source) -> dict[str, str]:
    entries = dict(reversed(_ENTRY.findall(source.text())))
    if not (entries.get("term") and entries.get("answer")):
        raise UserError(f"{source.name} lacks a term or an answer in its front matter.", "Fix or delete the file.")
    return {"explanation": ""} | entries

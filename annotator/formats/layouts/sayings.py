"""Two-part sayings, one to a Markdown file: choose the second part among those of other sayings."""

import re
from collections.abc import Iterator

from annotator.errors import UserError
from annotator.formats.sources import Source
from annotator.language.traits import HAN
from annotator.records import Row
from annotator.spec import Task
from annotator.text import digest

_ENTRY = re.compile(r"^(id|term|answer|explanation):[ \t]*[\"']?(.*?)[\"']?\s*$", re.MULTILINE)
_PAIR = re.compile(f"(?=([{HAN}]{{2}}))")
_DISTRACTORS = 3
_MOST_SHARED_PAIRS = 2


def read(sources: list[Source], task: Task) -> Iterator[Row]:
    sayings = list(map(_saying, sources))
    meanings = [set(_PAIR.findall(saying["explanation"])) for saying in sayings]
    for source, saying, meaning in zip(sources, sayings, meanings, strict=True):
        answer = saying["answer"]
        # A second part with a character or much of the meaning in common might be right too.
        unlike = {
            other["answer"]
            for other, theirs in zip(sayings, meanings, strict=True)
            if set(answer).isdisjoint(other["answer"]) and len(meaning & theirs) <= _MOST_SHARED_PAIRS
        }
        nearest = sorted(unlike, key=lambda each: (abs(len(each) - len(answer)), digest(saying["term"], each)))
        options = sorted([answer, *nearest[:_DISTRACTORS]], key=lambda each: digest("order", saying["term"], each))
        if len(options) > _DISTRACTORS:
            yield Row(
                source.name, 1, {"id": saying.get("id"), "term": saying["term"], "options": options, "answer": answer}
            )


def _saying(source: Source) -> dict[str, str]:
    entries = dict(reversed(_ENTRY.findall(source.text())))
    if not (entries.get("term") and entries.get("answer")):
        raise UserError(f"{source.name} lacks a term or an answer in its front matter.", "Mend or delete the file.")
    return {"explanation": ""} | entries

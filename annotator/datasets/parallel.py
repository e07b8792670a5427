"""Two CoNLL-U files joined on `parallel_id`: the source language first, then the target.

One direction's sources are the other's golds, so `settings.half` ("0" or "1") gives each its own pairs.
"""

import re
from collections.abc import Iterator

from annotator.chinese.script import skeleton
from annotator.core.errors import UserError
from annotator.core.records import Row
from annotator.core.spec import Task
from annotator.core.text import digest
from annotator.readers.sources import Source

_COMMENT = re.compile(r"#\s*(parallel_id|text)\s*=(.*)")


def read(sources: list[Source], task: Task) -> Iterator[Row]:
    if len(sources) != 2:
        raise UserError(f"Task {task.name} needs two CoNLL-U files.", "Pass --data the folder that has both.")
    originals, translations = map(_sentences, sources)
    half = task.data.settings.get("half")
    seen: set[str] = set()
    for key in sorted(originals.keys() & translations.keys(), key=lambda each: (len(each), each)):
        (line, text), (_, reference) = originals[key], translations[key]
        forms = {skeleton(text), skeleton(reference)}
        usable = len(forms) == 2 and seen.isdisjoint(forms)  # neither a copy nor a sentence that came before
        seen |= forms
        if half in (None, str(digest(key)[0] % 2)):
            yield Row(sources[0].name, line, {"id": key, "text": text, "reference": reference if usable else None})


def _sentences(source: Source) -> dict[str, tuple[int, str]]:
    found: dict[str, tuple[int, str]] = {}
    comments: dict[str, str] = {}
    for number, line in enumerate(source.lines(), 1):
        if comment := _COMMENT.match(line):
            comments[comment[1]] = comment[2].strip()
            if len(comments) == 2:
                found[comments["parallel_id"]] = number, comments["text"]
        elif not line.strip():
            comments = {}
    if not found:
        raise UserError(f"{source.name} has no sentence with a parallel_id.", "Check that it is the treebank's file.")
    return found

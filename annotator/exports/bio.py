"""The panel's entities as BIO tags: a character and its tag on each line, and an empty line after each item."""

from collections.abc import Sequence

from annotator.core.errors import UserError
from annotator.core.records import field_text
from annotator.core.text import counted, printable
from annotator.exports import dataset
from annotator.exports.format import Export, Format, Request
from annotator.kinds.inputs import Entity, MarkMany
from annotator.results.settled import settle


def _tags(length: int, entities: Sequence[Entity]) -> list[str]:
    """Tags cannot overlap, so the longer entity is kept, and then the earlier."""
    tags = ["O"] * length
    for each in sorted(entities, key=lambda each: (each.start - each.end, each)):
        if set(tags[each.start : each.end]) == {"O"}:
            label = "_".join(each.label.split())
            tags[each.start : each.end] = [f"B-{label}", *[f"I-{label}"] * (each.end - each.start - 1)]
    return tags


def _visible(character: str) -> str:
    """Readers split lines at white space."""
    return "␣" if character.isspace() else printable(character)


def write(request: Request) -> Export:
    lines, lost, tasks = [], 0, []
    for task in request.tasks:
        if isinstance(marking := request.store.kinds[task.name].answer.input(()), MarkMany):
            tasks.append(settled := settle(request.store, task))
            for each in settled.items:
                text = field_text(each.drawn.item.fields[marking.field])
                tags = _tags(len(text), each.answer)
                lost += len(each.answer) - sum(tag.startswith("B") for tag in tags)
                lines += [*(f"{_visible(character)}\t{tag}\n" for character, tag in zip(text, tags, strict=True)), "\n"]
    if not tasks:
        raise UserError("No task of this study has entities.", "Use --format dataset.")
    overlapping = f"Left out {counted(lost, 'span')} that a longer one overlaps; --format dataset has them all."
    return Export("".join(lines), dataset.remarks(tasks) + ([overlapping] if lost else []))


FORMAT = Format(write, (".txt", ".bio", ".conll", ".tsv"), public=True)

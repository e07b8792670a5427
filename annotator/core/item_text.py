"""An item as running text, with its blanks and marked words in place."""

from itertools import pairwise
from typing import Literal, NamedTuple

from annotator.core.languages import Language, worded
from annotator.core.options import letter
from annotator.core.outputs import shown_outputs, what_is_judged
from annotator.core.records import Blank, Item, field_text
from annotator.core.spec import Task
from annotator.core.text import digest, shortened

# For a field's first and second marks.
BRACKETS = ("【】", "〖〗")
BLANK, OTHER_BLANK = "（＿？＿）", "（＿＿）"


class Segment(NamedTuple):
    """`start` is its offset in the field. Marked words have brackets, which tell marks apart where they nest."""

    text: str
    role: Literal["", "blank", "other-blank", "mark-0", "mark-1"] = ""
    start: int = 0
    opening: str = ""
    closing: str = ""

    @property
    def bracketed(self) -> str:
        return self.opening + self.text + self.closing


def segments(item: Item, field: str) -> list[Segment]:
    text = field_text(item.fields[field])
    own = [each for each in item.highlights if each.field == field]
    if not own:
        return [Segment(text)]
    marks, found = [each for each in item.marks if each.field == field], []
    for start, end in pairwise(sorted({0, len(text), *(edge for each in own for edge in (each.start, each.end))})):
        blank = next((each for each in own if isinstance(each, Blank) and each.start <= start < each.end), None)
        inside = sorted((each for each in marks if each.start <= start < each.end), key=lambda m: (m.start, -m.end))
        if blank and blank.start == start:
            found.append(
                Segment(BLANK, "blank", start) if blank.current else Segment(OTHER_BLANK, "other-blank", start)
            )
        elif not blank:
            opening = "".join(BRACKETS[each.number % 2][0] for each in inside if each.start == start)
            closing = "".join(BRACKETS[each.number % 2][1] for each in reversed(inside) if each.end == end)
            found.append(
                Segment(
                    text[start:end],
                    ("mark-1" if inside[-1].number % 2 else "mark-0") if inside else "",
                    start,
                    opening,
                    closing,
                )
            )
    return found


def marked_text(item: Item, field: str) -> str:
    return "".join(each.bracketed for each in segments(item, field))


def excerpt(item: Item, task: Task | None = None, language: Language = "en") -> str:
    """What tells this item from others in a list. Items of judging share their texts, so that takes their task."""
    if task and task.outputs:
        return _judging_excerpt(item, task, language)
    texts = [marked_text(item, field).replace(OTHER_BLANK, "＿") for field in item.fields]
    if len(texts) == 1 and min((each.start for each in item.asked), default=0) > 12:
        first = min(texts[0].find(sign) for sign in ("【", "〖", BLANK) if sign in texts[0])
        return "…" + shortened(texts[0][max(first - 10, 0) :], 120)
    return shortened(" / ".join(texts[::-1] if len(texts[0]) > 60 else texts), 120)


def _judging_excerpt(item: Item, task: Task, language: Language) -> str:
    """What is judged, a little of the prompt, and the outputs in question from where they part."""
    outputs = [field_text(item.fields[name]) for name in shown_outputs(task, item)]
    parted = (at for at, letters in enumerate(zip(*outputs, strict=False)) if len(set(letters)) > 1)
    skipped = next(parted, min(map(len, outputs))) - 2 if len(outputs) > 1 and not item.rated else 0
    own = outputs[item.rated - 1 : item.rated] if item.rated else outputs
    shown = " | ".join(_start(f"…{text[skipped:]}" if skipped > 2 else text, 48 // len(own)) for text in own)
    prompt = " / ".join(field_text(text) for name, text in item.fields.items() if text and name not in task.outputs)
    judged = what_is_judged(task, item, language)
    if len(task.outputs) == 1:  # outputs that are shown one at a time have no number, and often begin alike
        judged = f"#{int.from_bytes(digest(*outputs)) % 1000:03} {judged}".strip()
    return (f"〔{judged}〕" if judged else "") + " → ".join(filter(None, [_start(prompt, 20), shown]))


def _start(text: str, letters: int) -> str:
    """A Chinese character takes the room of two letters."""
    return shortened(text[:400], letters if text[:letters].isascii() else letters // 2)


def field_titles(task: Task, language: Language) -> dict[str, str]:
    """Each with the key to its marks."""
    titles = {}
    for field in task.fields:
        marks = [worded(m.title, language).join(BRACKETS[n % 2]) for n, m in enumerate(field.marks) if m.title]
        titles[field.name] = " ".join(filter(None, [worded(field.title, language), *marks]))
    return titles


def fields_text(task: Task, item: Item) -> str:
    texts = ((title, marked_text(item, name)) for name, title in field_titles(task, task.language).items())
    lines = [f"{title}: {text}" if title else text for title, text in texts if text]
    if judged := what_is_judged(task, item, task.language):
        lines.append(f"→ {judged}")
    return "\n".join([f"〔{item.subject}〕", *lines] if item.subject else lines)


def option_line(index: int, text: str) -> str:
    return f"{letter(index) or index + 1}. {text}"


def options_text(item: Item) -> str:
    return "\n".join(option_line(index, text) for index, text in enumerate(item.options))


def whole_text(task: Task, item: Item) -> str:
    return "\n".join(filter(None, [fields_text(task, item), worded(task.question, task.language), options_text(item)]))

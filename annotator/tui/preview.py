"""Items printed as the app lays them out, for checking a protocol."""

from collections.abc import Iterator

from rich.text import Text

from annotator.kinds import kind_of
from annotator.records import DrawnItem
from annotator.spec import Language, Task, worded
from annotator.tui.itemview import ItemView, answer_text, label_text
from annotator.tui.strings import Voice
from annotator.tui.typeset import Line, Piece, flowed, prose

_WIDTH, _HEIGHT, _MOST_OPTION_LINES = 78, 40, 5
_STYLES = {
    "accent": "cyan",
    "faint": "dim",
    "strong": "bold",
    "blank": "reverse",
    "mark-0": "underline",
    "mark-1": "reverse",
}


def previews(task: Task, drawn: list[DrawnItem], language: Language) -> Iterator[Text]:
    say, kind = Voice(language), kind_of(task)
    for each in drawn:
        choices = kind.choices(each.item.options)
        options = [
            [Piece(f"{label.keys[0] if label.keys else number % 10} ", "accent"), Piece(label_text(label, language))]
            for number, label in enumerate(choices, 1)
        ]
        gold = " / ".join(answer_text(choices, answer, say) for answer in each.gold) or "none"
        lines: list[Line] = [
            *prose(f"{worded(task.title, language) or task.name} ({each.item.id})", _WIDTH, "strong"),
            *ItemView(task, each.item).lines(_WIDTH, _HEIGHT, say),
            [Piece("─" * _WIDTH, "faint")],
            *(prose(worded(task.question, language), _WIDTH, "strong") if task.question else []),
            *(flowed(options, _WIDTH)[:_MOST_OPTION_LINES] if options else []),
            *prose(f"Gold, which annotators do not see: {gold}", _WIDTH, "faint"),
            [],
        ]
        for line in lines:
            yield Text.assemble(*((piece.text, _STYLES.get(piece.style, "")) for piece in line))

"""Items printed as the app lays them out, for checking a protocol."""

from collections.abc import Iterator

from rich.text import Text

from annotator.core.item_text import option_line
from annotator.core.languages import Language, worded
from annotator.core.records import DrawnItem
from annotator.core.spec import Task
from annotator.i18n.texts import Texts
from annotator.kinds import kind_of
from annotator.kinds.inputs import PickOne, offered
from annotator.labelling.wording import question
from annotator.tui.outputs_layout import layout_for, question_lines
from annotator.tui.toolkit.typeset import Line, Piece, flowed, prose, rule

_WIDTH, _HEIGHT, _MOST_OPTION_LINES = 78, 40, 5
_GOLD = "Gold, which annotators do not see: "
_STYLES = {
    "accent": "cyan",
    "faint": "dim",
    "strong": "bold",
    "accent strong": "bold cyan",
    "emphasis": "italic",
    "blank": "reverse",
    "mark-0": "underline",
    "mark-1": "reverse",
}


def previews(
    task: Task,
    drawn: list[DrawnItem],
    language: Language,
    width: int = _WIDTH,
    gold_title: str = _GOLD,
    no_gold: str = "none",
) -> Iterator[Text]:
    say, kind = Texts(language), kind_of(task)
    for each in drawn:
        own = kind.answer.input(each.item.options)
        picking = own if isinstance(own, PickOne) else PickOne(offered(own))
        options = [
            [
                Piece(f"{label.keys[0] if label.keys else picking.digit(index)} ", "accent"),
                Piece(option_line(index, say.label(label)) if picking.lettered else say.label(label)),
            ]
            for index, label in enumerate(picking.options)
        ]
        gold = " / ".join(say.label(kind.answer.label(answer, each.item.options)) for answer in each.gold)
        asked = question(say, task, own)
        lines: list[Line] = [
            *prose(f"{worded(task.title, language) or task.name} ({each.item.id})", width, "strong"),
            *layout_for(task, each.item).lines(width, _HEIGHT, say),
            rule(width),
            *question_lines(say, task, each.item, asked, width),
            *(flowed(options, width)[:_MOST_OPTION_LINES] if options else []),
            *(prose(f"{gold_title}{gold or no_gold}", width, "faint") if each.gold or not task.outputs else []),
            [],
        ]
        for line in lines:
            yield Text.assemble(*((piece.text, _STYLES.get(piece.style, "")) for piece in line))

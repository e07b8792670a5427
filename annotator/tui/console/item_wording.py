"""An item, with everyone's answers, in the console's words."""

from collections.abc import Iterator
from typing import NamedTuple

from annotator.core.item_text import excerpt, option_line, options_text, whole_text
from annotator.core.languages import Language
from annotator.core.options import letter
from annotator.core.records import Decision, Item
from annotator.core.text import json_text
from annotator.i18n.texts import Texts
from annotator.kinds import Kind
from annotator.kinds.inputs import PickMany, PickOne, offered
from annotator.labelling import wording
from annotator.results.item_table import Given, ItemRow, ItemTable, as_shown
from annotator.study.review import Case, Cause
from annotator.tui.console.records import Asking, Said, Shown

_SHORT_OPTIONS = 42


class Entry(NamedTuple):
    table: ItemTable
    row: ItemRow
    case: Case | None
    is_pending: bool
    tags: tuple[str, ...]
    searched: str


def shown(language: Language, kind: Kind, entry: Entry, ruling: Decision | None) -> Shown:
    say, row, item = Texts(language, "console"), entry.row, entry.row.drawn.item
    causes = entry.case.causes if entry.case else []
    states = [say(f"ruled_{ruling.action}")] if ruling else [say(f"cause_{cause.name.lower()}") for cause in causes]
    if entry.is_pending and not states:
        states.append(say("state_pending"))
    return Shown(
        id=item.id,
        about=" · ".join([item.id, *entry.tags]),
        excerpt=excerpt(item, kind.task, language),
        text=_text(kind, item),
        gold=" / ".join(row.gold),
        panel=" / ".join(row.panel),
        state=say("comma").join(states),
        said=list(_said(say, kind, entry, ruling)),
        asking=_asking_from_answers(language, kind, row),
        is_ruled=ruling is not None,
        is_disputed=Cause.AGAINST_GOLD in causes,
    )


def _text(kind: Kind, item: Item) -> str:
    """Short options share a line, which leaves room for the answers."""
    text, options = whole_text(kind.task, item), options_text(item)
    return text.removesuffix(options) + options.replace("\n", "   ") if len(options) < _SHORT_OPTIONS else text


def _said(say: Texts, kind: Kind, entry: Entry, ruling: Decision | None) -> Iterator[Said]:
    row = entry.row
    if ruling:
        value = "" if ruling.value is None else as_shown(kind, ruling.value, row.drawn.item)
        yield Said(say(f"ruled_{ruling.action}"), " — ".join(filter(None, [value, ruling.reason])), "gold")
    for flag in entry.case.flags if entry.case else ():
        yield Said(f"⚑ {flag.annotator}", flag.comment, "warning")
    if row.gold:
        yield Said(say("gold"), "\n".join(row.gold), "gold")
    if row.panel:
        yield Said(say("panel_tied" if row.tied else "panel_answer"), " / ".join(row.panel))
    if entry.case:
        for heading, parts in wording.differences(Texts(say.language), entry.case.differences):
            yield Said(heading.rstrip(":： "), parts, "warning")
    for name, given in row.people.items():
        yield _answer(say, name, given, say("abstained"), entry.table.graded)
    for name, given in row.models.items():
        yield _answer(say, f"◆ {name}", given, say("no_answer"), entry.table.graded)


def _answer(say: Texts, who: str, given: Given, nothing: str, graded: bool) -> Said:
    if given.state == "unclear":
        return Said(who, say("state_unclear"), "warning")
    text = given.text if given.state == "answer" else nothing
    if given.score is None:
        return Said(who, text)
    if graded:
        return Said(who, f"{text} [{100 * given.score:.0f}]")
    return Said(who, f"✓ {text}", "right") if given.score else Said(who, f"✗ {text}", "wrong")


def asking(language: Language, kind: Kind, item: Item) -> Asking:
    """A list where there is one, and otherwise a box to write in. It suggests nothing."""
    own = kind.answer.input(item.options)
    if item.options:
        choices = [(option_line(n, text), letter(n) or text) for n, text in enumerate(item.options)]
        return Asking("choice", choices, is_lettered=bool(letter(len(choices) - 1)))
    if isinstance(own, PickOne | PickMany):
        choices = [(Texts(language).label(label), label.value) for label in own.options]
        return Asking("many" if isinstance(own, PickMany) else "choice", choices)
    return Asking("long", [])


def _asking_from_answers(language: Language, kind: Kind, row: ItemRow) -> Asking:
    """It starts with the panel's answer. One that is written can start from any that was given."""
    item, first = row.drawn.item, row.panel[0] if len(row.panel) == 1 else ""
    blank = asking(language, kind, item)
    if blank.sort == "long":
        given = dict.fromkeys([*row.panel, *(each.text for each in row.people.values() if each.text), *row.gold])
        return blank._replace(choices=[(text, text) for text in given], start=next(iter(given), ""))
    if blank.sort == "many":
        return blank._replace(
            start=json_text(kind.answer.labels_in(kind.answer.parse_for(first, item)) if first else [])
        )
    if item.options:
        return blank._replace(start=dict(blank.choices).get(first, ""))
    labels = offered(kind.answer.input(item.options))
    return blank._replace(start=next((each.value for each in labels if each.shown(kind.task.language) == first), ""))

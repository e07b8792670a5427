"""Each view as HTML."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from annotator.core.item_text import BRACKETS, excerpt, marked_text
from annotator.core.outputs import what_is_judged
from annotator.core.text import digest, printable
from annotator.labelling import views, wording
from annotator.labelling.outputs import can_compare, outputs_of
from annotator.web import inputs, passage
from annotator.web.formatted import formatted
from annotator.web.inputs.base import AnswerInput
from annotator.web.messages import LARGEST_REQUEST, Request
from annotator.web.pages import OVERVIEW_ROWS, Pages

_LANGUAGE_NAMES = {"zh-Hans": "简体中文", "zh-Hant": "繁體中文", "en": "English"}
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    finalize=lambda value: printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value,
)
_TEMPLATES.globals |= {
    "wording": wording,
    "excerpt": excerpt,
    "marked_text": marked_text,
    "pieces": passage.pieces,
    "formatted": formatted,
    "outputs_of": outputs_of,
    "can_compare": can_compare,
    "what_is_judged": what_is_judged,
    "digest": digest,
    "BRACKETS": BRACKETS,
    "LANGUAGE_NAMES": _LANGUAGE_NAMES,
    "LARGEST_REQUEST": LARGEST_REQUEST,
}


def screen(pages: Pages) -> str:
    name, own = _aside(pages) if pages.aside else _view(pages)
    shared = {"say": pages.say, "whose": pages.flow.worklist.name, "is_aside": bool(pages.aside)}
    return _TEMPLATES.get_template(f"{name}.html").render(shared | own)


def _view(pages: Pages) -> tuple[str, dict[str, Any]]:
    view = pages.flow.view
    name, context = type(view).__name__.removesuffix("View").lower(), dict[str, Any](view=view)
    if isinstance(view, views.ItemView):
        context |= {"input": inputs.input_for(pages.flow), "guide": pages.guidelines}
    elif isinstance(view, views.OverviewView):
        first = (view.position or 0) // OVERVIEW_ROWS * OVERVIEW_ROWS if pages.first_row is None else pages.first_row
        context |= {
            "cards": pages.flow.overview_cards(first, first + OVERVIEW_ROWS),
            "first": first,
            "rows": OVERVIEW_ROWS,
        }
    return name, context


def _aside(pages: Pages) -> tuple[str, dict[str, Any]]:
    assert pages.aside
    sort, subject = pages.aside
    match sort:
        case "guidelines":
            return "guidelines", {"view": pages.flow.guidelines(subject)}
        case "notes":
            return "discussion", {"view": pages.discussion}
        case "topic":
            ids = [topic.item.id for topic in pages.discussion.topics]
            return "topic", {"view": pages.discussion, "index": ids.index(subject)}
        case "note" | "flag":
            return "composing", {"begun": pages.composing}
    return sort, {}


def assist(pages: Pages, request: Request) -> str:
    """The part of an input that follows what is typed."""
    own = inputs.input_for(pages.flow, request.fields, finished=request.do == "answer")
    own.turn(request.value)
    macros: Any = _TEMPLATES.get_template(own.template).module
    return str(macros.assist(own, pages.say)) + _details(pages, own)


def _details(pages: Pages, own: AnswerInput) -> str:
    if (label := own.in_focus()) is None:
        return ""
    examples = wording.example_texts(pages.say, own.view.task, pages.examples.get(label.value, ()))
    return _TEMPLATES.get_template("details.html").render(say=pages.say, label=label, examples=examples)

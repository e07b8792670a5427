"""One module and one template for each sort of input, both named after its tag in kinds/inputs.py."""

from collections.abc import Mapping
from importlib import import_module

from annotator.labelling.flow import Flow
from annotator.labelling.refusals import Refused
from annotator.labelling.views import ItemView
from annotator.web.inputs.base import AnswerInput, number, typed_in

__all__ = ["input_for", "made_in", "number", "typed_in"]


def input_for(flow: Flow, fields: Mapping[str, str] | None = None, *, finished: bool = False) -> AnswerInput:
    """With no `fields`, as the item starts."""
    if not isinstance(flow.view, ItemView):
        raise Refused("wrong_stage")
    sort = flow.view.input.__struct_config__.tag
    made: AnswerInput = import_module(f"{__name__}.{sort}").make(flow.view, flow.assist, fields, finished)
    made.template = f"inputs/{sort}.html"
    return made


def made_in(fields: Mapping[str, str]) -> str:
    """Typed text, or the parts of an answer that has any."""
    return fields["parts"].removeprefix("[]") if "parts" in fields else typed_in(fields)

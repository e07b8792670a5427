"""One module for each sort of input, named after it, with a `make`. Each is loaded when a task needs it."""

from collections.abc import Callable
from importlib import import_module

from annotator.kinds.inputs import Input
from annotator.tui.inputs.base import AnswerInput, Submit
from annotator.tui.toolkit.page import Page


def input_for(sort: Input, page: Page, submit: Submit) -> AnswerInput:
    make: Callable[[Page, Submit], AnswerInput] = import_module(f"{__name__}.{sort.__struct_config__.tag}").make
    return make(page, submit)

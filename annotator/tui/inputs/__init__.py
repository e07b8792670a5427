"""One way of answering for each answer kind. A kind's `input` names its module here, which has a `make`."""

from collections.abc import Callable
from importlib import import_module

from annotator.kinds import Kind
from annotator.tui.inputs.base import AnswerInput, Submit
from annotator.tui.page import Page


def input_for(kind: Kind, page: Page, submit: Submit) -> AnswerInput:
    make: Callable[[Kind, Page, Submit], AnswerInput] = import_module(f"{__name__}.{kind.input}").make
    return make(kind, page, submit)

"""What stands in the way, under the form."""

import re

from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from annotator.i18n.texts import Texts
from annotator.tui.console.drawing import plain
from annotator.tui.console.new_study.fields import Field, Several


class Messages(VerticalScroll):
    def show(self, say: Texts, notice: str, problem: str, *, is_benchmark: bool) -> None:
        """`notice` names a text. A `problem` names the options that settle it, and their fields are marked."""
        named = {each.replace("-", "_") for each in re.findall(r"--([a-z][a-z-]*)", problem)}
        if is_benchmark and "data" in named:
            named = named - {"data"} | {"folder"}
        titles = []
        for each in self.screen.query("Field, Several"):
            if isinstance(each, Field | Several):
                each.set_class(each.option in named and each.display, "asked")
                if each.has_class("asked"):
                    titles.append(say(each.option))
        lines = []
        if notice:
            lines.append(plain(say(notice), "bold"))
        elif "folder" in named and self.screen.query_one("#fetch").display:
            lines.append(plain(say("fetch_or_name"), "bold"))
        elif titles:
            lines.append(plain(say("settle", fields=say("between").join(titles)), "bold"))
        if problem:
            lines.append(plain(" ".join(problem.removeprefix("Error: ").split())))
        self.query_one(Static).update(Content("\n").join(lines))
        self.display = bool(lines)

"""The second step: which columns are shown, and what is asked about them."""

from dataclasses import replace
from typing import Literal, cast, get_args

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from annotator.core.options import Way
from annotator.core.text import fold
from annotator.i18n.texts import Texts
from annotator.kinds import KINDS
from annotator.study.request import Request
from annotator.tui.console.new_study.fields import Chosen, Several, Step, Ticked, Typed
from annotator.tui.console.new_study.looking import FirstRows, path_of

_FOR_OUTPUTS = ["preference", "rating"]
_FOR_TABLES = ["", *(each for each in KINDS if each != "preference")]
# Only for the form's first suggestion.
_LIKE_GOLD = {"gold", "label", "answer", "标签", "標籤", "答案", "正确答案", "正確答案"}
_LIKE_PROMPT = {"prompt", "question", "instruction", "问题", "問題", "提示", "题目", "題目"}


class TaskStep(Step):
    def __init__(self, say: Texts) -> None:
        super().__init__(say)
        self.text, self.options, self.outputs = Several("text"), Several("options"), Several("outputs")
        self.gold, self.kind = Chosen("gold", [""]), Chosen("kind", _FOR_TABLES, worded=True)
        self.scale, self.labels, self.criteria = Typed("scale"), Typed("labels"), Typed("criteria")
        self.question, self.guidelines = Typed("question"), Typed("guidelines")
        self.unlabelled, self.side_by_side = Ticked("unlabelled"), Ticked("side_by_side")
        self.empty = Chosen("empty", ["", "none", "skip"], worded=True)
        self.options_as = Chosen("options_as", ["", *get_args(Way)], worded=True)
        self.output_column = Chosen("output_column", [""])
        self._columns: list[str] = []

    def compose(self) -> ComposeResult:
        with Horizontal():
            yield Vertical(self.text, self.options, self.outputs, id="columns")
            with Vertical(id="asking"):
                yield from (self.gold, self.output_column, self.kind, self.scale, self.labels, self.empty)
                yield from (self.options_as, self.criteria, self.question, self.guidelines)
                yield from (self.unlabelled, self.side_by_side)

    def offer(self, read: FirstRows) -> None:
        columns = list(dict.fromkeys(filter(None, read.columns)))
        if columns == self._columns:
            return
        self._columns, names = columns, {each: each for each in columns}
        gold = next((each for each in columns if fold(each) in _LIKE_GOLD), "")
        lengths = {name: sum(len(row[n]) for row in read.rows) for n, name in enumerate(read.columns)}
        likely = sorted(columns, key=lambda each: (each == gold, fold(each) not in _LIKE_PROMPT, -lengths[each]))
        self.text.offer(names, likely[:1])
        self.options.offer(names)
        self.outputs.offer(names)
        self.gold.offer(["", *columns], gold)
        self.output_column.offer(["", *columns])

    def show_fields(self, *, judging: bool, in_files: bool) -> None:
        """Shows only the fields that apply."""
        self.kind.offer(_FOR_OUTPUTS if judging else _FOR_TABLES)
        self.gold.display = not judging
        self.query_one("#columns").display = self.text.display = not in_files
        self.outputs.display, self.output_column.display = judging and not in_files, in_files
        self.options.display = not judging and self.kind.value in ("", "choice")
        self.scale.display = self.kind.value == "rating"
        self.labels.display = self.kind.value not in ("span", "text", "number", "preference") and not self.options.value
        self.criteria.display = judging
        self.side_by_side.display = judging and self.scale.display
        self.unlabelled.display = bool(self.gold.value)
        self.options_as.display = bool(self.gold.value and self.options.value)
        self.empty.display = judging or (bool(self.gold.value) and self.kind.value in ("multi-label", "entities"))

    def added_to(self, asked: Request) -> Request | None:
        """None until the columns are chosen."""
        if self.output_column.display:
            asked = replace(asked, data=[], outputs=list(map(str, asked.data)), output_column=self.output_column.value)
        elif not self.text.value or (self.outputs.display and not self.outputs.value):
            return None
        else:
            asked = replace(asked, outputs=self.outputs.value)
        return replace(
            asked,
            text=self.text.value,
            options=",".join(self.options.value),
            options_as=cast("Way | None", self.options_as.value or None),
            gold=self.gold.value or None,
            unlabelled=self.unlabelled.value,
            kind=self.kind.value or None,
            scale=self.scale.value or None,
            labels=self.labels.value,
            empty=cast("Literal['skip', 'none'] | None", self.empty.value or None),
            criteria=self.criteria.value,
            side_by_side=self.side_by_side.value,
            question=self.question.value,
            guidelines=path_of(self.guidelines.value) if self.guidelines.value else None,
        )

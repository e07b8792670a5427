"""The better of two systems' outputs, or a tie."""

from collections.abc import Mapping, Sequence

from annotator.core.errors import UserError
from annotator.core.languages import Wording
from annotator.core.lazy import lazy_module
from annotator.core.records import Item
from annotator.core.spec import Field, Label, Task
from annotator.core.text import cell_text, shortened
from annotator.kinds.answer_type import AnswerType
from annotator.kinds.inputs import PickOne
from annotator.kinds.kind import Kind
from annotator.kinds.labels import Labels
from annotator.scoring import bradley_terry
from annotator.scoring.distances import Nominal
from annotator.scoring.judgements import Ranker
from annotator.scoring.metrics import MeanMetric
from annotator.scoring.reducers import Vote

reply_preferences = lazy_module("annotator.replies.preferences")
METRICS = ("accuracy",)
_SHARE_OF_THE_FIRST = {"left": 1.0, "right": 0.0, "tie": 0.5}
_RANKED: Wording = {
    "en": "We fitted Bradley-Terry strengths to all votes, with a tie as half a win each, and a system's score is the "
    "win rate that they imply against the others.",
    "zh-Hans": "我们用全部投票拟合 Bradley-Terry 强度，平局各计半胜；系统的得分是由此推出的对其他系统的胜率。",
}


def _side(value: str, number: int, letter: str, *others: str) -> Label:
    name: Wording = {
        "en": f"Output {number} is better",
        "zh-Hans": f"输出 {number} 更好",
        "zh-Hant": f"輸出 {number} 較好",
    }
    aliases = [str(number), letter, f"output {number}", f"output_{number}", f"输出{number}", f"输出 {number}", *others]
    aliases += [f"{word}_{letter}" for word in ("model", "system", "response")]
    return Label(value, name, aliases=aliases)


_LABELS = [
    _side("left", 1, "a", "first", "左", "左边", "a>b"),
    _side("right", 2, "b", "second", "右", "右边", "b>a"),
    Label(
        "tie",
        {"en": "About the same", "zh-Hans": "差不多", "zh-Hant": "差不多"},
        aliases=[
            "3",
            "draw",
            "equal",
            "same",
            "a=b",
            "tie (bothbad)",
            "both_bad",
            "平",
            "平局",
            "持平",
            "一样",
            "打和",
        ],
    ),
]


def make(task: Task, metric: str) -> Kind:
    return Kind(
        answer=Preference(task),
        metrics=[MeanMetric("accuracy", lambda answer, gold: answer in gold, right_or_wrong=True)],
        reducer=Vote(),
        distance=Nominal(),
        ranker=Ranker(2, _SHARE_OF_THE_FIRST.__getitem__, bradley_terry.fit, "win rate", _RANKED),
        hub_task="text-classification",
    )


class Preference(AnswerType[str]):
    shape = str
    prompt = "prompt_preference"
    _labels = Labels(Task("preference", [Field("")], labels=_LABELS))

    def input(self, options: Sequence[str]) -> PickOne:
        return PickOne(_LABELS, question="choose_better")

    def choices(self, options: Sequence[str]) -> list[Label]:
        return _LABELS

    def label(self, value: str, options: Sequence[str]) -> Label:
        return self._labels.label(value)

    def parse(self, cell: object, options: Sequence[str]) -> str:
        if values := self._labels.spelled(cell):
            return next(iter(values))
        raise UserError(f"'{shortened(cell_text(cell))}' is not a preference.", "Write left, right or tie.")

    def read_prediction(self, text: str, options: Sequence[str]) -> str:
        return self.parse(text, options)

    def answers_in_reply(self, reply: str, item: Item, codes: Mapping[str, str]) -> set[str | None]:
        return set(self._labels.spelled(reply) or reply_preferences.given_in(reply))

    def cell(self, value: str) -> str:
        return value

    def turned(self, value: str, turn: int) -> str:
        return {"left": "right", "right": "left"}.get(value, value) if turn % 2 else value

    def between(self, first: str, second: str) -> str:
        return first if first == second else "tie"

    def check_settings(self) -> None:
        super().check_settings()
        if not self.task.data.outputs:
            raise UserError("a preference is between systems' outputs.", "Name them with --outputs.")

"""A point on a scale. Points may have names."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, partial

from msgspec import structs

from annotator.chinese.search_keys import ONE_KEY
from annotator.core.errors import UserError
from annotator.core.languages import LANGUAGES, Wording
from annotator.core.lazy import lazy_module
from annotator.core.records import Item
from annotator.core.spec import Label, Scale, Task
from annotator.core.text import cell_text, json_list, shortened
from annotator.kinds.answer_type import reply_texts, trimmed
from annotator.kinds.inputs import PickOne, Reading, TypeText
from annotator.kinds.kind import Kind, headline_first
from annotator.kinds.labels import Labelled
from annotator.kinds.number import PERCENT, exact_value
from annotator.scoring import correlation, rater_effects
from annotator.scoring.agreement import alpha_by
from annotator.scoring.distances import Interval, Ordinal
from annotator.scoring.judgements import Ranker
from annotator.scoring.metrics import MeanMetric, WholeMetric
from annotator.scoring.reducers import Mean

reply_ratings = lazy_module("annotator.replies.ratings")
METRICS = ("pearson", "spearman", "closeness")
_DECIMALS = 9
_PLAIN = re.compile(r"-?\d{1,12}(?:\.\d+)?", re.A)
_TYPED_POINT = re.compile(r"(?<=\d)。(?=\d)")  # what an input method makes of the key
_OUT_OF = re.compile(r"(.+?)\s*(?:/|／|out of)\s*([\d.]+)")
_UNIT = re.compile(r"\s*(?:分|[颗顆粒]?星|points?|stars?)[.。]?$")
_RANKED: Wording = {
    "en": "A system's score is its mean rating, adjusted by least squares for how harsh or lenient each rater was.",
    "zh-Hans": "系统的得分是其平均评分，并用最小二乘法校正了各评分者的宽严差异。",
}


def make(task: Task, metric: str) -> Kind:
    answer = Rating(task)
    span = answer.scale.high - answer.scale.low or 1

    def closeness(given: float, gold: tuple[float, ...]) -> float:
        return max(1 - abs(given - gold[0]) / span, 0)

    return Kind(
        answer=answer,
        metrics=headline_first(
            metric,
            WholeMetric("pearson", partial(correlation.pearson, answer.scale), worst=-1),
            WholeMetric("spearman", partial(correlation.spearman, answer.scale), worst=-1),
            WholeMetric("mean_error", partial(correlation.mean_error, answer.scale), scale=1),
            MeanMetric(
                "closeness", closeness, right_or_wrong=False, close_enough=1 - max(answer.scale.step / span / 2, 0.1)
            ),
        ),
        reducer=Mean(),
        distance=Interval(),
        other_agreement={"alpha_ordinal": alpha_by(Ordinal())},
        ranker=Ranker(
            1, float, partial(rater_effects.fit_on_scale, answer.scale.low, answer.scale.high), "mean rating", _RANKED
        ),
        misfit=lambda first, second: (first - second) ** 2,
        hub_task="text-classification",
    )


def _number(text: str) -> float | None:
    text = _TYPED_POINT.sub(".", text)
    if _PLAIN.fullmatch(text):
        return round(float(text), _DECIMALS) + 0.0
    with suppress(ValueError):
        return None if set("/／") & set(text) else round(float(exact_value(_UNIT.sub("", text))), _DECIMALS)
    return None


def _text(value: float) -> str:
    return f"{value:z.{_DECIMALS}f}".rstrip("0").rstrip(".")


class Rating(Labelled[float]):
    """Labels name points. Those whose values are not numbers are the points from the scale's start, or from 1."""

    shape = float
    prompt = "prompt_rating"

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        numbers = [each for label in task.labels if (each := _number(label.value)) is not None]
        if len(numbers) < len(task.labels):
            low, step = (task.scale.low, task.scale.step) if task.scale else (1, 1)
            numbers = [round(low + index * step, _DECIMALS) + 0.0 for index in range(len(task.labels))]
        self._named = dict(sorted(zip(numbers, task.labels, strict=True), key=lambda each: each[0]))
        self._point_of = {label.value: point for point, label in self._named.items()}
        self.scale = task.scale or Scale(min(numbers, default=0), max(numbers, default=0))
        self._points = self._few_points() if task.scale else list(self._named)
        self.prompt_values = {"low": _text(self.scale.low), "high": _text(self.scale.high)}

    def _few_points(self) -> list[float]:
        """Every point, unless there are too many to pick from."""
        low, high, step = structs.astuple(self.scale)
        count = round((high - low) / step) + 1 if step > 0 and math.isfinite(high - low) else 0
        return [round(low + index * step, _DECIMALS) + 0.0 for index in range(count if count <= ONE_KEY + 1 else 0)]

    def input(self, options: Sequence[str]) -> PickOne | TypeText:
        """A digit must never stand for another number than its own."""
        points = self._points
        digits = [str(round(point) % 10) for point in points if point.is_integer() and 0 <= point <= 10]
        if points and len(set(digits)) == len(points):
            names = [self._name(point) for point in points]
            return PickOne(names, digits=digits, question="choose_rating")
        if 0 < len(points) <= ONE_KEY and all(self._name(each).shown() != _text(each) for each in points):
            return PickOne(list(map(self._name, points)), question="choose_rating")
        low, high, step = structs.astuple(self.scale)
        examples = f"{_text(low)}, {_text(low + step)} … {_text(high)}"
        named = [self.label(point, ()) for point in self._named]
        return TypeText(short=True, examples=examples, points=named, question="type_rating")

    def _name(self, point: float) -> Label:
        own = self._named.get(point, Label(_text(point)))
        return Label(_text(point), own.name or own.value, own.hint)

    def label(self, value: float, options: Sequence[str]) -> Label:
        own = self._name(value)
        if own.shown() == own.value:
            return Label(own.value, _text(round(value, 2)) if self._is_off(value) else "", own.hint)
        return Label(own.value, {each: f"{own.value} {own.shown(each)}" for each in LANGUAGES}, own.hint)

    def choices(self, options: Sequence[str]) -> list[Label]:
        return [self.label(point, ()) for point in self._points]

    def cell(self, value: float) -> str:
        return _text(value)

    def exported(self, value: float) -> float:
        return value

    def between(self, first: float, second: float) -> float:
        return round((first + second) / 2, _DECIMALS)

    def labels_in(self, value: float) -> list[str]:
        return [self._named[value].value] if value in self._named else []

    def _read(self, cell: object) -> float:
        """Any number between the scale's ends, as a gold that is a mean may be."""
        text = trimmed(cell).removesuffix("。")
        head, _, name = text.partition(" ")
        if len(named := self.labels.spelled(text) if self._named else ()) == 1:
            return self._point_of[next(iter(named))]
        if name and _number(head) in map(self._point_of.get, self.labels.spelled(name.strip("()（） "))):
            text = head
        if (out_of := _OUT_OF.fullmatch(text)) and _number(out_of[2]) == self.scale.high:
            text = out_of[1]
        if (value := _number(text)) is None:
            raise UserError(
                f"'{shortened(text)}' is not a rating.", "Give one number. Name points in order with --labels."
            )
        if self.scale.high == 1 and PERCENT.search(text):
            value = round(value / 100, _DECIMALS)
        if not self.scale.low <= value <= self.scale.high:
            raise self._off_the_scale(text)
        return value

    def _is_off(self, value: float) -> bool:
        if not self.task.scale:
            return value not in self._named
        steps = (value - self.scale.low) / self.scale.step if self.scale.step else 0
        return abs(steps - round(steps)) > 1e-6

    def _off_the_scale(self, text: str) -> UserError:
        low, high, step = map(_text, structs.astuple(self.scale))
        scale = f"from {low} to {high}{f' in steps of {step}' if self.scale.step else ''}"
        return UserError(f"'{shortened(text)}' is not on the scale {scale}.", "Fix or empty it, or change the scale.")

    def parse(self, cell: object, options: Sequence[str]) -> float:
        if self._is_off(value := self._read(cell)):
            raise self._off_the_scale(cell_text(cell))
        return value

    def readings(self, typed: str, *, finished: bool) -> list[Reading]:
        [reading] = super().readings(typed, finished=finished)
        return [structs.replace(reading, fault="off_the_scale") if reading.fault else reading]

    def read_gold(self, raw: object, options: Sequence[str]) -> tuple[float, ...]:
        listed = json_list(raw)
        cells = listed if isinstance(listed, list) else [listed]
        cells = [each for each in map(cell_text, cells) if each and each not in self.task.data.no_gold]
        if len(cells) > 1:
            raise UserError(
                "the gold is a list of ratings.", "Name a column with one for each item, such as their mean."
            )
        return tuple(map(self._read, cells))

    def read_prediction(self, text: str, options: Sequence[str]) -> float | None:
        """A model's need not be on a step."""
        with suppress(UserError):
            return self._read(text)
        return None

    def prediction_for(self, text: str, item: Item) -> float | None:
        """A regression may overshoot the scale's ends."""
        on_the_scale = self.read_prediction(text, ())
        return _number(text) if on_the_scale is None and not PERCENT.search(text) else on_the_scale

    def answers_in_reply(self, reply: str, item: Item, codes: Mapping[str, str]) -> set[float | None]:
        value_of = cache(partial(self.read_prediction, options=()))
        if (whole := value_of(reply)) is not None:
            return {whole}
        said = {value_of(each) for each in reply_texts.announced_lists(reply)}
        return said if said and None not in said else set(reply_ratings.given_in(self._bare(reply), value_of))

    def _bare(self, reply: str) -> str:
        """Without the words that only repeat the scale."""
        low, high = (re.escape(_text(each)) + r"(?:\.0+)?" for each in (self.scale.low, self.scale.high))
        whole = rf"(?<![\d.]){low} ?分? ?(?:[-–~到至]|to) ?{high}(?!\d)"
        return re.sub(rf"{whole}|(?:满分|滿分|out of|[/／]) ?{high}(?!\.?\d)", " ", reply)

    def check_settings(self) -> None:
        low, high, step = structs.astuple(self.scale)
        if self.task.data.options or not (self.task.scale or self.task.labels):
            raise UserError(
                "a rating needs a scale, and takes no options.", "Pass --scale LOW:HIGH[:STEP] or --labels."
            )
        if not step:
            raise UserError(
                f"the scale from {_text(low)} to {_text(high)} needs a step.",
                "Pass --scale LOW:HIGH:STEP, as in 0:5:0.1.",
            )
        if not (math.isfinite(high - low) and low < high and step > 0) or self._is_off(high):
            raise UserError("the scale must rise from its low end to its high end in whole steps.", "Fix it.")
        outside = [each for each in self._named if self._is_off(each) or not low <= each <= high]
        is_by_order = any(_number(label.value) is None for label in self.task.labels)
        if outside or len(self._named) < len(self.task.labels) or (is_by_order and high not in self._named):
            raise UserError("the labels do not fit the scale.", "Name every point in order, or give each its number.")

    def implied_task(self, cells: Mapping[str, int]) -> Task:
        if self.task.scale or not cells:
            return self.task
        numbers = {cell: _number(cell) for cell in cells}
        if other := next((cell for cell, value in numbers.items() if value is None), None):
            raise UserError(
                f"'{shortened(other)}' is not a rating.", "Fix it, or name the points in order with --labels."
            )
        values = [value for value in numbers.values() if value is not None]
        if min(values) == -1 and all(each >= 1 for each in values if each != -1) and max(values) > 2:
            raise UserError(
                "-1 may be a mark for no rating.", "Empty those cells, or pass a --scale that starts at -1."
            )
        step = 1 if all(map(float.is_integer, values)) else 0
        return structs.replace(self.task, scale=Scale(min(values), max(values), step))

    def account(self, cells: Mapping[str, int]) -> list[str]:
        return [f"The scale runs from {_text(self.scale.low)} to {_text(self.scale.high)}; --scale sets it."]

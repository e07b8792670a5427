"""The report's plots."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from rich.cells import cell_len

from annotator.core.records import Round
from annotator.core.text import printable, shortened
from annotator.exports.sections import panel_name
from annotator.results.record import Result, TaskResult

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072B2", "#56B4E9", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#000000")
_MARKERS = "oDs^vP*X"
_CHINESE_FONTS = (
    "Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC", "PingFang SC", "Hiragino Sans GB", "Heiti TC",
    "Microsoft YaHei", "Microsoft JhengHei", "SimHei", "WenQuanYi Zen Hei", "Arial Unicode MS", "Droid Sans Fallback",
)  # fmt: skip
_WIDTH = 7.5


class Plot(NamedTuple):
    """`task` is empty for a plot of the whole study."""

    name: str
    caption: str
    task: str
    height: float
    draw: Callable[[Axes], None]


def chinese_fonts() -> list[str]:
    installed = {font.name for font in fontManager.ttflist}
    return [name for name in _CHINESE_FONTS if name in installed][:1]


@contextmanager
def _style() -> Iterator[None]:
    settings = {
        "font.family": ["DejaVu Sans", *chinese_fonts(), "sans-serif"],
        "font.size": 9,
        "text.parse_math": False,  # labels are users' text
        "svg.fonttype": "none",  # so the reader's own fonts draw the Chinese
        "svg.hashsalt": "annotate",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")
        yield


def render(plot: Plot, form: str) -> bytes:
    """As "svg" or "pdf"."""
    out = io.BytesIO()
    with _style():
        figure = Figure(figsize=(_WIDTH, plot.height))
        # Fixed margins in inches: laying out automatically would draw everything twice.
        figure.subplots_adjust(left=0.17, right=0.76, top=1 - 0.1 / plot.height, bottom=0.5 / plot.height)
        axes = figure.subplots()
        plot.draw(axes)
        if series := sorted(zip(*axes.get_legend_handles_labels(), strict=True), key=lambda each: "\n" in each[1]):
            axes.legend(*zip(*series, strict=True), loc="upper left", bbox_to_anchor=(1, 1))
        figure.savefig(out, format=form, metadata={"Date" if form == "svg" else "CreationDate": None})
    return out.getvalue()


def _name(text: str, most: int = 22) -> str:
    """With a leading space, since a legend hides names that start with an underscore."""
    return " " + shortened(printable(text), most)


def _rows(axes: Axes, names: list[str]) -> None:
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(axis="x", color="#dddddd")
    axes.set_axisbelow(True)
    widest = max(map(cell_len, names))
    axes.figure.subplots_adjust(left=min(max(0.17, 0.03 + widest * 0.0105), 0.6))


def plots(result: Result, rounds: list[Round]) -> list[Plot]:
    scored = [task for task in result.tasks if task.score is not None]
    sized = [task for task in scored if task.detail and len(task.detail.by_panel_size) > 1]
    timed = [task for task in result.tasks if task.detail and task.detail.seconds]
    found = []
    if scored:
        height = 1 + len(scored) * 0.13 * (3 + len(result.models))
        found.append(
            Plot(
                "scores", "Scores with 95% intervals.", "", max(height, 1.8), lambda axes: _scores(axes, result, scored)
            )
        )
    if sized:
        caption = "The panel's expected score by panel size. If a curve still rises, another annotator may help."
        found.append(Plot("panel-size", caption, "", max(3, len(sized) * 0.22), lambda axes: _panel_size(axes, sized)))
    if timed:
        caption = "Time per answer: the median, the middle half, and the 5th to 95th percentiles."
        found.append(Plot("time", caption, "", 0.9 + 0.3 * len(timed), lambda axes: _time(axes, timed)))
    if any(score.models for each in rounds for score in each.scores):
        caption = "The panel's score minus each model's, by round. Each round has its own items."
        found.append(Plot("rounds", caption, "", 3, lambda axes: _rounds(axes, rounds)))
    return found + [plot for task in scored for plot in _confusions(task)]


def _scores(axes: Axes, result: Result, tasks: list[TaskResult]) -> None:
    series = {
        f"{panel_name(result)}": [(task.score, task.ci) for task in tasks],
        "Mean individual": [(task.mean_individual, task.mean_individual_ci) for task in tasks],
    }
    for row in result.models:
        own = (next((model for model in task.models if model.name == row.name), None) for task in tasks)
        series[f"{row.name} "] = [(model.score, model.ci) if model else (None, None) for model in own]
    for number, (name, values) in enumerate(series.items()):
        shift = (number - (len(series) - 1) / 2) * 0.7 / len(series)
        known = [(row + shift, score, ci) for row, (score, ci) in enumerate(values) if score is not None and ci]
        axes.errorbar(
            [score for _, score, _ in known],
            [row for row, _, _ in known],
            xerr=[[max(score - ci[0], 0) for _, score, ci in known], [max(ci[1] - score, 0) for _, score, ci in known]],
            fmt=_MARKERS[number % len(_MARKERS)],
            color=_COLOURS[number % len(_COLOURS)],
            markersize=4,
            label=_name(name),
            clip_on=False,
        )
    if published := [(task.published_human, row) for row, task in enumerate(tasks) if task.published_human is not None]:
        axes.plot(
            *zip(*published, strict=True), "|", color="#555555", markersize=14, label=" Published human,\n other items"
        )
    _rows(axes, [_name(task.task) for task in tasks])
    axes.set_xlim(right=100)
    axes.set_xlabel("Score")


def _line(axes: Axes, number: int, name: str, values: dict[int, float]) -> None:
    colour, marker = _COLOURS[number % len(_COLOURS)], _MARKERS[number % len(_MARKERS)]
    axes.plot(list(values), list(values.values()), color=colour, marker=marker, markersize=4, label=_name(name))


def _panel_size(axes: Axes, tasks: list[TaskResult]) -> None:
    curves = {task.task: task.detail.by_panel_size for task in tasks if task.detail}
    for number, (name, scores) in enumerate(curves.items()):
        _line(axes, number, name, dict(enumerate(scores, 1)))
    axes.set_xticks(range(1, max(map(len, curves.values())) + 1))
    axes.set(xlabel="Annotators", ylabel="Score")


def _time(axes: Axes, tasks: list[TaskResult]) -> None:
    parts = ("whislo", "q1", "med", "q3", "whishi")
    boxes = [dict(zip(parts, task.detail.seconds or [], strict=True)) for task in tasks if task.detail]
    axes.bxp(
        boxes,
        range(len(boxes)),
        orientation="horizontal",
        widths=0.5,
        showfliers=False,
        medianprops={"color": _COLOURS[0]},
    )
    _rows(axes, [_name(task.task) for task in tasks])
    axes.set_xlim(left=0)
    axes.set_xlabel("Seconds")


def _rounds(axes: Axes, rounds: list[Round]) -> None:
    gaps: dict[str, dict[int, float]] = {}
    for number, each in enumerate(rounds, 1):
        for score in each.scores:
            for model, own in score.models.items():
                if score.human is not None:
                    gaps.setdefault(f"{score.task}: {model}", {})[number] = score.human - own
    for number, (name, values) in enumerate(gaps.items()):
        _line(axes, number, name, values)
    axes.axhline(0, color="#999999", linewidth=0.8)
    axes.set_xticks(range(1, len(rounds) + 1))
    axes.set(xlabel="Round", ylabel="Gap in points")


def _confusions(task: TaskResult) -> list[Plot]:
    confusions = task.detail.confusions if task.detail else []

    def draw(axes: Axes) -> None:
        axes.barh(range(len(confusions)), [each.count for each in confusions], color=_COLOURS[0], height=0.6)
        _rows(
            axes,
            [
                f"{each.aspect + ':' if each.aspect != 'label' else ''}{_name(each.gold, 12)} →{_name(each.answer, 12)}"
                for each in confusions
            ],
        )
        axes.figure.subplots_adjust(right=0.96)
        axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
        axes.set_xlabel("Answers")

    caption = "The commonest confusions: gold → answer."
    return (
        [Plot(f"confusions-{task.task}", caption, task.task, 0.8 + 0.22 * len(confusions), draw)] if confusions else []
    )

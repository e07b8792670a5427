"""A plot as an SVG or PDF file, for a paper."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from annotator.core.text import printable
from annotator.exports.report.charts import Plot

# Okabe and Ito's colours, which colour-blind readers can tell apart, each with a shape of its own.
_STYLES = {"people": ("#0072B2", "o"), "model": ("#D55E00", "s"), "published": ("#555555", "D")}
_CHINESE_FONTS = (
    "Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC", "PingFang SC", "Hiragino Sans GB", "Heiti TC",
    "Microsoft YaHei", "Microsoft JhengHei", "SimHei", "WenQuanYi Zen Hei", "Arial Unicode MS", "Droid Sans Fallback",
)  # fmt: skip
_AXIS_INCHES, _ROW_INCHES = 4, 0.26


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
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")
        yield


def render(plot: Plot, form: str) -> bytes:
    """As "svg" or "pdf". The image grows to hold its labels."""
    out = io.BytesIO()
    with _style():
        figure = Figure(figsize=(_AXIS_INCHES, _ROW_INCHES * len(plot.marks)))
        _draw(figure.add_axes((0, 0, 1, 1)), plot)
        dates = {"Date" if form == "svg" else "CreationDate": None}
        figure.savefig(out, format=form, bbox_inches="tight", metadata=dates)
    return out.getvalue()


def _draw(axes: Axes, plot: Plot) -> None:
    for row, mark in enumerate(plot.marks):
        colour, shape = _STYLES[mark.role]
        for stretch, width in ((mark.outer, 0.8), (mark.inner, 2.5)):
            if stretch:
                axes.plot(stretch, [row, row], color=colour, linewidth=width, solid_capstyle="butt")
        axes.plot([mark.value], [row], shape, color=colour, markersize=6, clip_on=False)
        axes.text(1.03, row, mark.text, transform=axes.get_yaxis_transform(), verticalalignment="center")
    axes.set_yticks(range(len(plot.marks)), [" ".join(printable(mark.label).split()) for mark in plot.marks])
    axes.set(xticks=plot.ticks, xlim=(plot.ticks[0], plot.ticks[-1]), ylim=(len(plot.marks) - 0.5, -0.5))
    axes.set(xlabel=plot.axis, axisbelow=True)
    axes.grid(axis="x", color="#dddddd")

"""Makes the README's three pictures, on made-up data: python -m tests.support.screenshot docs

Needs Chromium, and the fonts DejaVu Sans Mono and Noto Sans CJK.
"""

import io
import random
import sys
import tempfile
from contextlib import chdir
from functools import cache
from pathlib import Path

from matplotlib.font_manager import FontProperties, findfont
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len

from annotator.demo import YOU, Demo, make_demo
from tests.support.project import Project, reviews, right, write_csv, wrong
from tests.support.serving import Server, chromium, invite
from tests.support.tabs import PHONE, Tab
from tests.support.terminal import DOWN, ENTER, Terminal

_SIZE, _WIDTH, _HEIGHT = 17, 10, 22
_PANEL = ("simulated-1", "simulated-2", "simulated-3")
_MODELS = {"simulated-large": 0.84, "simulated-small": 0.62}


@cache
def _font(wide, bold):
    family = FontProperties(
        family="Noto Sans CJK JP" if wide else "DejaVu Sans Mono", weight="bold" if bold else "normal"
    )
    # The third face of Noto's collection has the Simplified Chinese forms.
    return ImageFont.truetype(str(findfont(family, fallback_to_default=False)), _SIZE + 2 * wide, index=2 * wide)


def _colour(name, default):
    return default if name == "default" else f"#{name}" if len(name) == 6 and name != "yellow" else name


def picture(terminal):
    image = Image.new("RGB", (terminal.screen.columns * _WIDTH, terminal.screen.lines * _HEIGHT), "#121212")
    pen = ImageDraw.Draw(image)
    for row in range(terminal.screen.lines):
        for column, cell in enumerate(terminal.cells(row)):
            if not cell.data:
                continue
            ink, paper = _colour(cell.fg, "#e0e0e0"), _colour(cell.bg, "#121212")
            ink, paper = (paper, ink) if cell.reverse else (ink, paper)
            wide = cell_len(cell.data) == 2
            left, top, right = column * _WIDTH, row * _HEIGHT, (column + 1 + wide) * _WIDTH
            pen.rectangle((left, top, right, top + _HEIGHT), paper)
            pen.text((left, top + _SIZE), cell.data, ink, _font(wide, cell.bold), anchor="ls")
            if cell.underscore:
                pen.line((left, top + _HEIGHT - 2, right, top + _HEIGHT - 2), ink)
    return image


def annotators_app():
    with Terminal("demo", "--study", "demo.db", size=(84, 17)) as app:
        app.wait_for("Demo")
        app.press(DOWN + ENTER, then="Guidelines")
        app.press(ENTER, then="1/3")
        app.pump(0.3)
        return picture(app)


def console_results():
    project, luck = Project(), random.Random(0)

    def guess(item, accuracy):
        return right(item) if luck.random() < accuracy else wrong(item, luck.choice((1, 2)))

    project.init(rows=reviews(130), training=30, validation=100, panel=_PANEL)
    project.give(lambda item, *_: guess(item, 0.85), panel=_PANEL)
    for name, accuracy in _MODELS.items():
        rows = [{"item": item["item"], "prediction": guess(item, accuracy)} for item in project.items()]
        project.run("compare", write_csv(f"{name}.csv", rows))
    with Terminal("console", size=(84, 22)) as console:
        console.wait_for("simulated-1")
        console.press("2", then="simulated-small")
        console.pump(0.5)
        return picture(console)


def phone_page():
    make_demo(Path("study.db"), Demo.KINDS, with_you=True)
    with Server() as server, chromium() as browser:
        phone = PHONE | {"viewport": {"width": 360, "height": 600}, "device_scale_factor": 2, "locale": "zh-CN"}
        tab = Tab(browser, f"{server.url}/#{invite(Project(), YOU)}", **phone)
        tab.choose("比较回答")
        tab.choose("继续", then="哪个回答更有用")
        tab.read()
        return Image.open(io.BytesIO(tab.page.screenshot())).convert("RGB")


if __name__ == "__main__":
    out = Path(sys.argv[1]).resolve()
    for name, make in (("app", annotators_app), ("console", console_results), ("phone", phone_page)):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            make().quantize(128, dither=Image.Dither.NONE).save(out / f"{name}.png", optimize=True)

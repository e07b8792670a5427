"""Makes the README's picture from the demo: python -m tests.support.screenshot docs/screenshot.png

Needs the fonts DejaVu Sans Mono and Noto Sans CJK.
"""

import sys
import tempfile
from functools import cache
from pathlib import Path

from matplotlib.font_manager import FontProperties, findfont
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len

from tests.support.terminal import DOWN, ENTER, Terminal

_SIZE, _WIDTH, _HEIGHT = 17, 10, 22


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


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        Terminal("demo", "--study", Path(folder, "demo.db"), size=(84, 17)) as app,
    ):
        app.wait_for("Demo")
        app.press(DOWN + ENTER, then="Guidelines")
        app.press(ENTER, then="1/3")
        app.press("ty1", then="Answer:")
        app.press(ENTER, then="2/3")
        app.pump(0.3)
        picture(app).save(sys.argv[1], optimize=True)

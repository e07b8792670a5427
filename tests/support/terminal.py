"""A real pseudo-terminal, for what Textual's pilot skips: the input parser, timing and signals."""

import os
import sys
import time
from contextlib import suppress

import pexpect
import pyte

ENTER, ESCAPE, TAB, BACKSPACE = "\r", "\x1b", "\t", "\x7f"
UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")
SHIFT_RIGHT, SHIFT_LEFT, PAGE_DOWN, PAGE_UP = "\x1b[1;2C", "\x1b[1;2D", "\x1b[6~", "\x1b[5~"
READING_TIME = 0.75  # just over the time after which the same key counts as a new press


def ctrl(letter):
    return chr(ord(letter) & 0x1F)


# The product with a reading time short enough for tests that are about something else.
HASTY = [
    sys.executable,
    "-c",
    "from annotator.labelling.seen import Seen\n"
    "Seen.__init__.__defaults__ = (0.02, 0.02, *Seen.__init__.__defaults__[2:])\n"
    "from annotator.cli import main\nmain()",
]


class Terminal:
    def __init__(self, *arguments, size=(80, 24), env=None, program=None, cwd=None, preexec_fn=None, answers=True):
        self.screen = pyte.Screen(*size)
        self.raw = b""
        self.reading_time = 0.1 if program is HASTY else READING_TIME
        self._stream = pyte.ByteStream(self.screen)
        if answers:  # requests for the cursor's position, as real terminals do
            self.screen.write_process_input = self._answer
        program, *first = program or [sys.executable, "-m", "annotator"]
        environment = {key: value for key, value in os.environ.items() if key not in ("COLUMNS", "LINES", "LC_ALL")}
        environment |= {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LANG": "C.UTF-8", **(env or {})}
        self.process = pexpect.spawn(
            program,
            [*first, *map(str, arguments)],
            dimensions=size[::-1],
            env=environment,
            cwd=cwd,
            preexec_fn=preexec_fn,
        )
        self.process.delaybeforesend = self.process.delayafterread = None

    def _answer(self, data):
        with suppress(OSError):
            self.send(data)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.close(force=True)

    def receive(self, timeout):
        """Bytes, not yet drawn. Empty if none came; None once the program has ended."""
        try:
            data = self.process.read_nonblocking(1 << 16, timeout)
        except pexpect.TIMEOUT:
            return b""
        except pexpect.EOF:
            return None
        self.raw += data
        return data

    def draw(self, data):
        self._stream.feed(data)

    def pump(self, seconds):
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0 and (data := self.receive(left)) is not None:
            self.draw(data)

    def cells(self, row):
        return [self.screen.buffer[row][column] for column in range(self.screen.columns)]

    @property
    def lines(self):
        return ["".join(cell.data for cell in self.cells(row)).rstrip() for row in range(self.screen.lines)]

    @property
    def text(self):
        return "\n".join(self.lines)

    def wait_for(self, wanted, timeout=30):
        """`wanted` is some text, or a test of the screen's text."""
        end = time.monotonic() + timeout
        while not (wanted(self.text) if callable(wanted) else wanted in self.text):
            data = self.receive(0.05)
            assert data is not None and time.monotonic() < end, f"{wanted!r} never showed on:\n{self.text}"
            self.draw(data)
        while data := self.receive(0.04):  # a frame comes in several pieces
            self.draw(data)

    def send(self, keys):
        self.process.send(keys.encode())

    def press(self, keys, then=None):
        """As a person would: after a look at the screen."""
        self.pump(self.reading_time)
        self.send(keys)
        if then:
            self.wait_for(then)

    def mouse(self, column, row, action="down"):
        code = {"down": 0, "drag": 32, "up": 0}[action]
        self.send(f"\x1b[<{code};{column + 1};{row + 1}{'m' if action == 'up' else 'M'}")

    def find(self, text):
        """The column and row at which some text starts."""
        self.wait_for(text)
        for row in range(self.screen.lines):
            cells = self.cells(row)
            for column, cell in enumerate(cells):
                if cell.data and "".join(each.data for each in cells[column:]).startswith(text):
                    return column, row
        raise AssertionError(f"{text!r} is not on:\n{self.text}")

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.process.setwinsize(rows, columns)

    def finish(self, timeout=30):
        """The exit status."""
        end = time.monotonic() + timeout
        while (data := self.receive(0.05)) is not None:
            assert time.monotonic() < end, f"still running:\n{self.text}"
            self.draw(data)
        self.process.close()
        return self.process.exitstatus

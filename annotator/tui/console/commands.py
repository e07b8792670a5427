"""The console changes a study only by running the commands, each in a process of its own."""

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from typing import NamedTuple


class Ran(NamedTuple):
    """`command` is as it would be typed."""

    command: str
    worked: bool
    out: str
    err: str


def as_typed(arguments: Sequence[str]) -> str:
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join(["annotate", *arguments])


def run_command(arguments: Sequence[str], width: int = 80) -> Ran:
    """It waits for the command, so call it from a worker."""
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", "annotator", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"COLUMNS": str(width)},
        )
    except (OSError, ValueError) as error:  # such as an argument that is too long
        return Ran(as_typed(arguments), worked=False, out="", err=str(error))
    return Ran(as_typed(arguments), worked=done.returncode == 0, out=done.stdout, err=done.stderr)

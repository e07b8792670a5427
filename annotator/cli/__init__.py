"""The command line: it parses, calls and prints. Each command is a module here, loaded only when it runs."""

import gc
import io
import keyword
import os
import sys
from collections.abc import Collection
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from annotator.cli.output import tell
from annotator.cli.parsing import Command
from annotator.core.errors import UserError

STAGES = {
    "Start here": {
        "demo": "Try a short study, with simulated colleagues.",
        "console": "Make, watch and score a study on one screen.",
        "label": "Open the annotator's app.",
    },
    "Set up": {
        "tasks": "List protocols and their tasks.",
        "fetch": "Download a benchmark's data and verify it.",
        "check": "Check a protocol against its data, and show its items.",
        "init": "Make a study, from a protocol or from your own table.",
    },
    "Reach the panel": {
        "serve": "Serve the app over SSH and to browsers.",
        "invite": "Print each annotator's link. Naming someone replaces theirs.",
        "pack": "Write one annotator's packet or workbook, with no validation gold.",
        "merge": "Merge what comes back, or a newer packet into your own.",
        "import": "Add validation answers that were collected elsewhere.",
    },
    "Run the study": {
        "status": "Show who is where, and who the group is waiting for.",
        "advance": "Open validation without waiting for the whole panel.",
        "panel": "See or change the panel, or reopen a hand-in.",
        "amend": "Change the guidelines, or add items or a task.",
        "backup": "Make a consistent copy, even while people work.",
        "restore": "Go back to a backup, and keep the file that it replaces.",
    },
    "Score and publish": {
        "aggregate": "Give the human baseline of a study, or of plain tables.",
        "review": "Rule on ties, flags, and golds that the panel disputes.",
        "compare": "Score models on the same items, and test them against the panel.",
        "unclear": "List models' unclear replies, and rule on what they mean.",
        "describe": "Record what only you know, for the report's checklist.",
        "export": "Write the leaderboard, the report, or the study's data.",
    },
}
COMMANDS = {name: summary for commands in STAGES.values() for name, summary in commands.items()}


class _ByStage(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for stage, commands in STAGES.items():
            with formatter.section(stage):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in commands.items()])


def make_app(loading: Collection[str]) -> typer.Typer:
    """The commands that are not loaded are only listed."""
    app = typer.Typer(
        help="Measure how well people do on Chinese and Cantonese language benchmarks. Start with `annotate demo`.",
        cls=_ByStage,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, summary in COMMANDS.items():
        module = f"{name}_" if keyword.iskeyword(name) else name
        command = import_module(f"{__name__}.{module}").command if name in loading else lambda: None
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, help=summary)
        else:
            app.command(name, help=summary, cls=Command)(command)
    return app


def run(arguments: list[str]) -> int:
    """The exit status."""
    try:
        app = make_app([next((each for each in arguments if each in COMMANDS), "")])
        return int(app(arguments or ["--help"], prog_name="annotate", standalone_mode=False) or 0)
    except UserError as error:
        tell(f"Error: {error}")
    except typer.TyperException as error:
        command = f"{arguments[0]} " if arguments[0] in COMMANDS else ""
        problem = " ".join(error.format_message().split()).replace("Value error, ", "")  # pydantic's words
        tell(f"Error: {problem}\nSee `annotate {command}--help`.")
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        tell(f"Error: {place}{error.strerror or error}.\nCheck the path, its permissions and the free space.")
    except UnicodeEncodeError:
        tell("Error: an argument is not valid text here.\nSet the terminal and its locale to UTF-8.")
    except MemoryError:
        tell("Error: there is not enough memory.\nClose other programs, or use a smaller file.")
    except (KeyboardInterrupt, typer.Abort):
        return 130
    return 1


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # Windows would pick a code page for a pipe
    # Imports and rows make many objects and few cycles; the default threshold would rescan them over and over.
    gc.set_threshold(50_000, 20, 100)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting NumPy's threads takes longer than our sums do
    status = run(sys.argv[1:])
    gc.freeze()  # nothing needs collecting on the way out
    sys.exit(status)

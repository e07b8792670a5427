"""The command line: it parses, calls and prints. Each command imports what it needs, so that all start quickly."""

import gc
import io
import os
import sys

import typer

from annotator.cli import exporting, labelling, making, panel, running, scoring, sharing
from annotator.cli.common import tell
from annotator.errors import UserError

app = typer.Typer(
    help="Measure how well people do on Chinese and Cantonese language benchmarks. Start with `annotate demo`.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    labelling.demo, making.tasks, making.fetch, making.init, making.check, labelling.label,
    running.status, running.advance, running.import_, running.review, running.describe, running.backup,
    scoring.aggregate, scoring.compare, exporting.export, sharing.pack, sharing.merge, sharing.serve, sharing.invite,
):  # fmt: skip
    app.command(command.__name__.rstrip("_"))(command)
app.add_typer(panel.panel, name="panel")


def run(arguments: list[str]) -> int:
    """The exit status."""
    try:
        return int(app(arguments or ["--help"], prog_name="annotate", standalone_mode=False) or 0)
    except UserError as error:
        tell(f"Error: {error}")
    except typer.TyperException as error:
        command = f"{arguments[0]} " if arguments[0] in {each.name for each in app.registered_commands} else ""
        tell(f"Error: {' '.join(error.format_message().split())}\nSee `annotate {command}--help`.")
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

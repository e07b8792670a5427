"""`annotate review`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from annotator.cli.console import open_console
from annotator.cli.options import DEFAULT_STUDY, Study
from annotator.cli.output import next_step, show_json, working
from annotator.cli.studies import open_study
from annotator.core.errors import UserError
from annotator.core.lazy import lazy_module
from annotator.core.records import Decision
from annotator.core.text import printable

# They need NumPy, and the console opens without.
reviewing, item_table = lazy_module("annotator.study.review"), lazy_module("annotator.results.item_table")


def command(
    item: Annotated[str | None, typer.Option(metavar="ID", help="Rule on this item, and open no screen.")] = None,
    settle: Annotated[str | None, typer.Option(metavar="ANSWER", help="Its answer in the data set.")] = None,
    correct: Annotated[str | None, typer.Option(metavar="ANSWER", help="What its gold should be.")] = None,
    drop: Annotated[bool, typer.Option("--drop", help="Leave it out of the data set.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take its ruling back.")] = False,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why; it is kept with the ruling.")] = "",
    as_json: Annotated[bool, typer.Option("--json", help="List the items and open no screen.")] = False,
    study: Study = DEFAULT_STUDY,
) -> None:
    rulings = sum([settle is not None, correct is not None, drop, undo])
    if item is not None or rulings or reason:
        if item is None or rulings != 1 or as_json:
            raise UserError(
                "A ruling takes --item, and one of --settle, --correct, --drop and --undo.",
                "Write, with no --json: annotate review --item ID --drop --reason TEXT",
            )
        action: Literal["settle", "correct", "drop"] = (
            "correct" if correct is not None else "drop" if drop else "settle"
        )
        _rule(study, item, None if undo else Decision(action, reason.strip(), correct if settle is None else settle))
    elif as_json:
        with open_study(study) as store, working("Looking for items to review"):
            cases = reviewing.cases(store)
        show_json([reviewing.listing(case) for case in cases])
    else:
        open_console(study, "review", instead="Run it in a terminal window, or pass --json.")


def _rule(study: Path, item: str, typed: Decision | None) -> None:
    """The value of `typed` is still text."""
    with open_study(study) as store:
        case, decision = reviewing.case_of(store, item), typed
        if typed and typed.value is not None:
            decision = Decision(typed.action, typed.reason, reviewing.read_answer(case, typed.value))
        reviewing.decide(store, case, decision)
    if decision is None:
        print(f"Took back the ruling on {case.item.id}.")
    elif decision.action == "drop":
        print(f"Dropped {case.item.id}.")
    else:
        done = "Settled" if decision.action == "settle" else "Corrected the gold of"
        print(printable(f"{done} {case.item.id}: {item_table.as_shown(case.kind, decision.value, case.item)}"))
    next_step(study, "aggregate", "export --format dataset")

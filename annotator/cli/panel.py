"""`annotate panel`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import DEFAULT_STUDY, AsJson, Study, Tasks, split_list
from annotator.cli.output import next_step, quoted, show, show_json, working
from annotator.cli.parsing import Command
from annotator.cli.studies import open_study
from annotator.cli.views.grid import grid
from annotator.core.errors import UserError
from annotator.core.text import counted, listed, printable
from annotator.results import log
from annotator.store.panel import member, members
from annotator.study import erasing, panel_changes
from annotator.study.subjects import subjects_with_nobody

command = typer.Typer(rich_markup_mode=None)
Name = Annotated[str, typer.Argument(metavar="NAME")]


@command.command("list", cls=Command)
def list_(as_json: AsJson = False, study: Study = DEFAULT_STUDY) -> None:
    """List the panel."""
    with open_study(study) as store:
        people = members(store)
    if as_json:
        show_json(people)
        return
    headers = ["Annotator", "State", "Subjects"] if any(m.subjects for m in people) else ["Annotator", "State"]
    states = (f"excluded: {m.excluded}" if m.excluded else "withdrawn" if m.withdrawn else "active" for m in people)
    rows = ([m.name, state, ", ".join(m.subjects) or "all"] for m, state in zip(people, states, strict=True))
    show([grid(headers, (row[: len(headers)] for row in rows))])
    next_step(study, "panel add NAME", "panel withdraw NAME", lead="To change it")


@command.command(cls=Command)
def add(
    name: Name,
    subjects: Annotated[str, typer.Option(metavar="A,B", help="In an exam: only these subjects or categories.")] = "",
    study: Study = DEFAULT_STUDY,
) -> None:
    """Add a latecomer, or take back someone who was withdrawn or excluded."""
    with open_study(study) as store, working("Giving them their items"):
        done = panel_changes.add(store, name, split_list(subjects))
    print(done)
    next_step(study, f"label --as {quoted(name)}")


@command.command(cls=Command)
def withdraw(
    name: Name,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="For the log.")] = "",
    study: Study = DEFAULT_STUDY,
) -> None:
    """Stop waiting for a drop-out. Their answers so far still count."""
    with open_study(study) as store, working("Sharing out their items"):
        opened, left = panel_changes.withdraw(store, name, reason), subjects_with_nobody(store)
    _report_leaving(study, f"{name} has withdrawn. Their answers so far still count.", opened, left)


@command.command(cls=Command)
def exclude(
    name: Name,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why; it is logged, and never published.")],
    study: Study = DEFAULT_STUDY,
) -> None:
    """Leave someone's answers out of the score, which is then given with and without them."""
    with open_study(study) as store, working("Sharing out their items"):
        opened, left = panel_changes.exclude(store, name, reason), subjects_with_nobody(store)
    _report_leaving(study, f"{name} is excluded. Results give the score with and without them.", opened, left)


@command.command(cls=Command)
def rename(
    old: Annotated[str, typer.Argument(metavar="OLD")],
    new: Annotated[str, typer.Argument(metavar="NEW")],
    study: Study = DEFAULT_STUDY,
) -> None:
    """Give someone another name. Their invitation, packet and workbook still work."""
    with open_study(study) as store:
        done = panel_changes.rename(store, old, new)
    print(log.in_full(done))


@command.command(cls=Command)
def reopen(name: Name, task: Tasks = None, study: Study = DEFAULT_STUDY) -> None:
    """Let someone revise what they have handed in. Their answers count meanwhile."""
    with open_study(study) as store:
        changed = panel_changes.reopen(store, name, task or ())
    print(printable(f"{name} can revise {listed(changed, 12)}, and hand in again."))
    if later := sum(changed.values()):
        print(f"Set aside after the hand-in, and counted now: {counted(later, 'answer')}.")
    next_step(study, f"pack --as {quoted(name)} --out FILE", lead="If they work in a packet, send a new one")


@command.command(cls=Command)
def erase(
    name: Name,
    yes: Annotated[bool, typer.Option("--yes", help="It cannot be undone, so say that you mean it.")] = False,
    study: Study = DEFAULT_STUDY,
) -> None:
    """Remove someone's answers, notes, background and name from the study's file, for good."""
    with open_study(study) as store, working("Erasing"):
        if not yes:
            raise UserError(
                f"Erasing {member(store, name).name} cannot be undone, and takes their hours off the timesheet.",
                "Export that first if they are to be paid. Then run this again with --yes.",
            )
        done, left = erasing.erase(store, name), subjects_with_nobody(store)
    lines = [
        f"Erased {done.name}, with {counted(done.answers, 'answer')}. Their packet and workbook will be refused.",
        "Delete these copies, or take their rows out of a table that others are in too:",
        *(f"  {path}" for path in done.copies),
        "  any other backup, export or release from before now, and their own packets and workbooks",
        "Colleagues' packets have their name, training and notes. Do not delete one: merge it, and pack it again.",
        *(f"  {path} ({owner})" for path, owner in done.packets.items()),
        "Colleagues' workbooks, and studies made with --after this one, may have their name and notes.",
    ]
    if done.still_named_in:
        lines.append(f"Their name is also in {listed(done.still_named_in, 6, longest=60)}, which are left as they are.")
    if done.rulings:
        lines.append(f"Your rulings stand, and may rest on their answers. Look again at {listed(done.rulings)}.")
    _report_leaving(study, "\n".join(lines), done.opened, left)


def _report_leaving(study: Path, done: str, opened: list[str], left: list[str]) -> None:
    print(printable(done) + (f"\nValidation has opened in {listed(opened, 12)}." if opened else ""))
    if left:
        next_step(study, "panel add NAME --subjects A,B", lead=f"Nobody has {listed(left)} now. To give them out")
    next_step(study, "status")

"""`annotate unclear`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import DEFAULT_STUDY, AsJson, Encoding, OptionsAs, Study, Tasks, file_options
from annotator.cli.output import next_step, quoted, show_json, tell
from annotator.cli.studies import open_study
from annotator.comparison import rulings
from annotator.comparison.rulings import NO_ANSWER, Ruling, Unclear
from annotator.core import files
from annotator.core.csv_text import write_csv
from annotator.core.errors import UserError
from annotator.core.text import counted, printable
from annotator.readers.sources import Source
from annotator.study import sources

_LONGEST_CELL = 30_000  # Excel's limit is 32,767


def command(
    name: Annotated[str | None, typer.Option(metavar="MODEL", help="Only this model's replies.")] = None,
    task: Tasks = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write them to a CSV, to fill in `means`.")] = None,
    rule: Annotated[Path | None, typer.Option(metavar="FILE", help="Take the rulings in such a file.")] = None,
    item: Annotated[str | None, typer.Option(metavar="ID", help="Rule on the reply to this item.")] = None,
    means: Annotated[str | None, typer.Option(metavar="ANSWER", help=f"What it means, or '{NO_ANSWER}'.")] = None,
    options_as: OptionsAs = None,
    as_json: AsJson = False,
    encoding: Encoding = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    if (item or means) and not (name and item and means):
        raise UserError("A ruling needs --name, --item and --means.", "Pass all three.")
    given = [Ruling(name, item, means)] if name and item and means else []
    if rule:
        given += rulings.rulings_in(Source(rule, options=file_options(encoding, None, None)))
    with open_study(study) as store:
        if rule or given:
            new = rulings.rule(store, given, options_as)
            left = sum(not each.means for each in rulings.unclear_replies(store, task or (), name))
            print(f"Stored {counted(new, 'new ruling')}. Still unclear: {left:,}.")
            next_step(study, "aggregate")
            return
        listing = rulings.unclear_replies(store, task or (), name)
        if out:
            sources.check_output(store, out)
    if out:
        _write(listing, out)
        next_step(study, f"unclear --rule {quoted(str(out))}", lead=f"Wrote {out}. Fill in `means`, and then")
    elif as_json:
        show_json(listing)
    else:
        _print(listing, study)


def _write(listing: list[Unclear], out: Path) -> None:
    """Never over a file, which may have rulings in it that were not yet taken."""
    files.check_ending(out, "The list", ".csv")
    files.check_destination(out, overwrite=False)
    rows = (
        [
            each.task,
            each.model,
            each.item,
            each.text[:_LONGEST_CELL],
            "\n".join(each.choices),
            each.reply[-_LONGEST_CELL:],
            each.means,
        ]
        for each in listing
    )
    files.write_whole(out, write_csv(Unclear.__struct_fields__, rows).encode("utf-8-sig"))


def _print(listing: list[Unclear], study: Path) -> None:
    waiting = [each for each in listing if not each.means]
    for each in waiting:
        print(
            printable("\n".join([f"── {each.model}, {each.item}", each.text, *each.choices, "Reply:", each.reply, ""]))
        )
    tell(f"Unclear: {len(waiting):,}. Ruled on: {len(listing) - len(waiting):,}.")
    if waiting:
        one = f"unclear --name {quoted(waiting[0].model)} --item {quoted(waiting[0].item)} --means ANSWER"
        next_step(study, one, "unclear --out unclear.csv", lead="To rule on one, or on all in a spreadsheet")

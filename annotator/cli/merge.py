"""`annotate merge`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.for_annotators import for_an_annotator
from annotator.cli.options import DEFAULT_STUDY, Study
from annotator.cli.output import next_step, tell_of_wait, working
from annotator.cli.views.imported import fates
from annotator.core.errors import UserError
from annotator.core.text import counted, listed, printable
from annotator.i18n.texts import Texts
from annotator.readers.sources import Source, told_together
from annotator.store.study_file import Store
from annotator.study import workbooks
from annotator.study.merging import Merged
from annotator.study.merging import merge as merge_packets
from annotator.study.workbooks.merging import MergedWorkbook, merge_workbook
from annotator.study.workbooks.reading import Returned, read_workbook

_MOST_ITEMS = 10


def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Packets and workbooks.")],
    study: Study = DEFAULT_STUDY,
) -> None:
    if tables := [each for each in files if each.suffix.lower() in (".csv", ".tsv")]:
        raise UserError(
            f"{tables[0]} is neither a packet nor a workbook.",
            "Ask for the whole workbook as .xlsx, or add a table of answers with `annotate import`.",
        )
    with for_an_annotator():
        store = Store.open(study, tell_of_wait(study))
    is_packet = store.setup.owner is not None
    books = [each for each in files if each.suffix.lower() in workbooks.ENDINGS]
    with store, for_an_annotator(None if is_packet else "en") as say:
        with working("Merging"):
            returned = [read_workbook(store, Source(each)) for each in books]
            merged = merge_packets(store, [each for each in files if each not in books])
        for each in returned:
            for line in _workbook_report(store, each, merge_workbook(store, each)):
                print(printable(line))
    if len(books) == len(files):
        next_step(study, "status")
        return
    print(say("merged", answers=merged.answers, changes=merged.events, file=study))
    for line in _packet_report(merged, say):
        print(printable(f"  {line}"))
    if merged.opened and say.language == "en":
        print(f"Validation has opened in {listed(merged.opened, 12)}.")
    if is_packet:
        next_step(study, "label", lead=say("next"))
    elif merged.opened:
        next_step(study, "pack --as NAME --out FILE", lead="Send everyone a new packet")
    else:
        next_step(study, "status")


def _workbook_report(store: Store, returned: Returned, merged: MergedWorkbook) -> Iterator[str]:
    member = returned.member
    yield f"Merged {counted(merged.imported.added, 'answer')} of {member.name} from {told_together([returned.source])}."
    yield from fates(merged.imported, of_workbook=True)
    if merged.replaced:
        yield f"  Replaced: {listed(merged.replaced, _MOST_ITEMS)}"
    yield from (f"  {line}" for line in _on_strays(member.name, "workbook", returned.strays))
    if returned.empty_rows:
        yield f"  {counted(returned.empty_rows, 'row')} empty, which changes nothing"
    if comments := sum(map(len, returned.comments.values())):
        yield f"  {counted(comments, 'comment')}, kept as flags"
    if not member.active:
        yield "  They are excluded." if member.excluded else "  They have withdrawn, but these count."
    if missing := [task for task in store.tasks if task not in returned.tasks]:
        yield f"  No row for {listed(missing)}"
    yield from _on_guidelines(member.name, "workbook", merged.by_other_guidelines)
    check = f"Ask {member.name} to check that each answer is beside its item. A corrected file replaces these answers."
    for task in returned.maybe_sorted:
        yield f"  Warning: the answers to {task} look as if they were sorted without their rows. {check}"
    for task, rows in returned.slid.items():
        how, way = ("inserted", "down") if rows > 0 else ("deleted", "up")
        moved = f"which moved those below {way} by {counted(abs(rows), 'row')}"
        yield f"  Warning: cells were {how} in the answer column of {task}, {moved}. {check}"


def _on_strays(name: str, file: str, count: int) -> Iterator[str]:
    if count:
        yield (
            f"{counted(count, 'answer')} of {name} are to items that the study lacks. "
            f"Keep the {file}, add the items again with `annotate amend`, and merge it once more."
        )


def _on_guidelines(name: str, file: str, counts: dict[str, int]) -> Iterator[str]:
    for task, count in counts.items():
        yield (
            f"  {counted(count, 'answer')} to {task} came under other guidelines than the study has now. "
            f"To show {name} these, pack another {file}."
        )


def _packet_report(merged: Merged, say: Texts) -> Iterator[str]:
    for name in merged.rejoined:
        yield f"{name} was not on the panel, as happens after a backup is restored, and has been added."
    for each in merged.outcomes:
        aside = len(each.after_hand_in) + len(each.superseded)
        if each.added or each.changed or aside or each.handed_in:
            yield say("merged_person", name=each.name, added=each.added, changed=len(each.changed), aside=aside)
        yield from _on_strays(each.name, "packet", each.strays)
        for key, items in (
            ("merged_changed", each.changed),
            ("merged_after_hand_in", each.after_hand_in),
            ("merged_superseded", each.superseded),
        ):
            if items:
                yield f"  {say(key, items=listed(items, _MOST_ITEMS))}"
        if each.handed_in:
            yield f"  {say('merged_handed_in', count=each.handed_in)}"
        yield from _on_guidelines(each.name, "packet", each.by_other_guidelines)
    for name, count in merged.left_out.items():
        yield f"{name}: {counted(count, 'answer')} left out, which only {name}'s own packet can bring."

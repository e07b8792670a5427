"""`annotate merge`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.for_annotators import for_an_annotator
from annotator.cli.options import DEFAULT_STUDY, Study
from annotator.cli.output import next_step, tell_of_wait, working
from annotator.core.text import counted, listed, printable
from annotator.i18n.texts import Texts
from annotator.store.study_file import Store
from annotator.study.merging import Merged
from annotator.study.merging import merge as merge_packets


def command(
    packets: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Packets.")], study: Study = DEFAULT_STUDY
) -> None:
    with for_an_annotator() as say:
        store = Store.open(study, tell_of_wait(study))
    is_packet = store.setup.owner is not None
    with store, for_an_annotator(None if is_packet else "en") as say, working("Merging"):
        merged = merge_packets(store, packets)
    print(say("merged", answers=merged.answers, changes=merged.events, file=study))
    for line in _merge_report(merged, say):
        print(printable(f"  {line}"))
    if merged.opened and say.language == "en":
        print(f"Validation has opened in {listed(merged.opened, 12)}.")
    if is_packet:
        next_step(study, "label", lead=say("next"))
    elif merged.opened:
        next_step(study, "pack --as NAME --out FILE", lead="Send everyone a new packet")
    else:
        next_step(study, "status")


def _merge_report(merged: Merged, say: Texts) -> Iterator[str]:
    for name in merged.rejoined:
        yield f"{name} was not on the panel, as happens after a backup is restored, and has been added."
    for each in merged.outcomes:
        aside = len(each.after_hand_in) + len(each.superseded)
        if each.added or each.changed or aside or each.handed_in:
            yield say("merged_person", name=each.name, added=each.added, changed=len(each.changed), aside=aside)
        for key, items in (
            ("merged_changed", each.changed),
            ("merged_after_hand_in", each.after_hand_in),
            ("merged_superseded", each.superseded),
        ):
            if items:
                yield f"  {say(key, items=listed(items, 5))}"
        if each.handed_in:
            yield f"  {say('merged_handed_in', count=each.handed_in)}"
    for name, count in merged.left_out.items():
        yield f"{name}: {counted(count, 'answer')} left out, which only {name}'s own packet can bring."

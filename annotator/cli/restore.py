"""`annotate restore`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import DEFAULT_STUDY, Study
from annotator.cli.output import next_step, working
from annotator.core.text import counted, listed, printable
from annotator.study import backups


def command(
    backup: Annotated[Path, typer.Argument(metavar="BACKUP", help="A file that `annotate backup` wrote.")],
    study: Study = DEFAULT_STUDY,
) -> None:
    with working("Restoring"):
        done = backups.restore(study, backup)
    lines = [
        f"Restored {study} from {backup}." + (f" The file that was there is now {done.kept}." if done.kept else "")
    ]
    if done.later_answers is None:
        lines.append(f"{study} could not be read. If you erased someone after your last backup, erase them again.")
    elif done.later_answers:
        people = listed((f"{name} ({count:,})" for name, count in done.later_answers.items()), 12)
        lines += [
            f"Only that file has {counted(sum(done.later_answers.values()), 'later answer')}: {people}.",
            f"To bring someone's back, run `annotate pack --as NAME --study {done.kept}`, and merge that packet.",
        ]
    if done.undone:
        lines.append("These are undone. Do again those that you want, before you merge anything:")
        lines += (f"  {said}" for said in done.undone)
    if done.revoked:
        lines.append(f"Revoked {counted(done.revoked, 'invitation')}, in case you had done so. Run `invite` again.")
    print(printable("\n".join(lines)))
    next_step(study, "merge FILE...", lead="If people work in packets or workbooks, merge them again")

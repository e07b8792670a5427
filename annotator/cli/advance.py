"""`annotate advance`."""

from annotator.cli.options import DEFAULT_STUDY, Study, Tasks
from annotator.cli.output import next_step
from annotator.cli.studies import open_study
from annotator.core.text import listed
from annotator.study import panel_changes


def command(task: Tasks = None, study: Study = DEFAULT_STUDY) -> None:
    with open_study(study) as store:
        opened = panel_changes.advance(store, task or ())
    print(f"Opened validation of {listed(opened, 12)}, and logged it." if opened else "Validation was already open.")
    next_step(study, "label --as NAME", lead="Anyone still in training finishes that first. Annotators go on with")

"""`annotate status`."""

from typing import Annotated

import typer

from annotator.cli.console import open_console
from annotator.cli.options import DEFAULT_STUDY, AsJson, Study
from annotator.cli.output import next_step, show, show_json
from annotator.cli.studies import open_study
from annotator.cli.views.status import status_view
from annotator.study.status import status as read_status


def command(
    watch: Annotated[bool, typer.Option("--watch", help="Open the console, which keeps it up to date.")] = False,
    as_json: AsJson = False,
    study: Study = DEFAULT_STUDY,
) -> None:
    if watch and not as_json:
        open_console(study, "progress", instead="Leave out --watch.")
        return
    with open_study(study) as store:
        now = read_status(store)
        if as_json:
            show_json(now)
        else:
            show(status_view(now))
            if now.finished:
                next_step(study, "aggregate")
            elif any(
                task.waiting_for and any(each.phase == "waiting" for each in task.annotators) for task in now.tasks
            ):
                next_step(study, "advance", lead="To open validation without waiting")
            else:
                next_step(study, "label --as NAME", lead="Annotators go on with")

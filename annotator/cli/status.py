"""`annotate status`."""

import time
from typing import Annotated

import typer
from rich.console import Group
from rich.live import Live

from annotator.cli.options import DEFAULT_STUDY, AsJson, Study
from annotator.cli.output import next_step, require_terminal, show, show_json
from annotator.cli.studies import open_study
from annotator.cli.views.status import status_view
from annotator.store.study_file import Store
from annotator.study.status import status as read_status

_WATCH_SECONDS = 2


def command(
    watch: Annotated[bool, typer.Option("--watch", help="Keep it up to date until Ctrl+C.")] = False,
    as_json: AsJson = False,
    study: Study = DEFAULT_STUDY,
) -> None:
    with open_study(study) as store:
        now = read_status(store)
        if as_json:
            show_json(now)
        elif watch:
            _watch(store)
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


def _watch(store: Store) -> None:
    require_terminal("Leave out --watch.")
    seen = frozenset(read_status(store).flags)
    try:
        with Live(screen=True, auto_refresh=False) as live:
            while True:
                live.update(Group(*status_view(read_status(store), seen)), refresh=True)
                time.sleep(_WATCH_SECONDS)
    except KeyboardInterrupt:
        return

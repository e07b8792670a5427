"""`annotate label`."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.for_annotators import for_an_annotator
from annotator.cli.options import (
    DEFAULT_STUDY,
    Lang,
    Study,
)
from annotator.cli.output import require_terminal, tell, tell_of_wait
from annotator.labelling.worklist import Worklist, possible_names
from annotator.store.study_file import Store
from annotator.tui.app import AnnotatorApp, Opening

_LOCK_WAIT_SECONDS = 30


def command(
    name: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Who you are; the app asks otherwise.")
    ] = None,
    task: Annotated[str | None, typer.Option(metavar="TASK", help="Go straight to this task.")] = None,
    lang: Lang = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    with for_an_annotator(lang):
        open_app(study, name, task, lang)


def open_app(study: Path, name: str | None, task: str | None, lang: Lang, *, exit_when_done: bool = False) -> None:
    served = bool(os.environ.get("ANNOTATE_SERVED"))
    with Store.open(study, tell_of_wait(study)) as store:
        # Mistakes are reported before the screen is taken over.
        names = [Worklist(store, name).name] if name else possible_names(store)
        task = task and store.task(task).name
        if not served:
            require_terminal("Run it in a terminal window.")
        app = AnnotatorApp(
            Opening(names, partial(Worklist, store), task=task, language=lang, exit_when_done=exit_when_done)
        )
        store.on_wait = app.show_wait
        with store.waiting_at_most(_LOCK_WAIT_SECONDS):
            app.run_to_the_end(until_orphaned=served)
        if app.unsaved:
            tell(f"{app.say('text_not_saved')}\n{app.unsaved}")
        if app.failure:
            tell(app.say("study_replaced", file=study))
            raise typer.Exit(1)
        if app.flow and app.flow.worklist.file_to_send_back():
            tell(app.say("send_back", file=study))
    if app.return_code:
        raise typer.Exit(app.return_code)

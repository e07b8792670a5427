"""Commands that open the annotator's app."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from annotator.cli.common import (
    DEFAULT_STUDY,
    Study,
    for_an_annotator,
    next_step,
    require_terminal,
    show,
    tell,
    tell_of_wait,
    working,
)

_LOCK_WAIT_SECONDS = 30

Lang = Annotated[
    Literal["en", "zh-Hans", "zh-Hant"] | None, typer.Option(help="The app's language.  [default: from the locale]")
]


def label(
    name: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Who you are; the app asks otherwise.")
    ] = None,
    task: Annotated[str | None, typer.Option(metavar="TASK", help="Go straight to this task.")] = None,
    lang: Lang = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    """Open the annotator's app."""
    with for_an_annotator(lang):
        _open_app(study, name, task, lang)


def _open_app(study: Path, name: str | None, task: str | None, lang: Lang, *, exit_when_done: bool = False) -> None:
    from annotator.labelling.worklist import Worklist, possible_names
    from annotator.store.study_file import Store

    served = bool(os.environ.get("ANNOTATE_SERVED"))
    with Store.open(study, tell_of_wait(study)) as store:
        # Mistakes are reported before the screen is taken over.
        names = [Worklist(store, name).name] if name else possible_names(store)
        task = task and store.task(task).name
        if not served:
            require_terminal("Run it in a terminal window.")
        from annotator.tui.app import AnnotatorApp, Opening

        app = AnnotatorApp(Opening(names, partial(Worklist, store), task, lang, exit_when_done))
        store.on_wait = app.show_wait
        with store.waiting_at_most(_LOCK_WAIT_SECONDS):
            app.run_to_the_end(until_orphaned=served)
        if app.unsaved:
            tell(f"{app.say('text_not_saved')}\n{app.unsaved}")
        if app.failure:
            tell(app.say("study_replaced", file=study))
            raise typer.Exit(1)
        if store.setup.owner is not None and app.is_time_to_send_back():
            tell(app.say("send_back", file=study))
    if app.return_code:
        raise typer.Exit(app.return_code)


def demo(
    auto: Annotated[bool, typer.Option("--auto", help="Simulate everyone; needs no terminal.")] = False,
    cantonese: Annotated[
        bool, typer.Option("--cantonese", help="Use real Cantonese conversations (HKCanCor).")
    ] = False,
    lang: Lang = None,
    study: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Where to keep it.  [default: a temporary folder]")
    ] = None,
) -> None:
    """Try a short study, with simulated colleagues."""
    import tempfile

    from annotator.demo import YOU, make_demo

    if not auto:
        require_terminal("Run it in a terminal window, or pass --auto.")
    study = study or Path(tempfile.mkdtemp(prefix="annotate-"), "demo.db")
    with working("Making the demo"):
        make_demo(study, cantonese=cantonese, with_you=not auto)
    if not auto:
        _open_app(study, YOU, None, lang, exit_when_done=True)

    from annotator.api import aggregate_study
    from annotator.reports.terminal import result_view

    result = aggregate_study(study)
    show(result_view(result))
    if not result.complete:
        next_step(study, "label", lead="To finish the demo")
        return
    next_step(
        study,
        "aggregate --detail",
        "export --format leaderboard",
        "export --format report --out report.html",
        lead="\nTry next",
    )
    if not cantonese:
        tell("  annotate demo --cantonese")
    tell("On real data, with no download:\n  annotate init --protocol cantonese --annotators a,b,c")
    tell("On FewCLUE:\n  annotate fetch fewclue\n  annotate init --protocol fewclue --annotators a,b,c")

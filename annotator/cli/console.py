"""`annotate console`."""

from pathlib import Path

from annotator.cli.options import DEFAULT_STUDY, Lang, Study
from annotator.cli.output import require_terminal
from annotator.cli.studies import open_study
from annotator.i18n.locales import system_language


def command(lang: Lang = None, study: Study = DEFAULT_STUDY) -> None:
    open_console(study, "progress", lang, may_be_new=True)


def open_console(
    study: Path,
    page: str,
    lang: Lang = None,
    *,
    may_be_new: bool = False,
    instead: str = "Run it in a terminal window.",
) -> None:
    if study.exists() or not may_be_new:
        open_study(study).close()  # mistakes are reported before the screen is taken over
    require_terminal(instead)
    from annotator.tui.console.app import Console  # noqa: PLC0415 - `status` and `review` can do without Textual

    app = Console(study, lang or system_language(), page)
    app.run_to_the_end()
    if app.failure:
        raise app.failure
    if app.return_code:
        raise SystemExit(app.return_code)

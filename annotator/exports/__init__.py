"""One module for each format, with a `FORMAT`. They compute nothing."""

from importlib import import_module

from annotator.core import files
from annotator.core.errors import UserError
from annotator.exports import names
from annotator.exports.format import Export, Format, Request
from annotator.results.looks import note_results_seen
from annotator.study import sources

FORMATS = (
    "items", "answers", "leaderboard", "model-index", "submission", "report", "plots", "dataset", "rows", "timesheet",
    "prompts", "details", "release", "bio", "judgements",
)  # fmt: skip
_WITHOUT_RESULTS = ("items", "prompts", "timesheet")
_HIGHEST_RATE = 10_000_000


def format_named(name: str) -> Format:
    found: Format = import_module(f"{__name__}.{name.replace('-', '_')}").FORMAT
    return found


def export(name: str, request: Request) -> Export:
    form = format_named(name)
    if not request.with_items and name != "report":
        raise UserError("--no-items is for the report only.", "Leave it out.")
    if request.with_excluded and name != "answers":
        raise UserError("--with-excluded is for the answers only.", "Leave it out.")
    if request.rate is not None and (name != "timesheet" or not 0 <= request.rate <= _HIGHEST_RATE):
        raise UserError(f"--rate is for the timesheet only, and is from 0 to {_HIGHEST_RATE:,}.", "Check it.")
    if request.out:
        sources.check_output(request.store, request.out)
        if form.endings:
            files.check_ending(request.out, f"The {name} export", *form.endings)
    made = form.write(request)
    if name not in _WITHOUT_RESULTS:
        note_results_seen(request.store, request.task_names)
    if form.public and not request.real_names:
        made.remarks += names.warnings([*names.in_titles(request.store, request.tasks), *made.names_in])
    return made

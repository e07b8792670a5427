"""What each export format holds."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from annotator import files
from annotator.analysis.baseline import analyse
from annotator.analysis.result import Result
from annotator.errors import UserError
from annotator.formats.grids import write_csv
from annotator.kinds import kind_of
from annotator.reports import leaderboard
from annotator.spec import Task
from annotator.store.connection import Store
from annotator.store.golds import provenance
from annotator.study import extracts
from annotator.study.dossier import dossier
from annotator.study.submission import submission_zip
from annotator.text import listed


@dataclass(frozen=True)
class Request:
    store: Store
    tasks: list[Task]
    out: Path | None
    allow_incomplete: bool
    real_names: bool
    version: str | None
    plot_format: str

    @property
    def names(self) -> list[str]:
        return [task.name for task in self.tasks]

    def destination(self, example: str) -> Path:
        if self.out is None:
            raise UserError("This format cannot go to standard output.", f"Pass --out {example}.")
        return self.out


@dataclass(frozen=True)
class Export:
    """Content of None has been written already."""

    content: str | bytes | None
    remarks: Iterable[str] = ()
    is_csv: bool = False


def _json_lines(rows: Iterable[object]) -> str:
    """The characters that Python's `splitlines` also cuts at are escaped, so that any reader sees one row a line."""

    text = msgspec.json.Encoder().encode_lines(rows).decode()
    for character in "\x85\u2028\u2029":
        text = text.replace(character, f"\\u{ord(character):04x}")
    return text


def _items(request: Request) -> Export:

    return Export(
        _json_lines(extracts.items(request.store, request.tasks)), ["This holds the golds: keep it from the panel."]
    )


def _answers(request: Request) -> Export:

    return Export(
        write_csv(extracts.ANSWER_COLUMNS, extracts.latest_answers(request.store, request.tasks)), is_csv=True
    )


def _timesheet(request: Request) -> Export:

    return Export(write_csv(extracts.TIMESHEET_COLUMNS, extracts.timesheet(request.store)), is_csv=True)


def _rows(request: Request) -> Export:

    advice = "Rename each key to the harness's name for the task, and pass the file to lm_eval --samples."
    return Export(_json_lines([extracts.source_rows(request.store, request.tasks)]), [advice])


def _dataset(request: Request) -> Export:

    rows, remarks = extracts.dataset(request.store, request.tasks)
    return Export(_json_lines(rows), [f"Items {remark}: {count:,}." for remark, count in remarks.items()])


def _publishable(request: Request) -> Result:

    result = analyse(request.store, tasks=request.names)
    if not (result.complete or request.allow_incomplete):
        raise UserError(
            "The study is incomplete: "
            f"{listed((task.task for task in result.tasks if not task.complete), 4)} lack answers.",
            "Finish it (see `annotate status`), or pass --allow-incomplete for a row that is marked as such.",
        )
    if result.score is None:
        raise UserError(f"There is no score: {result.tasks[0].undefined['score']}.", "Try --format dataset or answers.")
    return result


def _leaderboard(request: Request) -> Export:

    ending = request.out.suffix.lower() if request.out else ""
    write = leaderboard.WRITERS.get(ending, leaderboard.markdown)
    if ending not in ("", ".txt", ".markdown", *leaderboard.WRITERS):
        raise UserError(f"A leaderboard cannot be written as {ending}.", f"End --out in {listed(leaderboard.WRITERS)}.")
    return Export(write(leaderboard.board(_publishable(request))), is_csv=write is leaderboard.csv)


def _model_index(request: Request) -> Export:

    splits = {name: draw.split for name, draw in provenance(request.store).draws.items()}
    return Export(
        leaderboard.model_index(
            _publishable(request), splits, {task.name: kind_of(task).hub_task for task in request.tasks}
        )
    )


def _submission(request: Request) -> Export:

    content, names = submission_zip(request.store, request.tasks, request.version)
    request.destination("submission.zip")
    advice = "It is for the benchmark's organisers: contest rules forbid entering people's labels as a system."
    return Export(content, [f"It holds {listed(names, 12)}.", advice])


def _report(request: Request) -> Export:
    from annotator.reports import html, methods, plots

    facts = dossier(request.store, request.names, real_names=request.real_names)
    missing = [name.lower() for name, value in methods.checklist(facts) if value == methods.NOT_REPORTED]
    advice = [f"Not reported: {listed(missing)}. Fill them in with `annotate describe`."] * bool(missing)
    return Export(html.report(facts, plots.plots(facts.result, facts.rounds)), advice)


def _plots(request: Request) -> Export:
    from annotator.reports import plots

    folder, form = request.destination("FOLDER"), request.plot_format
    facts = dossier(request.store, request.names)
    drawn = {f"{plot.name}.{form}": plots.render(plot, form) for plot in plots.plots(facts.result, facts.rounds)}
    folder.mkdir(exist_ok=True)
    for name, content in drawn.items():
        files.write_whole(folder / name, content)
    fontless = ["No Chinese font is installed, so Chinese shows as boxes. Install one, or use SVG."]
    return Export(
        None,
        [f"Wrote {listed(drawn) or 'no plot'} in {folder}.", *fontless * (form == "pdf" and not plots.chinese_fonts())],
    )


FORMATS: dict[str, Callable[[Request], Export]] = {
    "items": _items,
    "answers": _answers,
    "leaderboard": _leaderboard,
    "model-index": _model_index,
    "submission": _submission,
    "report": _report,
    "plots": _plots,
    "dataset": _dataset,
    "rows": _rows,
    "timesheet": _timesheet,
}

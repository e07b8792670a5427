"""The export command."""

import os
import stat
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from annotator.cli.common import DEFAULT_STUDY, Study, Tasks, next_step, open_study, tell, working
from annotator.errors import UserError
from annotator.text import listed, printable

if TYPE_CHECKING:
    from annotator.analysis.result import Result
    from annotator.spec import Task
    from annotator.store.connection import Store

Format = Literal[
    "items", "answers", "leaderboard", "model-index", "submission", "report", "plots", "dataset", "rows", "timesheet"
]


@dataclass(frozen=True)
class Request:
    store: "Store"
    tasks: list["Task"]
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


def export(
    form: Annotated[Format, typer.Option("--format", help="What to write; docs/exports.md describes each.")],
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A leaderboard's ending picks .md, .csv, .json or .tex.")
    ] = None,
    task: Tasks = None,
    allow_incomplete: Annotated[
        bool, typer.Option("--allow-incomplete", help="Write a leaderboard row marked as incomplete.")
    ] = False,
    real_names: Annotated[bool, typer.Option("--real-names", help="Name annotators in the report.")] = False,
    version: Annotated[
        str | None, typer.Option("--clue-version", metavar="1.0|1.1", help="For a submission.  [default: 1.1]")
    ] = None,
    plot_format: Annotated[Literal["svg", "pdf"], typer.Option(help="For plots.")] = "svg",
    study: Study = DEFAULT_STUDY,
) -> None:
    """Write the leaderboard, the report, or the study's data."""
    from annotator import files

    with open_study(study) as store, working("Exporting"):
        tasks = list({each.name: each for each in map(store.task, task or store.tasks)}.values())
        made = _FORMATS[form](Request(store, tasks, out, allow_incomplete, real_names, version, plot_format))
    content = made.content
    if isinstance(content, str) and out is None:
        _print(content, made.is_csv)
    elif content is not None and out is not None:
        # The byte-order mark is how Excel knows that a CSV file is UTF-8.
        files.write_whole(
            out, content.encode("utf-8-sig" if made.is_csv else "utf-8") if isinstance(content, str) else content
        )
        tell(f"Wrote {out}.")
    for remark in made.remarks:
        tell(remark)
    if form == "leaderboard":
        next_step(study, "export --format report --out report.html", lead="For plots and a methods paragraph")


def _print(text: str, is_csv: bool) -> None:
    if sys.stdout.isatty():
        sys.stdout.write(printable(text.replace("\r\n", "\n")))
        return
    try:
        to_file = stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    except OSError:
        to_file = False
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode("utf-8-sig" if is_csv and to_file else "utf-8"))
    sys.stdout.buffer.flush()


def _json_lines(rows: Iterable[object]) -> str:
    """The characters that Python's `splitlines` also cuts at are escaped, so that any reader sees one row a line."""
    import msgspec

    text = msgspec.json.Encoder().encode_lines(rows).decode()
    for character in "\x85\u2028\u2029":
        text = text.replace(character, f"\\u{ord(character):04x}")
    return text


def _items(request: Request) -> Export:
    from annotator.study import extracts

    return Export(
        _json_lines(extracts.items(request.store, request.tasks)), ["This holds the golds: keep it from the panel."]
    )


def _answers(request: Request) -> Export:
    from annotator.formats.grids import write_csv
    from annotator.study import extracts

    return Export(
        write_csv(extracts.ANSWER_COLUMNS, extracts.latest_answers(request.store, request.tasks)), is_csv=True
    )


def _timesheet(request: Request) -> Export:
    from annotator.formats.grids import write_csv
    from annotator.study import extracts

    return Export(write_csv(extracts.TIMESHEET_COLUMNS, extracts.timesheet(request.store)), is_csv=True)


def _rows(request: Request) -> Export:
    from annotator.study import extracts

    advice = "Rename each key to the harness's name for the task, and pass the file to lm_eval --samples."
    return Export(_json_lines([extracts.source_rows(request.store, request.tasks)]), [advice])


def _dataset(request: Request) -> Export:
    from annotator.study import extracts

    rows, remarks = extracts.dataset(request.store, request.tasks)
    return Export(_json_lines(rows), [f"Items {remark}: {count:,}." for remark, count in remarks.items()])


def _publishable(request: Request) -> "Result":
    from annotator.analysis.baseline import analyse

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
    from annotator.reports import leaderboard

    ending = request.out.suffix.lower() if request.out else ""
    write = leaderboard.WRITERS.get(ending, leaderboard.markdown)
    if ending not in ("", ".txt", ".markdown", *leaderboard.WRITERS):
        raise UserError(f"A leaderboard cannot be written as {ending}.", f"End --out in {listed(leaderboard.WRITERS)}.")
    return Export(write(leaderboard.board(_publishable(request))), is_csv=write is leaderboard.csv)


def _model_index(request: Request) -> Export:
    from annotator.kinds import kind_of
    from annotator.reports.leaderboard import model_index
    from annotator.store.golds import provenance

    splits = {name: draw.split for name, draw in provenance(request.store).draws.items()}
    return Export(
        model_index(_publishable(request), splits, {task.name: kind_of(task).hub_task for task in request.tasks})
    )


def _submission(request: Request) -> Export:
    from annotator.study.submission import submission_zip

    content, names = submission_zip(request.store, request.tasks, request.version)
    request.destination("submission.zip")
    advice = "It is for the benchmark's organisers: contest rules forbid entering people's labels as a system."
    return Export(content, [f"It holds {listed(names, 12)}.", advice])


def _report(request: Request) -> Export:
    from annotator.reports import html, methods, plots
    from annotator.study.dossier import dossier

    facts = dossier(request.store, request.names, real_names=request.real_names)
    missing = [name.lower() for name, value in methods.checklist(facts) if value == methods.NOT_REPORTED]
    advice = [f"Not reported: {listed(missing)}. Fill them in with `annotate describe`."] * bool(missing)
    return Export(html.report(facts, plots.plots(facts.result, facts.rounds)), advice)


def _plots(request: Request) -> Export:
    from annotator import files
    from annotator.reports import plots
    from annotator.study.dossier import dossier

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


_FORMATS: dict[Format, Callable[[Request], Export]] = {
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

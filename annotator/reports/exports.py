"""What each export format holds."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from annotator import files
from annotator.analysis.baseline import analyse
from annotator.analysis.result import Result
from annotator.errors import UserError
from annotator.formats.grids import write_csv
from annotator.kinds import kind_of
from annotator.reports import leaderboard
from annotator.spec import Task
from annotator.store.golds import provenance
from annotator.store.study_file import Store
from annotator.study import extracts, names, sources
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
    names_in: Iterable[names.Mention] = ()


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
    counts = [f"Items {remark}: {count:,}." for remark, count in remarks.items()]
    typed = ((f"an answer to {row['item']}", vote["answer"]) for row in rows for vote in row["votes"])
    return Export(_json_lines(rows), counts, names_in=names.mentions(request.store, typed))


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
    content, members = submission_zip(request.store, request.tasks, request.version)
    request.destination("submission.zip")
    advice = "It is for the benchmark's organisers: contest rules forbid entering people's labels as a system."
    return Export(content, [f"It holds {listed(members, 12)}.", advice])


def _report(request: Request) -> Export:
    from annotator.reports import html, methods, plots

    facts = dossier(request.store, request.names, real_names=request.real_names)
    missing = [name.lower() for name, value in methods.checklist(facts) if value == methods.NOT_REPORTED]
    advice = [f"Not reported: {listed(missing)}. Fill them in with `annotate describe`."] * bool(missing)
    content = html.report(facts, plots.plots(facts.result, facts.rounds))
    return Export(content, advice, names_in=names.in_descriptions(request.store, request.tasks))


def _plots(request: Request) -> Export:
    from annotator.reports import plots

    folder, form = request.destination("FOLDER"), request.plot_format
    facts = dossier(request.store, request.names)
    drawn = {f"{plot.name}.{form}": plots.render(plot, form) for plot in plots.plots(facts.result, facts.rounds)}
    for name in drawn:
        sources.check_output(request.store, folder / name)
    folder.mkdir(exist_ok=True)
    for name, content in drawn.items():
        files.write_whole(folder / name, content)
    fontless = ["No Chinese font is installed, so Chinese shows as boxes. Install one, or use SVG."]
    return Export(
        None,
        [f"Wrote {listed(drawn) or 'no plot'} in {folder}.", *fontless * (form == "pdf" and not plots.chinese_fonts())],
    )


class Format(NamedTuple):
    """`endings` are those that fit its content; `public` says that it is meant for publishing."""

    write: Callable[[Request], Export]
    endings: tuple[str, ...]
    public: bool = False


_JSON_LINES = (".jsonl", ".ndjson", ".json")
FORMATS = {
    "items": Format(_items, _JSON_LINES),
    "answers": Format(_answers, (".csv",)),
    "leaderboard": Format(_leaderboard, (*leaderboard.WRITERS, ".markdown"), public=True),
    "model-index": Format(_model_index, (".yaml", ".yml", ".md"), public=True),
    "submission": Format(_submission, (".zip",)),
    "report": Format(_report, (".html", ".htm"), public=True),
    "plots": Format(_plots, (), public=True),
    "dataset": Format(_dataset, _JSON_LINES, public=True),
    "rows": Format(_rows, (".json", ".jsonl"), public=True),
    "timesheet": Format(_timesheet, (".csv",)),
}


def export(name: str, request: Request) -> Export:
    form = FORMATS[name]
    if request.out:
        sources.check_output(request.store, request.out)
        if form.endings:
            files.check_ending(request.out, f"The {name} export", *form.endings)
    made = form.write(request)
    if form.public and not request.real_names:
        places = names.in_titles(request.store, request.tasks) + list(made.names_in)
        return replace(made, remarks=[*made.remarks, *names.warnings(places)])
    return made

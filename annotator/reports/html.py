"""The report: one HTML file that needs no network."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from annotator.records import Pool
from annotator.reports import leaderboard, methods, tables
from annotator.reports.figures import points, signed
from annotator.reports.plots import Plot, render
from annotator.reports.tables import Section
from annotator.spec import worded
from annotator.study.dossier import Dossier, Remark

_MOST_FILES = 8


def report(dossier: Dossier, plots: list[Plot]) -> str:
    result = dossier.result
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined)
    return templates.get_template("report.html").render(
        dossier=dossier,
        result=result,
        summary=tables.summary(result),
        comparisons=tables.comparisons(result),
        board=_board(dossier),
        rounds=_rounds(dossier),
        data=_data(dossier),
        backgrounds=_backgrounds(dossier),
        details={task.task: [s for s in tables.details(task) if s.title != "Most confused"] for task in result.tasks},
        notes={name: _remarks("Discussion notes", dossier.notes, name) for name in dossier.tasks},
        feedback=_remarks("", dossier.feedback),
        plots=[(plot, _inline(plot)) for plot in plots],
        methods=methods.paragraph(dossier),
        checklist=methods.checklist(dossier),
        not_reported=methods.NOT_REPORTED,
        worded=worded,
    )


def _inline(plot: Plot) -> Markup:
    """Matplotlib has escaped the text in it."""
    svg = render(plot, "svg").decode()
    return Markup(svg[svg.index("<svg") : svg.index("<metadata>")] + svg.partition("</metadata>")[2])


def _board(dossier: Dossier) -> Section | None:
    if dossier.result.score is None or not (dossier.result.published or dossier.result.models):
        return None
    board = leaderboard.board(dossier.result)
    (first, *numbers, last), *rows = leaderboard.cells(board)
    notes = tuple(note for note in board.notes if note not in dossier.result.notes)
    return Section("Leaderboard", [first, *(f">{name}" for name in numbers), last], rows, notes=notes)


def _rounds(dossier: Dossier) -> Section:
    rows = [
        [
            f"{number}{' (simulated)' * each.simulated}{' (incomplete)' * (not each.complete)}",
            each.created[:10],
            score.task,
            points(score.human),
            model,
            points(own),
            "" if own is None or score.human is None else signed(score.human - own),
        ]
        for number, each in enumerate(dossier.rounds, 1)
        for score in each.scores
        for model, own in (score.models.items() or [("", None)])
    ]
    return Section("Across rounds", ["Round", "Made", "Task", ">Panel", "Model", ">Score", ">Gap"], rows)


def _data(dossier: Dossier) -> Section:
    rows = [
        [
            name,
            dossier.draws[name].split if pool is dossier.draws[name].pools[0] else "training",
            _files(pool, named=dossier.real_names),
            f"{pool.rows:,}",
            f"{pool.training:,}",
            f"{pool.validation:,}",
            "; ".join(f"{count:,} {reason}" for reason, count in pool.dropped.items()),
        ]
        for name in dossier.tasks
        for pool in dossier.draws[name].pools
    ]
    credits = tuple(
        f"Credit: {credit}." for credit in dict.fromkeys(t.credit for t in dossier.tasks.values() if t.credit)
    )
    return Section(
        "Data",
        ["Task", "Split", "Files (start of SHA-256)", ">Rows", ">Training", ">Validation", "Left out"],
        rows,
        notes=credits,
    )


def _files(pool: Pool, *, named: bool) -> str:
    if len(pool.files) > _MOST_FILES:
        return f"{len(pool.files)} files"
    return "\n".join(f"{file} ({sha256[:12]})" if named else sha256[:12] for file, sha256 in pool.files.items())


def _backgrounds(dossier: Dossier) -> Section:
    rows = [[each.name, methods.QUESTIONS.get(each.question, ""), each.answer] for each in dossier.backgrounds]
    return Section("Backgrounds", ["Name", "Question", "Answer"], sorted(rows))


def _remarks(title: str, remarks: list[Remark], task: str | None = None) -> Section:
    rows = [
        [
            f"{each.item}\n{f'source id {each.source_id}' * bool(each.source_id)}",
            each.excerpt or "The whole task",
            each.author,
            each.text,
        ]
        for each in remarks
        if task in (None, each.task)
    ]
    return Section(title, ["Item", "Text", "By", "Remark"], rows)

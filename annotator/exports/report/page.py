"""The report's facts and plots, laid out as a page."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from annotator.core.languages import worded
from annotator.core.records import Pool
from annotator.exports import leaderboard, sections
from annotator.exports.numbers import points, signed
from annotator.exports.report import methods
from annotator.exports.report.charts import Plot, render
from annotator.exports.sections import Section
from annotator.results.report_facts import Remark, ReportFacts
from annotator.sampling.dropped import in_words

_MOST_FILES = 8


def page(facts: ReportFacts, plots: list[Plot]) -> str:
    result = facts.result
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined)
    return templates.get_template("page.html").render(
        facts=facts,
        result=result,
        summary=sections.summary(result),
        comparisons=sections.comparisons(result),
        board=_board(facts),
        rounds=_rounds(facts),
        data=_data(facts),
        backgrounds=_backgrounds(facts),
        details={task.task: sections.details(task) for task in result.tasks},
        notes={name: _remarks("Discussion notes", facts.notes, name) for name in facts.tasks},
        feedback=_remarks("", facts.feedback),
        plots=[(plot, _inline(plot)) for plot in plots],
        methods=methods.paragraph(facts),
        checklist=methods.checklist(facts),
        worded=worded,
    )


def _inline(plot: Plot) -> Markup:
    """Matplotlib has escaped the text in it."""
    svg = render(plot, "svg").decode()
    return Markup(svg[svg.index("<svg") : svg.index("<metadata>")] + svg.partition("</metadata>")[2])


def _board(facts: ReportFacts) -> Section | None:
    if facts.result.score is None or not (facts.result.published or facts.result.models):
        return None
    board = leaderboard.leaderboard(facts.result)
    (first, *numbers, last), *rows = leaderboard.cells(board)
    notes = tuple(note for note in board.notes if note not in facts.result.notes)
    return Section("Leaderboard", [first, *(f">{name}" for name in numbers), last], rows, notes=notes)


def _rounds(facts: ReportFacts) -> Section:
    rows = [
        [
            f"{number}{' (simulated)' if each.simulated else ''}{'' if each.complete else ' (incomplete)'}",
            each.created[:10],
            score.task,
            points(score.human),
            model,
            points(own),
            "" if own is None or score.human is None else signed(score.human - own),
        ]
        for number, each in enumerate(facts.rounds, 1)
        for score in each.scores
        for model, own in (score.models.items() or [("", None)])
    ]
    return Section("Across rounds", ["Round", "Study", "Task", ">Panel", "Model", ">Score", ">Gap"], rows)


def _data(facts: ReportFacts) -> Section:
    rows = [
        [
            name,
            facts.draws[name].split if pool is facts.draws[name].pools[0] else "training",
            _files(pool, named=facts.real_names),
            f"{pool.rows:,}",
            f"{pool.training:,}",
            f"{pool.validation:,}",
            "; ".join(in_words(pool.dropped, facts.tasks[name])),
        ]
        for name in facts.tasks
        for pool in facts.draws[name].pools
    ]
    credits = tuple(
        f"Credit: {credit}." for credit in dict.fromkeys(t.credit for t in facts.tasks.values() if t.credit)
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


def _backgrounds(facts: ReportFacts) -> Section:
    rows = [[each.name, methods.QUESTIONS.get(each.question, ""), each.answer] for each in facts.backgrounds]
    return Section("Backgrounds", ["Name", "Question", "Answer"], sorted(rows))


def _remarks(title: str, remarks: list[Remark], task: str | None = None) -> Section:
    rows = [
        [
            f"{each.item}\nsource id {each.source_id}" if each.source_id else each.item,
            each.excerpt or "The whole task",
            each.author,
            each.text,
        ]
        for each in remarks
        if task in (None, each.task)
    ]
    return Section(title, ["Item", "Text", "By", "Remark"], rows)

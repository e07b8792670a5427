"""The leaderboard as Markdown, CSV, JSON or LaTeX."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

import msgspec

from annotator.core.csv_text import write_csv
from annotator.core.errors import UserError
from annotator.core.text import counted, indented_json, listed, printable
from annotator.exports.format import Export, Format, Request
from annotator.exports.model_sections import against_person
from annotator.exports.ranking import Entry, Leaderboard, leaderboard, overall_columns, task_columns
from annotator.exports.sections import Section
from annotator.exports.system_sections import standings
from annotator.results.baseline import analyse
from annotator.results.record import Result

_ENDINGS = (".md", ".csv", ".json", ".tex")
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "–": "--"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
_LATEX |= {sign: f"\\{sign}" for sign in "&%$#_{}"}


class _Printed(NamedTuple):
    """A table with the rows to set in bold, and the one to draw a rule above."""

    section: Section
    bold: Collection[int] = ()
    rule_at: int = 0

    def cells(self, escaped: Callable[[str], str]) -> tuple[list[bool], list[str], list[list[str]]]:
        """Which columns hold numbers, the header, and the rows."""
        headers, body = self.section.headers, [list(map(escaped, row)) for row in self.section.rows]
        return [name.startswith(">") for name in headers], [escaped(name.removeprefix(">")) for name in headers], body


def _printed(table: Leaderboard) -> _Printed:
    score, *tests = overall_columns(table.rows)
    columns: list[tuple[str, list[str]]] = [
        ("Model", [row.name for row in table.rows]),
        score,
        *task_columns(table.rows, table.tasks),
        *tests,
        ("Items", [row.items for row in table.rows]),
    ]
    return _Printed(
        Section.of_columns("", columns, table.notes),
        [number for number, row in enumerate(table.rows) if row.ours],
        sum(row.items != "other" for row in table.rows),
    )


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#!]|:(?=//))", r"\\\1", _one_line(text))


def markdown(table: _Printed) -> str:
    numbers, header, body = table.cells(markdown_text)
    rule = ["--:" if is_number else ":--" for is_number in numbers]
    body = [[f"**{row[0]}**", *row[1:]] if number in table.bold else row for number, row in enumerate(body)]
    lines = [f"| {' | '.join(row)} |" for row in (header, rule, *body)]
    title = [f"**{markdown_text(table.section.title)}**", ""] if table.section.title else []
    return "\n".join([*title, *lines, "", *(f"- {markdown_text(note)}" for note in table.section.notes), ""])


def latex(table: _Printed) -> str:
    def escaped(text: str) -> str:
        return "".join(_LATEX.get(sign, sign) for sign in _one_line(text))

    numbers, header, body = table.cells(escaped)
    lines = [
        " & ".join(rf"\textbf{{{cell}}}" if number in table.bold else cell for cell in row) + r" \\"
        for number, row in enumerate(body)
    ]
    if 0 < table.rule_at < len(lines):
        lines.insert(table.rule_at, r"\midrule")
    caption = [f"{table.section.title}.", *table.section.notes] if table.section.title else table.section.notes
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs,graphicx}; with Chinese names, also XeLaTeX and \usepackage{ctex}.",
            r"\begin{table*}",
            r"\centering",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{''.join('r' if is_number else 'l' for is_number in numbers)}}}",
            r"\toprule",
            rf"{' & '.join(header)} \\",
            r"\midrule",
            *lines,
            r"\bottomrule",
            r"\end{tabular}}",
            rf"\caption{{{escaped(' '.join(caption))}}}",
            r"\end{table*}",
            "",
        ]
    )


def csv(table: Leaderboard) -> str:
    def rounded(*scores: float | None) -> list[float | None]:
        return [None if score is None else round(score, 2) for score in scores]

    def cells(row: Entry) -> list[object]:
        gap = row.against_individual
        return [
            row.name,
            *rounded(row.score, *map(row.scores.get, table.tasks), *(row.ci or (None, None))),
            row.items,
            " ".join(table.notes) if row.ours else "Measured on other items." if row.items == "other" else "",
            row.rank,
            *((round(each, 6) for each in (gap.difference, *gap.ci)) if gap else [None] * 3),
            gap and against_person(gap),
        ]

    header = ["model", "score", *table.tasks, "ci_low", "ci_high", "items", "notes", "rank"]
    return write_csv([*header, "gap", "gap_low", "gap_high", "verdict"], map(cells, table.rows))


def _of_systems(result: Result, ending: str) -> str:
    """A table for each task, and for each of its criteria."""
    notes = [f"{task.task}: judged by {counted(task.annotators, 'annotator')}." for task in result.tasks] + result.notes
    rows = [
        {"task": task.task, "criterion": criterion} | msgspec.structs.asdict(each)
        for task in result.tasks
        for criterion, own in task.standings.items()
        for each in own
    ]
    if ending == ".json":
        return indented_json({"complete": result.complete, "simulated": result.simulated, "rows": rows, "notes": notes})
    if ending == ".csv":
        plain = ["task", "criterion", "system", "score", "strength", "mean", "answers", "lack"]
        cells = (
            [*map(row.get, plain), *(row["ci"] or (None, None)), *(row["rank"] or (None, None)), " ".join(notes)]
            for row in rows
        )
        return write_csv([*plain, "ci_low", "ci_high", "rank_best", "rank_worst", "notes"], cells)
    tables = (each._replace(notes=(*each.notes, *notes)) for task in result.tasks for each in standings(task))
    return "\n".join(map(latex if ending == ".tex" else markdown, map(_Printed, tables)))


def _of_models(table: Leaderboard, ending: str) -> str:
    if ending in (".csv", ".json"):
        return csv(table) if ending == ".csv" else indented_json(table)
    return (latex if ending == ".tex" else markdown)(_printed(table))


def require_complete(result: Result, request: Request) -> None:
    if not (result.complete or request.allow_incomplete):
        raise UserError(
            "The study is incomplete: answers are lacking in "
            f"{listed((task.task for task in result.tasks if not task.complete), 4)}.",
            "Finish it (see `annotate status`), or pass --allow-incomplete for a result that is marked as such.",
        )


def publishable(request: Request, *, or_systems: bool = False) -> Result:
    result = request.as_asked(analyse(request.store, tasks=request.task_names))
    require_complete(result, request)
    if result.score is None and not (or_systems and result.has_leaderboard):
        raise UserError(f"There is no score: {result.tasks[0].undefined['score']}.", "Try --format dataset or answers.")
    return result


def write(request: Request) -> Export:
    ending = request.out.suffix.lower() if request.out else ""
    if ending not in ("", ".txt", ".markdown", *_ENDINGS):
        raise UserError(f"A leaderboard cannot be written as {ending}.", f"End --out in {listed(_ENDINGS)}.")
    result = publishable(request, or_systems=True)
    text = _of_systems(result, ending) if result.score is None else _of_models(leaderboard(result), ending)
    return Export(text, is_csv=ending == ".csv")


FORMAT = Format(write, (*_ENDINGS, ".markdown"), public=True)

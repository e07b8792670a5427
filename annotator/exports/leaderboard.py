"""The leaderboard as Markdown, CSV, JSON or LaTeX."""

import re
from collections.abc import Callable

import msgspec

from annotator.core.csv_text import write_csv
from annotator.core.errors import UserError
from annotator.core.text import listed, printable
from annotator.exports.format import Export, Format, Request
from annotator.exports.model_sections import against_person
from annotator.exports.ranking import Entry, Leaderboard, leaderboard, overall_columns, task_columns
from annotator.results.baseline import analyse
from annotator.results.record import Result

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "–": "--"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
_LATEX |= {sign: f"\\{sign}" for sign in "&%$#_{}"}


def _cells(table: Leaderboard, escaped: Callable[[str], str]) -> tuple[list[bool], list[str], list[list[str]]]:
    """Which columns hold numbers, the header, and the rows."""
    score, *tests = overall_columns(table.rows)
    columns = [
        ("Model", [row.name for row in table.rows]),
        score,
        *task_columns(table.rows, table.tasks),
        *tests,
        ("Items", [row.items for row in table.rows]),
    ]
    body = [list(map(escaped, row)) for row in zip(*(cells for _, cells in columns), strict=True)]
    return [name.startswith(">") for name, _ in columns], [escaped(name.removeprefix(">")) for name, _ in columns], body


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#!]|:(?=//))", r"\\\1", _one_line(text))


def markdown(table: Leaderboard) -> str:
    numbers, header, body = _cells(table, markdown_text)
    rule = ["--:" if is_number else ":--" for is_number in numbers]
    body = [[f"**{row[0]}**", *row[1:]] if entry.ours else row for row, entry in zip(body, table.rows, strict=True)]
    lines = [f"| {' | '.join(row)} |" for row in (header, rule, *body)]
    return "\n".join([*lines, "", *(f"- {markdown_text(note)}" for note in table.notes), ""])


def latex(table: Leaderboard) -> str:
    def escaped(text: str) -> str:
        return "".join(_LATEX.get(sign, sign) for sign in _one_line(text))

    numbers, header, body = _cells(table, escaped)
    lines = [
        " & ".join(rf"\textbf{{{cell}}}" if entry.ours else cell for cell in row) + r" \\"
        for row, entry in zip(body, table.rows, strict=True)
    ]
    if (ours := sum(row.items != "other" for row in table.rows)) < len(lines):
        lines.insert(ours, r"\midrule")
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
            rf"\caption{{{escaped(' '.join(table.notes))}}}",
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


def json(table: Leaderboard) -> str:
    return msgspec.json.format(msgspec.json.encode(table)).decode() + "\n"


_WRITERS: dict[str, Callable[[Leaderboard], str]] = {".md": markdown, ".csv": csv, ".json": json, ".tex": latex}


def require_complete(result: Result, request: Request) -> None:
    if not (result.complete or request.allow_incomplete):
        raise UserError(
            "The study is incomplete: "
            f"{listed((task.task for task in result.tasks if not task.complete), 4)} lack answers.",
            "Finish it (see `annotate status`), or pass --allow-incomplete for a result that is marked as such.",
        )


def publishable(request: Request) -> Result:
    result = request.as_asked(analyse(request.store, tasks=request.task_names))
    require_complete(result, request)
    if result.score is None:
        raise UserError(f"There is no score: {result.tasks[0].undefined['score']}.", "Try --format dataset or answers.")
    return result


def write(request: Request) -> Export:
    ending = request.out.suffix.lower() if request.out else ""
    if ending not in ("", ".txt", ".markdown", *_WRITERS):
        raise UserError(f"A leaderboard cannot be written as {ending}.", f"End --out in {listed(_WRITERS)}.")
    writer = _WRITERS.get(ending, markdown)
    return Export(writer(leaderboard(publishable(request))), is_csv=writer is csv)


FORMAT = Format(write, (*_WRITERS, ".markdown"), public=True)

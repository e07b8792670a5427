"""Our row among the others, as Markdown, CSV, JSON or LaTeX."""

import re
from collections.abc import Callable
from typing import Literal

import msgspec
from msgspec import Struct

from annotator.core.csv_text import write_csv
from annotator.core.errors import UserError
from annotator.core.text import listed, printable
from annotator.exports.format import Export, Format, Request
from annotator.exports.numbers import count_range, interval, points
from annotator.exports.sections import panel_name, what_is_scored
from annotator.results.baseline import analyse
from annotator.results.record import Interval, Result

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "–": "--"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
_LATEX |= {sign: f"\\{sign}" for sign in "&%$#_{}"}


class Entry(Struct, frozen=True):
    name: str
    items: Literal["this study's", "other"]
    score: float | None
    scores: dict[str, float]
    ours: bool = False
    ci: Interval | None = None
    task_cis: dict[str, Interval] = {}


class Leaderboard(Struct, frozen=True):
    protocol: str
    complete: bool
    simulated: bool
    tasks: list[str]
    rows: list[Entry]
    notes: list[str]


def own_name(result: Result) -> str:
    return f"{panel_name(result)} (this study{'' if result.complete else ', incomplete'})"


def leaderboard(result: Result) -> Leaderboard:
    scored = [task for task in result.tasks if task.score is not None]
    scores = {task.task: task.score for task in scored if task.score is not None}
    rows = [
        Entry(
            name=own_name(result),
            items="this study's",
            score=result.score,
            scores=scores,
            ours=True,
            ci=result.ci,
            task_cis={t.task: t.ci for t in scored if t.ci},
        )
    ]
    rows += [
        Entry(f"{row.name} (at least)" if row.at_least else row.name, "this study's", row.score, row.scores)
        for row in result.models
    ]
    rows += [
        Entry(f"{row.name} (published)" if row.human else row.name, "other", row.score, row.scores)
        for row in result.published
    ]
    rows.sort(key=lambda row: (row.score is None, -(row.score or 0)))

    notes = [
        f"This study: {what_is_scored(result)} of "
        f"{count_range([count for task in scored for count in task.responses])} annotators on "
        f"{count_range([task.items for task in scored])} items a task. Score is the mean over the tasks shown; "
        f"its 95% interval is {interval(result.ci)}."
    ]
    if others := [
        f"{t.task} {t.metric}{'' if t.headline == 'vote' else f' ({t.headline})'}"
        for t in scored
        if (t.metric, t.headline) != ("accuracy", "vote")
    ]:
        notes.append(f"Scores are accuracies, except: {listed(others, len(others))}.")
    if any(row.at_least for row in result.models):
        notes.append("At least: some of the model's replies were unclear, and are counted as wrong.")
    if result.published:
        source = f" (from {result.published_source})" if result.published_source else ""
        notes.append(f"Published rows{source} were measured on other items, and are averaged here over the same tasks.")
    return Leaderboard(
        protocol=result.protocol,
        complete=result.complete,
        simulated=result.simulated,
        tasks=list(scores),
        rows=rows,
        notes=notes + result.notes,
    )


def cells(table: Leaderboard) -> list[list[str]]:
    """The header, then each row."""
    body = (
        [row.name, points(row.score, 2), *(points(row.scores.get(t)) for t in table.tasks), row.items]
        for row in table.rows
    )
    return [["Model", "Score", *table.tasks, "Items"], *body]


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def markdown(table: Leaderboard) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&~$#!]|:(?=//))", r"\\\1", _one_line(text))

    header, *body = ([escaped(cell) for cell in row] for row in cells(table))
    rule = [":--", *["--:"] * (len(header) - 2), ":--"]
    body = [[f"**{row[0]}**", *row[1:]] if entry.ours else row for row, entry in zip(body, table.rows, strict=True)]
    lines = [f"| {' | '.join(row)} |" for row in (header, rule, *body)]
    return "\n".join([*lines, "", *(f"- {escaped(note)}" for note in table.notes), ""])


def latex(table: Leaderboard) -> str:
    def escaped(text: str) -> str:
        return "".join(_LATEX.get(sign, sign) for sign in _one_line(text))

    header, *body = ([escaped(cell) for cell in row] for row in cells(table))
    body = [
        [rf"\textbf{{{cell}}}" for cell in row] if entry.ours else row
        for row, entry in zip(body, table.rows, strict=True)
    ]
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs,graphicx}; with Chinese names, also XeLaTeX and \usepackage{ctex}.",
            r"\begin{table*}",
            r"\centering",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{l{'r' * (len(header) - 2)}l}}",
            r"\toprule",
            rf"{' & '.join(header)} \\",
            r"\midrule",
            *(rf"{' & '.join(row)} \\" for row in body),
            r"\bottomrule",
            r"\end{tabular}}",
            rf"\caption{{{escaped(' '.join(table.notes))}}}",
            r"\end{table*}",
            "",
        ]
    )


def csv(table: Leaderboard) -> str:
    def rounded(score: float | None) -> float | None:
        return None if score is None else round(score, 2)

    rows = (
        [
            row.name,
            *map(rounded, (row.score, *map(row.scores.get, table.tasks), *(row.ci or (None, None)))),
            row.items,
            " ".join(table.notes) if row.ours else "Measured on other items." if row.items == "other" else "",
        ]
        for row in table.rows
    )
    return write_csv(["model", "score", *table.tasks, "ci_low", "ci_high", "items", "notes"], rows)


def json(table: Leaderboard) -> str:
    return msgspec.json.format(msgspec.json.encode(table)).decode() + "\n"


_WRITERS: dict[str, Callable[[Leaderboard], str]] = {".md": markdown, ".csv": csv, ".json": json, ".tex": latex}


def publishable(request: Request) -> Result:
    result = analyse(request.store, tasks=request.task_names)
    if not (result.complete or request.allow_incomplete):
        raise UserError(
            "The study is incomplete: "
            f"{listed((task.task for task in result.tasks if not task.complete), 4)} lack answers.",
            "Finish it (see `annotate status`), or pass --allow-incomplete for a row that is marked as such.",
        )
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

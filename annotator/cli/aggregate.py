"""`annotate aggregate`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from annotator.cli.options import (
    DEFAULT_STUDY,
    AnnotatorColumn,
    AnswerColumn,
    AnswerColumns,
    AsJson,
    Empty,
    Encoding,
    Header,
    ItemColumn,
    KindName,
    MetricName,
    PromptColumn,
    ScaleText,
    Sheet,
    Study,
    SystemColumn,
    Tasks,
    file_options,
    scale_of,
    split_list,
)
from annotator.cli.output import next_step, show, show_json, tell, working
from annotator.cli.studies import check_output, open_study
from annotator.core import files
from annotator.core.csv_text import write_csv
from annotator.core.errors import UserError
from annotator.readers.answer_tables import Headers, read_golds
from annotator.readers.paths import sources_at
from annotator.results.baseline import analyse
from annotator.results.looks import note_results_seen
from annotator.results.plain_tables import Rules, analyse_tables, read_table
from annotator.results.record import Result


def command(
    as_json: AsJson = False,
    method: Annotated[Literal["vote", "dawid-skene"], typer.Option(help="How the panel's answer is decided.")] = "vote",
    detail: Annotated[bool, typer.Option("--detail", help="Add annotators, confusions, panel sizes and tags.")] = False,
    task: Tasks = None,
    answers: Annotated[
        list[Path] | None, typer.Option(metavar="PATH...", help="Score these tables of answers, with no study.")
    ] = None,
    gold: Annotated[list[Path] | None, typer.Option(metavar="PATH...", help="Plain tables: the right answers.")] = None,
    votes: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Plain tables: write each item's vote to this CSV.")
    ] = None,
    kind: KindName = None,
    metric: MetricName = None,
    scale: ScaleText = None,
    stratify: Annotated[
        str | None, typer.Option(metavar="HEADER", help="Tables: each value of this column weighs the same.")
    ] = None,
    item_column: ItemColumn = None,
    annotator_column: AnnotatorColumn = None,
    answer_column: AnswerColumn = None,
    answer_columns: AnswerColumns = None,
    system_column: SystemColumn = None,
    prompt_column: PromptColumn = None,
    gold_column: Annotated[str | None, typer.Option(metavar="HEADER", help="Tables: the column of golds.")] = None,
    labels: Annotated[str, typer.Option(metavar="A,B", help="Tables: the labels, if not those in the files.")] = "",
    last: Annotated[
        bool, typer.Option("--last", help="Plain tables: of two answers by one person, the later counts.")
    ] = False,
    empty: Empty = None,
    encoding: Encoding = None,
    header: Header = None,
    sheet: Sheet = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    columns = {
        "item": item_column,
        "annotator": annotator_column,
        "answer": answer_column,
        "gold": gold_column,
        "stratum": stratify,
        "system": system_column,
        "prompt": prompt_column,
    }
    if answers is None:
        if gold or votes or kind or metric or scale or labels or answer_columns or any(columns.values()):
            raise UserError("The options for plain tables need --answers.", "Name the table of answers too.")
        with open_study(study) as store, working("Scoring"):
            result = analyse(store, tasks=task or (), method=method, detail=detail)
            note_results_seen(store, (each.task for each in result.tasks))
        _print(result, as_json)
        if not as_json:
            finished = f"export --format {'leaderboard' if result.has_leaderboard else 'dataset'}"
            next_step(study, finished if result.complete else "status")
        return
    if task:
        raise UserError("--task is for a study.", "With --answers, every task in the table is scored.")
    with working("Scoring"):
        rules = Rules(
            kind=kind or "",
            scale=scale_of(scale, 0),
            metric=metric or "",
            method=method,
            detail=detail,
            last=last,
            empty=empty,
            labels=split_list(labels),
        )
        options, headers = file_options(encoding, header, sheet), Headers(columns, answer_columns, rules.lists)
        answer_files = sources_at(answers, options, apart_from=[*(gold or ()), *filter(None, [votes])])
        gold_files, table = (
            sources_at(gold or (), options),
            read_table(answer_files, headers, rules, has_gold=bool(gold)),
        )
        name = answers[0].stem if len(answers) == 1 and answers[0].exists() and answers[0].stem else "answers"
        scored = analyse_tables(table, read_golds(gold_files, headers, table) if gold else None, name, rules)
        if votes:
            files.refuse_same(votes, *(each.path for each in (*answer_files, *gold_files)))
            files.check_ending(votes, "The votes", ".csv")
            check_output(study, votes)
            text = write_csv(["task", "item", "answer", "tied"], scored.votes())
            files.write_whole(votes, text.encode("utf-8-sig"))
    _print(scored.result, as_json)
    if votes:
        tell(f"Wrote each item's vote to {votes}.")
    elif not (as_json or gold or scored.result.has_leaderboard):
        tell("Next: add --votes FILE to write each item's vote, or --gold FILE to score them.")


def _print(result: Result, as_json: bool) -> None:
    if as_json:
        show_json(result)
    else:
        from annotator.cli.views.result import result_view  # noqa: PLC0415 - --json needs no Rich

        show(result_view(result))

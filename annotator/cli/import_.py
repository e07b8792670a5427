"""`annotate import`."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.options import (
    DEFAULT_STUDY,
    AnnotatorColumn,
    AnswerColumn,
    AnswerColumns,
    Empty,
    Encoding,
    Header,
    ItemColumn,
    OptionsAs,
    Sheet,
    Study,
    file_options,
)
from annotator.cli.output import next_step, tell, working
from annotator.cli.studies import open_study
from annotator.cli.views.imported import fates
from annotator.core.text import counted
from annotator.readers.answer_tables import Headers
from annotator.readers.sources import Source
from annotator.study.import_table import HowToRead
from annotator.study.importing import import_answers


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table of task, item, annotator and answer.")],
    task: Annotated[str | None, typer.Option("--task", metavar="TASK", help="The task that every row is for.")] = None,
    options_as: OptionsAs = None,
    item_column: ItemColumn = None,
    annotator_column: AnnotatorColumn = None,
    answer_column: AnswerColumn = None,
    answer_columns: AnswerColumns = None,
    empty: Empty = None,
    again: Annotated[
        bool, typer.Option("--again", help="Apply rows even if they were imported or revised before.")
    ] = False,
    encoding: Encoding = None,
    header: Header = None,
    sheet: Sheet = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    headers = Headers({"item": item_column, "annotator": annotator_column, "answer": answer_column}, answer_columns)
    how = HowToRead(headers=headers, task=task, empty=empty, way=options_as)
    with open_study(study) as store, working("Importing"):
        imported = import_answers(store, Source(file, options=file_options(encoding, header, sheet)), how, again=again)
    tell(imported.read)
    print(f"Added {counted(imported.added, 'answer')}.")
    for line in fates(imported):
        print(line)
    next_step(study, "aggregate")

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
from annotator.core.text import counted, printable
from annotator.readers.answer_tables import Headers
from annotator.readers.sources import Source
from annotator.study.import_table import Fate, HowToRead
from annotator.study.importing import import_answers

_FATES: dict[Fate, str] = {
    "imported_before": "imported before (--again applies them anew)",
    "training": "of the training phase, which is never imported",
    "empty_skipped": "empty, and skipped",
    "repeated": "repeating an item, of which the later row counts",
    "known": "already in the study",
    "empty_kept_earlier": "empty, where the earlier answer is kept",
    "revised_since": "that {name} has since revised in the app, which stands (--again overrides)",
    "set_aside": "kept but set aside, as {name} has handed in {task} (--again overrides)",
    "overruled": "changing what {name} handed in",
    "replaced": "replacing an earlier answer of {name}",
    "abstained": "empty, stored as abstaining",
}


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
    for (fate, name, task), count in imported.outcomes.items():
        print(printable(f"  {counted(count, 'row')} {_FATES[fate].format(name=name, task=task)}"))
    next_step(study, "aggregate")

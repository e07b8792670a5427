"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from annotator.core.languages import Language
from annotator.core.options import Way
from annotator.study.typed_options import file_options as file_options
from annotator.study.typed_options import scale_of as scale_of
from annotator.study.typed_options import split_list as split_list
from annotator.study.typed_options import validation_size as validation_size

DEFAULT_STUDY = Path("study.db")

Study = Annotated[Path, typer.Option("--study", envvar="ANNOTATE_STUDY", metavar="PATH", help="The study file.")]
Tasks = Annotated[list[str] | None, typer.Option("--task", metavar="TASK", help="Only this task. May be repeated.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Encoding = Annotated[
    list[str] | None,
    typer.Option(metavar="[FILE=]NAME", help="The encoding of files that are not Unicode, such as gbk or cp950."),
]
Header = Annotated[
    list[str] | None, typer.Option(metavar="A,B,C", help="The columns of a file that has no header row.")
]
Sheet = Annotated[list[str] | None, typer.Option(metavar="NAME", help="The sheet to read, where several fit.")]
OptionsAs = Annotated[
    Way | None,
    typer.Option(help="How the file names options. An index counts from 0, and a position from 1."),
]
ItemColumn = Annotated[str | None, typer.Option(metavar="HEADER", help="Tables: the column of items.")]
AnnotatorColumn = Annotated[str | None, typer.Option(metavar="HEADER", help="Tables: the column of annotators.")]
AnswerColumn = Annotated[str | None, typer.Option(metavar="HEADER", help="Tables: the column of answers.")]
SystemColumn = Annotated[str | None, typer.Option(metavar="HEADER", help="Ratings: the column of systems.")]
PromptColumn = Annotated[str | None, typer.Option(metavar="HEADER", help="Judging: the column of prompts.")]
AnswerColumns = Annotated[
    str | None,
    typer.Option(metavar="A,B|A..Z", help="Tables with a column for each annotator, or for each item: those columns."),
]
Empty = Annotated[
    Literal["abstain", "skip", "none"] | None,
    typer.Option(help="What an empty answer means; none is no label.  [default: abstain, if there are few]"),
]
Protocol = Annotated[
    str | None, typer.Option(metavar="NAME_OR_PATH", help="One that `annotate tasks` lists, or your own TOML.")
]
Data = Annotated[Path | None, typer.Option(metavar="PATH", help="The data's folder or zip, or your own table.")]
Split = Annotated[
    str | None, typer.Option(metavar="NAME", help="The file to validate on; `annotate tasks` lists them.")
]
Training = Annotated[int | None, typer.Option(min=0, metavar="N", help="Training items for each task.  [usually 30]")]
Validation = Annotated[str | None, typer.Option(metavar="N|all", help="Validation items for each task.  [usually 100]")]
Lang = Annotated[Language | None, typer.Option(help="The app's language.  [default: from the locale]")]
KindName = Annotated[
    str | None, typer.Option("--kind", metavar="KIND", help="Tables: the kind of answer.  [default: choice]")
]
MetricName = Annotated[
    str | None,
    typer.Option("--metric", metavar="NAME", help="Tables: the headline metric.  [default: the kind's first]"),
]
ScaleText = Annotated[str | None, typer.Option("--scale", metavar="LOW:HIGH[:STEP]", help="Tables: a rating's scale.")]

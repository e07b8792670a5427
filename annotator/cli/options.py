"""Options that several commands share."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import typer

from annotator.core.errors import UserError
from annotator.core.languages import Language
from annotator.core.options import Way
from annotator.core.spec import Scale
from annotator.readers.options import FileOptions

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


def scale_of(text: str | None, step: float) -> Scale | None:
    """`step` is for one that names none."""
    if text is None:
        return None
    with suppress(ValueError):
        numbers = [float(each) for each in re.split("[:：]", text)]
        low, high, step = numbers if len(numbers) == 3 else [*numbers, step]
        if -1e9 < low < high < 1e9 and 0 <= step <= high - low:
            return Scale(low, high, step)
    raise UserError(f"--scale {text} is not a scale.", "Write it as 1:5, or with a step as 0:5:0.1.")


def split_list(text: str) -> list[str]:
    """On commas, an input method's included."""
    return [part.strip() for part in re.split("[,，、]", text) if part.strip()]


def file_options(encoding: list[str] | None, header: list[str] | None, sheet: list[str] | None) -> FileOptions:
    if len([each for each in encoding or () if "=" not in each]) > 1:
        raise UserError("--encoding names two encodings, but not their files.", "Write each as FILE=NAME.")
    headers = [[name.strip() for name in re.split("[,，]", each)] for each in header or ()]
    return FileOptions(encoding or (), headers, sheet or ())


def validation_size(validation: str | None) -> int | Literal["all"] | None:
    if validation is None:
        return None
    if validation.lower() == "all":
        return "all"
    if not (validation.isdecimal() and len(validation) < 10 and int(validation)):
        raise UserError(f"--validation {validation} is not a number of items.", "Give a number above 0, or all.")
    return int(validation)

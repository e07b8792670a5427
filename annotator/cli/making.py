"""Commands that come before a study: tasks, fetch, init and check."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from annotator.cli.common import (
    DEFAULT_STUDY,
    Encoding,
    Study,
    Tasks,
    check_output,
    next_step,
    quoted,
    show,
    split_list,
    tell,
    working,
)
from annotator.errors import UserError
from annotator.text import counted, listed

if TYPE_CHECKING:
    from annotator.protocol.load import Loaded

Protocol = Annotated[
    str | None, typer.Option(metavar="NAME_OR_PATH", help="fewclue, clue, cantonese, cleva, or your own TOML.")
]
Data = Annotated[Path | None, typer.Option(metavar="PATH", help="The data's folder or zip, or your own table.")]
Split = Annotated[
    str | None, typer.Option(metavar="NAME", help="The file to validate on; `annotate tasks` lists them.")
]
Training = Annotated[int | None, typer.Option(min=0, metavar="N", help="Training items for each task.  [usually 30]")]
Validation = Annotated[str | None, typer.Option(metavar="N|all", help="Validation items for each task.  [usually 100]")]


def tasks(protocol: Protocol = None, study: Study = DEFAULT_STUDY) -> None:
    """List protocols and their tasks."""
    from annotator.protocol.load import built_in_names, load_protocol
    from annotator.reports.grid import grid, plain
    from annotator.spec import worded

    for name in [protocol] if protocol else sorted(built_in_names(), key=lambda each: each != "fewclue"):
        loaded = load_protocol(name)
        rows = [
            [
                task.name,
                worded(task.title),
                f"{len(task.labels)} labels" if task.labels else task.kind,
                ", ".join(task.data.splits) or "built in",
            ]
            for task in loaded.tasks
        ]
        table = grid(["Task", "What", "Answer", "Splits"], rows) if rows else plain("Its tasks come from --data.")
        show([plain(f"{loaded.protocol.name}: {loaded.protocol.title}", "bold"), table, ""])
    tell("Next: annotate fetch fewclue, then annotate init --protocol fewclue --annotators a,b,c")


def fetch(
    name: Annotated[str, typer.Argument(metavar="NAME", help="fewclue, clue or cantonese.")],
    to: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to put it.  [default: annotate-data/NAME]")
    ] = None,
    mirror: Annotated[str | None, typer.Option(metavar="URL", help="Another place to fetch from.")] = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    """Download a benchmark's data and verify it."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    from annotator.formats.fetch import Fetcher, default_folder, downloads

    name = name.lower()
    wanted, folder = downloads(name), to or default_folder(name)
    fetcher, fetched = Fetcher(folder, mirror, partial(check_output, study)), 0
    columns = BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("", total=len(wanted))
        for number, each in enumerate(wanted):

            def report(done: int, size: int | None, number: int = number, file: str = each.name) -> None:
                progress.update(bar, completed=number + (done / size if size else 0), description=file)

            report(0, None)
            fetched += fetcher.fetch(each, report)
    print(f"Fetched {counted(fetched, 'file')} into {folder}; {len(wanted) - fetched} were already there.")
    if unchecked := sum(each.sha256 is None for each in wanted):
        tell(f"No checksum is published for {unchecked} of them. The study will record the ones that it reads.")
    next_step(study, f"init --protocol {name}{f' --data {quoted(str(to))}' if to else ''} --annotators a,b,c")


def _size(validation: str | None) -> int | Literal["all"] | None:
    if validation is None:
        return None
    if validation.lower() == "all":
        return "all"
    if not (validation.isdecimal() and len(validation) < 10 and int(validation)):
        raise UserError(f"--validation {validation} is not a number of items.", "Give a number above 0, or all.")
    return int(validation)


def init(
    annotators: Annotated[str, typer.Option(metavar="A,B,C", help="The panel's names.")],
    protocol: Protocol = None,
    task: Tasks = None,
    data: Data = None,
    seed: Annotated[
        int, typer.Option(metavar="N", min=-(2**62), max=2**62, help="The same seed draws the same items.")
    ] = 0,
    training: Training = None,
    validation: Validation = None,
    split: Split = None,
    after: Annotated[
        list[Path] | None,
        typer.Option(metavar="STUDY", help="An earlier round, whose items are not drawn again. May be repeated."),
    ] = None,
    per_item: Annotated[int | None, typer.Option(min=1, metavar="K", help="Give each item to K of the panel.")] = None,
    consent: Annotated[bool, typer.Option("--consent", help="Ask each annotator for consent and background.")] = False,
    gap: Annotated[
        float, typer.Option(min=0.1, max=100, metavar="POINTS", help="Say how many items this gap to a model needs.")
    ] = 5,
    text: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Your table: a column to show. May be repeated.")
    ] = None,
    gold: Annotated[str | None, typer.Option(metavar="COLUMN", help="Your table: the column of right answers.")] = None,
    labels: Annotated[str, typer.Option(metavar="A,B", help="Your table: the labels, if not those in --gold.")] = "",
    unlabelled: Annotated[
        bool, typer.Option("--unlabelled", help="Your table: label the rows with no gold, and train on the rest.")
    ] = False,
    examples: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your table: a second one, to train on.")
    ] = None,
    tag: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Your table: a column to break scores down by.")
    ] = None,
    question: Annotated[str, typer.Option(metavar="TEXT", help="Your table: what to ask of each item.")] = "",
    guidelines: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your table: a text file of guidelines.")
    ] = None,
    write_protocol: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your table: also write the TOML that it implies.")
    ] = None,
    encoding: Encoding = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    """Make a study: from a protocol, or from your own table with --data and --text."""
    from annotator import files
    from annotator.formats.sources import Source
    from annotator.formats.table import open_table
    from annotator.protocol.load import load_protocol
    from annotator.reports.drawing import draw_view, plan_text
    from annotator.reports.grid import plain
    from annotator.study.creating import Plan, create
    from annotator.study.own_data import OwnTable, as_toml, implied_protocol

    if study.exists():
        raise UserError(f"{study} already exists, and a study is never overwritten.", "Pass --study with a new name.")
    if protocol and any((text, gold, labels, unlabelled, examples, tag, question, guidelines, write_protocol)):
        raise UserError("--protocol does not go with the options for your own table.", "Leave out one or the other.")
    if write_protocol:
        files.check_destination(write_protocol, overwrite=False)
        files.check_ending(write_protocol, "A protocol", ".toml")
    names = split_list(annotators)
    with working("Drawing the items"), files.noting_reads() as read:
        loaded: Loaded
        if protocol:
            loaded = load_protocol(protocol)
        elif data and text:
            written = Source(guidelines).text().replace("\r\n", "\n") if guidelines else ""
            own = OwnTable(
                data, text, gold, split_list(labels), examples, unlabelled, tag or (), question, written, encoding
            )
            loaded, data = implied_protocol(own), None
        elif data and data.is_file():
            columns = listed(filter(None, open_table(Source(data, encoding=encoding)).columns), 12)
            raise UserError(f"{data} needs --text, to say which column to show.", f"Its columns are {columns}.")
        else:
            raise UserError("Nothing says what to study.", "Pass --protocol NAME, or --data FILE with --text COLUMN.")
        plan = Plan(
            loaded,
            data=data,
            tasks=task or (),
            seed=seed,
            training=training,
            validation=_size(validation),
            split=split,
            after=after or (),
            per_item=per_item,
            ask_consent=consent,
            encoding=encoding,
            read=read,
        )
        made = create(study, plan, names)
    heading = f"Made {study} for {listed(names)}, with seed {seed}."
    show([plain(heading, "bold"), *draw_view(made), *filter(None, [plain(plan_text(made, gap))])])
    if not protocol:
        show([plain(f"Labels: {listed((label.value for label in loaded.tasks[0].labels), 20)}")])
    if not (made.drawn[0].task.question or made.drawn[0].task.guidelines or protocol):
        tell("Annotators will see no instructions. To give some, make the study with --question or --guidelines.")
    if write_protocol:
        files.write_whole(write_protocol, as_toml(loaded.tasks[0], made.protocol, write_protocol.parent).encode())
        tell(f"Wrote {write_protocol}. Edit it, and try it with: annotate check {quoted(str(write_protocol))}")
    if made.skipped:
        fetching = f"run `annotate fetch {protocol}` or " * loaded.built_in
        tell(
            f"Left out for want of their data: {listed(made.skipped)}. "
            f"To have them, {fetching}pass --data, and make a new study."
        )
    if len(names) < made.protocol.minimum_panel:
        tell(
            f"The protocol asks for at least {made.protocol.minimum_panel} annotators; "
            "results will say that there were fewer."
        )
    next_step(study, f"label --as {quoted(names[0])}")


def check(
    protocol: Annotated[str, typer.Argument(metavar="PROTOCOL", help="A protocol's name, folder or TOML file.")],
    task: Tasks = None,
    data: Data = None,
    split: Split = None,
    training: Training = None,
    validation: Validation = None,
    items: Annotated[int, typer.Option(min=0, metavar="N", help="How many items of each task to show.")] = 2,
    lang: Annotated[Literal["en", "zh-Hans", "zh-Hant"], typer.Option(help="The language to show them in.")] = "en",
    encoding: Encoding = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    """Check a protocol against its data, and show items as annotators will see them."""
    from annotator.protocol.load import load_protocol
    from annotator.reports.drawing import draw_view
    from annotator.study.creating import Plan, draw_all
    from annotator.tui.preview import previews

    with working("Drawing the items"):
        made = draw_all(
            Plan(load_protocol(protocol), data, task or (), 0, training, _size(validation), split, encoding=encoding)
        )
    for each in made.drawn:
        show(previews(each.task, each.items[:items], lang))
    show(draw_view(made))
    options = f" --data {quoted(str(data))}" if data else ""
    next_step(
        study, f"init --protocol {quoted(protocol)}{options} --annotators a,b,c", lead="The protocol is sound. Next"
    )

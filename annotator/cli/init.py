"""`annotate init`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from annotator.cli.options import (
    DEFAULT_STUDY,
    Encoding,
    Header,
    KindName,
    MetricName,
    OptionsAs,
    Protocol,
    ScaleText,
    Sheet,
    Split,
    Study,
    Tasks,
    Training,
    Validation,
    file_options,
    scale_of,
    split_list,
    validation_size,
)
from annotator.cli.output import next_step, quoted, show, tell, working
from annotator.cli.views.draw import draw_view, plan_text, read_view
from annotator.cli.views.grid import plain
from annotator.core import files
from annotator.core.errors import UserError
from annotator.core.text import fold, listed
from annotator.protocol.load import Loaded, load_protocol
from annotator.readers.sources import Source
from annotator.readers.tables import open_table
from annotator.study.create import Plan, create
from annotator.study.own_outputs import Outputs, judging_protocol
from annotator.study.own_table import OwnTable, as_toml, implied_protocol


def _subjects(assigned: Sequence[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for each in assigned:
        name, _, subjects = each.replace("＝", "=").partition("=")
        if not split_list(subjects):
            raise UserError(f"--assign {each} names no subject.", "Write it as --assign mei=arts,logical.")
        found.setdefault(fold(name), []).extend(split_list(subjects))
    return found


def command(
    annotators: Annotated[str, typer.Option(metavar="A,B,C", help="The panel's names.")],
    protocol: Protocol = None,
    task: Tasks = None,
    data: Annotated[
        list[Path] | None, typer.Option(metavar="PATH...", help="The data's folder or zip, or your own tables.")
    ] = None,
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
    stratify: Annotated[
        str, typer.Option(metavar="TAG", help="Draw evenly over this tag's values, and give each the same weight.")
    ] = "",
    assign: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=A,B", help="Give someone only these subjects or categories. May be repeated."),
    ] = None,
    consent: Annotated[bool, typer.Option("--consent", help="Ask each annotator for consent and background.")] = False,
    gap: Annotated[
        float, typer.Option(min=0.1, max=100, metavar="POINTS", help="Say how many items this gap to a model needs.")
    ] = 5,
    models: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="Plan for so many models.")] = 1,
    text: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Your table: a column to show. May be repeated.")
    ] = None,
    gold: Annotated[str | None, typer.Option(metavar="COLUMN", help="Your table: the column of right answers.")] = None,
    gold_after: Annotated[
        str, typer.Option(metavar="MARK", help="Your table: the gold is what follows this in its cell.")
    ] = "",
    empty: Annotated[
        Literal["skip", "none"] | None, typer.Option(help="Your table: an empty gold or output is unknown, or is none.")
    ] = None,
    choices: Annotated[
        str, typer.Option("--options", metavar="A,B,C,D", help="Your table: the columns of each row's own options.")
    ] = "",
    options_as: OptionsAs = None,
    kind: KindName = None,
    scale: ScaleText = None,
    metric: MetricName = None,
    labels: Annotated[str, typer.Option(metavar="A,B", help="Your table: the labels, if not those in --gold.")] = "",
    unlabelled: Annotated[
        bool, typer.Option("--unlabelled", help="Your table: label the rows with no gold, and train on the rest.")
    ] = False,
    examples: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Your table: a second one or a folder, to train on.")
    ] = None,
    tag: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Your table: a column to break scores down by.")
    ] = None,
    question: Annotated[str, typer.Option(metavar="TEXT", help="Your table: what to ask of each item.")] = "",
    guidelines: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your table: a text file of guidelines.")
    ] = None,
    outputs: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B,...", help="Judging: the systems' columns, or a file for each, or their folder."),
    ] = None,
    output_column: Annotated[
        str, typer.Option(metavar="HEADER", help="Judging: the column of the outputs, in each system's file.")
    ] = "",
    criteria: Annotated[str, typer.Option(metavar="A,B", help="Judging: ask about each of these in turn.")] = "",
    side_by_side: Annotated[
        bool, typer.Option("--side-by-side", help="Judging: rate all of a prompt's outputs on one screen.")
    ] = False,
    budget: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Judging: pairs in all.  [default: 3 for each prompt]")
    ] = None,
    checks: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Judging: items with a known answer, as attention checks.")
    ] = None,
    write_protocol: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your table: also write the TOML that it implies.")
    ] = None,
    encoding: Encoding = None,
    header: Header = None,
    sheet: Sheet = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    if study.exists():
        raise UserError(f"{study} already exists, and a study is never overwritten.", "Pass --study with a new name.")
    own_options = text, gold, kind, metric, labels, unlabelled, examples, tag, question, guidelines, write_protocol
    for_judging = output_column, criteria, side_by_side, budget, checks
    if any(for_judging) and not outputs:
        raise UserError("The options for judging need --outputs.", "Name the systems' columns or files.")
    if protocol and any((*own_options, gold_after, empty, choices, options_as, scale, outputs)):
        raise UserError("--protocol does not go with the options for your own table.", "Leave out one or the other.")
    if write_protocol:
        files.check_destination(write_protocol, overwrite=False)
        files.check_ending(write_protocol, "A protocol", ".toml")
    names, options = split_list(annotators), file_options(encoding, header, sheet)
    root, remarks = data[0] if data else None, list[str]()
    with working("Drawing the items"), files.noting_reads() as read:
        loaded: Loaded
        if protocol:
            if len(data or ()) > 1:
                raise UserError("A protocol takes one --data.", "Name the folder that has its files.")
            loaded = load_protocol(protocol)
        elif outputs or (data and text):
            written = Source(guidelines, options=options).text().replace("\r\n", "\n") if guidelines else ""
            own = OwnTable(
                paths=data or (),
                text=text or (),
                gold=gold,
                gold_after=gold_after,
                empty=empty,
                kind=kind or "",
                scale=scale_of(scale, 1),
                choices=choices,
                way=options_as,
                stratify=stratify,
                metric=metric or "",
                labels=split_list(labels),
                examples=examples,
                unlabelled=unlabelled,
                tags=tag or (),
                question=question,
                guidelines=written,
                options=options,
            )
            judged = Outputs(
                systems=[
                    name for each in outputs or () for name in ([each] if Path(each).exists() else split_list(each))
                ],
                column=output_column,
                criteria=split_list(criteria),
                side_by_side=side_by_side,
                budget=budget,
                checks=checks,
            )
            (loaded, remarks), root = judging_protocol(own, judged) if outputs else implied_protocol(own), None
        elif root and root.is_file():
            columns = listed(filter(None, open_table(Source(root, options=options)).columns), 12)
            raise UserError(f"{root} needs --text, to say which column to show.", f"Its columns are {columns}.")
        else:
            raise UserError(
                "Nothing says what to study.", "Pass --protocol NAME, or --data FILE with --text COLUMN, or --outputs."
            )
        plan = Plan(
            loaded,
            data=root,
            tasks=task or (),
            seed=seed,
            training=training,
            validation=validation_size(validation),
            split=split,
            after=after or (),
            per_item=per_item,
            stratify=stratify,
            subjects=_subjects(assign or ()),
            ask_consent=consent,
            options=options,
            read=read,
        )
        made = create(study, plan, names)
    heading = f"Made {study} for {listed(names)}, with seed {seed}."
    show([plain(heading, "bold"), *(() if loaded.built_in else read_view(made)), *map(plain, remarks)])
    show([*draw_view(made), *filter(None, [plain(plan_text(made, gap, models))])])
    if not (made.drawn[0].task.question or made.drawn[0].task.guidelines or protocol):
        tell("Annotators will see no instructions. To give some, make the study with --question or --guidelines.")
    if write_protocol:
        files.write_whole(write_protocol, as_toml(loaded.tasks[0], made.protocol, write_protocol.parent).encode())
        tell(f"Wrote {write_protocol}. Edit it, and try it with: annotate check {quoted(str(write_protocol))}")
    if made.skipped:
        fetching = f"run `annotate fetch {protocol}` or " if loaded.built_in else ""
        tell(
            f"Left out, as their data is missing: {listed(made.skipped)}. "
            f"To have them, {fetching}pass --data, and make a new study."
        )
    if len(names) < made.protocol.minimum_panel:
        tell(
            f"The protocol asks for at least {made.protocol.minimum_panel} annotators; "
            "results will say that there were fewer."
        )
    next_step(study, f"label --as {quoted(names[0])}")

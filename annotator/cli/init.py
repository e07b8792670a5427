"""`annotate init`."""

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
    split_list,
)
from annotator.cli.output import next_step, quoted, show, tell, working
from annotator.cli.views.draw import draw_view, plan_text, read_view, work_text
from annotator.cli.views.grid import plain
from annotator.core import files
from annotator.core.errors import UserError
from annotator.core.text import listed
from annotator.study.create import create
from annotator.study.own_table import as_toml
from annotator.study.request import Request, plan_of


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
    request = Request(
        annotators=annotators,
        protocol=protocol,
        task=task or (),
        data=data or (),
        seed=seed,
        training=training,
        validation=validation,
        split=split,
        after=after or (),
        per_item=per_item,
        stratify=stratify,
        assign=assign or (),
        consent=consent,
        text=text or (),
        gold=gold,
        gold_after=gold_after,
        empty=empty,
        options=choices,
        options_as=options_as,
        kind=kind,
        scale=scale,
        metric=metric,
        labels=labels,
        unlabelled=unlabelled,
        examples=examples,
        tag=tag or (),
        question=question,
        guidelines=guidelines,
        outputs=outputs or (),
        output_column=output_column,
        criteria=criteria,
        side_by_side=side_by_side,
        budget=budget,
        checks=checks,
        write_protocol=write_protocol,
        encoding=encoding or (),
        header=header or (),
        sheet=sheet or (),
    )
    names = split_list(annotators)
    with working("Drawing the items"):
        plan, remarks = plan_of(request)
        loaded, made = plan.loaded, create(study, plan, names)
    heading = f"Made {study} for {listed(names)}, with seed {seed}."
    show([plain(heading, "bold"), *(() if loaded.built_in else read_view(made)), *map(plain, remarks)])
    show([*draw_view(made), *filter(None, [plain(plan_text(made, gap, models))])])
    show([plain(work_text(made, len(names), at_most=bool(assign)))])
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

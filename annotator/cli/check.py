"""`annotate check`."""

from typing import Annotated

import typer

from annotator.cli.options import (
    DEFAULT_STUDY,
    Data,
    Encoding,
    Header,
    Sheet,
    Split,
    Study,
    Tasks,
    Training,
    Validation,
    file_options,
    validation_size,
)
from annotator.cli.output import next_step, quoted, show, working
from annotator.cli.views.draw import draw_view, read_view
from annotator.core.languages import Language
from annotator.protocol.load import load_protocol
from annotator.study.create import Plan, draw_all
from annotator.tui.preview import previews


def command(
    protocol: Annotated[str, typer.Argument(metavar="PROTOCOL", help="A protocol's name, folder or TOML file.")],
    task: Tasks = None,
    data: Data = None,
    split: Split = None,
    training: Training = None,
    validation: Validation = None,
    items: Annotated[int, typer.Option(min=0, metavar="N", help="How many items of each task to show.")] = 2,
    lang: Annotated[Language, typer.Option(help="The language to show them in.")] = "en",
    encoding: Encoding = None,
    header: Header = None,
    sheet: Sheet = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    with working("Drawing the items"):
        reading = file_options(encoding, header, sheet)
        size = validation_size(validation)
        loaded = load_protocol(protocol)
        made = draw_all(
            Plan(loaded, data=data, tasks=task or (), training=training, validation=size, split=split, options=reading)
        )
    for each in made.drawn:
        show(previews(each.task, each.items[:items], lang))
    show([*(() if loaded.built_in else read_view(made)), *draw_view(made)])
    options = f" --data {quoted(str(data))}" if data else ""
    next_step(
        study, f"init --protocol {quoted(protocol)}{options} --annotators a,b,c", lead="The protocol is sound. Next"
    )

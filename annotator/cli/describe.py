"""`annotate describe`."""

from functools import partial
from typing import Annotated, Literal

import typer

from annotator.cli.options import DEFAULT_STUDY, Study
from annotator.cli.output import next_step, show
from annotator.cli.studies import open_study
from annotator.cli.views.grid import grid
from annotator.study.describe import describe

Detail = partial(typer.Option, metavar="TEXT")


def command(
    population: Annotated[str | None, Detail(help="Who the annotators are.")] = None,
    variety: Annotated[str | None, Detail(help="The variety of Chinese that they speak.")] = None,
    recruitment: Annotated[str | None, Detail(help="How they were found.")] = None,
    pay: Annotated[str | None, Detail(help="What they were paid.")] = None,
    consent: Annotated[str | None, Detail(help="How they consented.")] = None,
    ethics: Annotated[str | None, Detail(help="Which body reviewed the study, or why none did.")] = None,
    exposure: Annotated[str | None, Detail(help="Whether they could have seen the items before.")] = None,
    book: Annotated[Literal["open", "closed"] | None, typer.Option(help="Whether they could look things up.")] = None,
    tools: Annotated[str | None, Detail(help="What they were allowed to consult.")] = None,
    instructions: Annotated[str | None, Detail(help="Whether models got the same instructions and examples.")] = None,
    study: Study = DEFAULT_STUDY,
) -> None:
    given = {
        "population": population,
        "variety": variety,
        "recruitment": recruitment,
        "pay": pay,
        "consent": consent,
        "ethics": ethics,
        "exposure": exposure,
        "book": book,
        "tools": tools,
        "instructions": instructions,
    }
    with open_study(study) as store:
        known = describe(store, given)
    show([grid(["Option", "In the report"], ([f"--{key}", known.get(key, "not reported")] for key in given))])
    next_step(study, "export --format report --out report.html")

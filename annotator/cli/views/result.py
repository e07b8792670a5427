"""The result in the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType

from annotator.cli.views.grid import grid, plain
from annotator.exports import model_sections, sections, system_sections
from annotator.exports.sections import Section
from annotator.results.record import Result


def rendered(section: Section, prefix: str = "") -> Iterator[RenderableType]:
    yield plain(prefix + section.title, "bold")
    yield grid(section.headers, section.rows, section.footer or ())
    yield from map(plain, section.notes)


def models_view(result: Result) -> Iterator[RenderableType]:
    """The overall verdicts come last, to stay on the screen."""
    tables = [
        *model_sections.by_task(result),
        *model_sections.pairs(result),
        *model_sections.overall(result),
        *system_sections.judges(result),
    ]
    for number, section in enumerate(tables):
        if number:
            yield ""
        yield from rendered(section)


def result_view(result: Result) -> Iterator[RenderableType]:
    yield from rendered(sections.summary(result))
    for section in system_sections.systems(result):
        yield ""
        yield from rendered(section)
    if result.models or any(task.judges for task in result.tasks):
        yield ""
        yield from models_view(result)
    for task in result.tasks:
        for section in model_sections.on_task(task) if task.detail and len(result.tasks) > 1 else ():
            yield ""
            yield from rendered(section)
        for section in sections.details(task) + sections.mistakes(task):
            yield ""
            yield from rendered(section, f"{task.task}: ")

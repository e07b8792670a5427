"""The result in the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType

from annotator.cli.views.grid import grid, plain
from annotator.exports import sections
from annotator.exports.sections import Section
from annotator.results.record import Result


def rendered(section: Section, prefix: str = "") -> Iterator[RenderableType]:
    yield plain(prefix + section.title, "bold")
    yield grid(section.headers, section.rows, section.footer or ())
    yield from map(plain, section.notes)


def result_view(result: Result) -> Iterator[RenderableType]:
    yield from rendered(sections.summary(result))
    for section in sections.comparisons(result):
        yield ""
        yield from rendered(section)
    for task in result.tasks:
        for section in sections.details(task) + sections.confusions(task):
            yield ""
            yield from rendered(section, f"{task.task}: ")

"""The result in the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType

from annotator.analysis.result import Result
from annotator.reports import tables
from annotator.reports.grid import grid, plain
from annotator.reports.tables import Section


def rendered(section: Section, prefix: str = "") -> Iterator[RenderableType]:
    yield plain(prefix + section.title, "bold")
    yield grid(section.headers, section.rows, section.footer or ())
    yield from map(plain, section.notes)


def result_view(result: Result) -> Iterator[RenderableType]:
    yield from rendered(tables.summary(result))
    for section in tables.comparisons(result):
        yield ""
        yield from rendered(section)
    for task in result.tasks:
        for section in tables.details(task):
            yield ""
            yield from rendered(section, f"{task.task}: ")

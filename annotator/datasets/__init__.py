"""How a data set's files become flat rows. A task names its layout in `[data]`."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module

from annotator.core.errors import UserError, suggestion
from annotator.core.records import Row
from annotator.core.spec import Task
from annotator.readers.sources import Source

# A layout is a module here with `read(sources, task)`. The draw calls it twice and needs the same rows.
LAYOUTS = ("table", "exam", "outputs", "squad", "c3", "chid", "aspects", "cleva", "parallel", "sayings", "hkcancor")


def read_rows(sources: list[Source], task: Task) -> Iterator[Row]:
    layout = task.data.layout
    if layout not in LAYOUTS:
        raise UserError(f"Task {task.name} names the layout '{layout}'.", suggestion(layout, LAYOUTS))
    read: Callable[[list[Source], Task], Iterable[Row]] = import_module(f"{__name__}.{layout}").read
    return iter(read(sources, task))

"""Each person's active minutes, as CSV."""

from annotator.core.csv_text import write_csv
from annotator.exports.format import Export, Format, Request
from annotator.results.timesheet import TimeSpent, timesheet


def write(request: Request) -> Export:
    return Export(write_csv(TimeSpent._fields, timesheet(request.store, request.task_names)), is_csv=True)


FORMAT = Format(write, (".csv",))

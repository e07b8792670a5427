"""Each person's active minutes, as CSV, and what they come to at an hourly rate."""

from decimal import ROUND_HALF_UP, Decimal

from annotator.core.csv_text import write_csv
from annotator.core.text import listed
from annotator.exports.format import Export, Format, Request
from annotator.results.timesheet import TimeSpent, timesheet


def _pay(minutes: float, rate: float) -> str:
    """From the minutes as they are printed, so that anyone can check it."""
    return str((Decimal(str(minutes)) * Decimal(str(rate)) / 60).quantize(Decimal("0.01"), ROUND_HALF_UP))


def write(request: Request) -> Export:
    rows, rate = timesheet(request.store, request.task_names), request.rate
    if rate is None:
        return Export(write_csv(TimeSpent._fields, rows), is_csv=True)
    paid = [(*row, _pay(row.total_minutes, rate)) for row in rows]
    untimed = [row.annotator for row in rows if row.untimed_answers or row.imported_minutes]
    remarks = [f"The pay of {listed(untimed)} leaves out work in workbooks and imported tables."] if untimed else []
    return Export(write_csv((*TimeSpent._fields, "pay"), paid), remarks, is_csv=True)


FORMAT = Format(write, (".csv",))

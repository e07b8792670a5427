"""The report: one HTML file that needs no network."""

from annotator.core.text import listed
from annotator.exports import names
from annotator.exports.format import Export, Format, Request
from annotator.exports.report import charts, methods
from annotator.exports.report.page import page
from annotator.results.report_facts import report_facts


def write(request: Request) -> Export:
    facts = report_facts(request.store, request.task_names, real_names=request.real_names)
    missing = [name.lower() for name, value in methods.checklist(facts) if value is None]
    return Export(
        page(facts, charts.plots(facts.result, facts.rounds)),
        [f"Not reported: {listed(missing)}. Fill them in with `annotate describe`."] if missing else [],
        names_in=names.in_descriptions(request.store, request.tasks),
    )


FORMAT = Format(write, (".html", ".htm"), public=True)

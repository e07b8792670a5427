"""The report: one HTML file that needs no network."""

from annotator.core.text import listed
from annotator.exports import names
from annotator.exports.format import Export, Format, Request
from annotator.exports.report.checklist import checklist
from annotator.exports.report.page import page
from annotator.results.item_table import item_table
from annotator.results.report_facts import ReportFacts, names_to_publish, report_facts

ON_GOLDS = "It shows the items with their golds, so keep it from a panel. --no-items leaves them out."


def facts_for(request: Request) -> ReportFacts:
    facts = report_facts(request.store, request.task_names, real_names=request.real_names)
    request.as_asked(facts.result)
    return facts


def on_lost_rounds(facts: ReportFacts) -> list[str]:
    return [
        f"Round {number} was not found, so it is given as it stood when this study was made. "
        f"For its later models, put {name} beside this study."
        for number, name in facts.lost_rounds.items()
    ]


def write(request: Request) -> Export:
    store, facts = request.store, facts_for(request)
    called = names_to_publish(store, real_names=request.real_names)
    tables = [item_table(store, task, called) for task in request.tasks] if request.with_items else None
    remarks = on_lost_rounds(facts)
    if missing := [f"--{entry.option}" for entry in checklist(facts) if entry.option]:
        remarks.append(f"Not reported: {listed(missing, 12)}. Fill them in with `annotate describe`.")
    if any(row.gold for table in tables or () for row in table.rows):
        remarks.append(ON_GOLDS)
    return Export(
        page(facts, tables, request.language),
        remarks,
        names_in=[
            *names.in_descriptions(store, request.tasks),
            *names.in_tags(store, request.tasks),
            *names.in_answers(store, tables or ()),
        ],
    )


FORMAT = Format(write, (".html", ".htm"), public=True)

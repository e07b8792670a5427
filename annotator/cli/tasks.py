"""`annotate tasks`."""

from annotator.cli.options import DEFAULT_STUDY, Protocol, Study
from annotator.cli.output import show, tell
from annotator.cli.views.grid import grid, plain
from annotator.core.languages import worded
from annotator.protocol.load import built_in_names, load_protocol


def command(protocol: Protocol = None, study: Study = DEFAULT_STUDY) -> None:
    for name in [protocol] if protocol else sorted(built_in_names(), key=lambda each: each != "fewclue"):
        loaded = load_protocol(name)
        rows = [
            [
                task.name,
                worded(task.title),
                f"{task.kind}, {len(task.labels)} labels" if task.labels else task.kind,
                ", ".join(task.data.splits) or "built in",
            ]
            for task in loaded.tasks
        ]
        table = grid(["Task", "What", "Answer", "Splits"], rows) if rows else plain("Its tasks come from --data.")
        show([plain(f"{loaded.protocol.name}: {loaded.protocol.title}", "bold"), table, ""])
    tell("Next: annotate fetch fewclue, then annotate init --protocol fewclue --annotators a,b,c")

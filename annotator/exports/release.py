"""A folder for reviewers. Its tables are made from its own study.db, so that they can make each again."""

import tempfile
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from msgspec import structs

from annotator.core import files
from annotator.core.csv_text import write_csv
from annotator.core.errors import UserError
from annotator.core.text import indented_json
from annotator.exports import answers, details, items, judgements, leaderboard, report
from annotator.exports.format import Export, Format, Request
from annotator.exports.report.finding import finding
from annotator.exports.report.page import paragraphs
from annotator.results.baseline import analyse
from annotator.store import predictions, slots
from annotator.store.study_file import Store
from annotator.study.public_copy import write_copy


def write(request: Request) -> Export:
    folder = request.destination("FOLDER").resolve()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{request.out} is not empty, and is never overwritten.", "Name a new folder.")
    files.check_destination(folder, overwrite=True)
    leaderboard.require_complete(analyse(request.store, tasks=request.task_names), request)
    own_report = report.write(request)  # it alone has the counts of backgrounds, and can look for people's names
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}.") as temporary:
        (draft := Path(temporary, "release")).mkdir(0o700)
        write_copy(
            request.store,
            draft / "study.db",
            request.tasks,
            real_names=request.real_names,
            with_published=request.with_published,
        )
        with Store.open(draft / "study.db") as copy:
            made = _files(structs.replace(request, store=copy, out=None, with_excluded=True))
        for name, export in (made | {"report.html": own_report}).items():
            (draft / name).write_bytes(export.encoded())
        if folder.exists():
            folder.rmdir()
        draft.rename(folder)
    remarks = [f"Wrote {request.out}. It holds the items and their golds, so check that their licence allows that."]
    return Export(
        None, remarks + [each for each in own_report.remarks if each != report.ON_GOLDS], names_in=own_report.names_in
    )


def _files(request: Request) -> dict[str, Export]:
    store, facts = request.store, report.facts_for(request)
    made = {
        "result.json": Export(indented_json(analyse(store, detail=True))),
        "items.jsonl": items.write(request),
        "answers.csv": answers.write(structs.replace(request, with_excluded=False)),
        "details.csv": details.write(request),
    }
    if facts.conduct.excluded:
        made["answers-with-excluded.csv"] = answers.write(request)
    if len({store.tasks[each.task].kind for each in facts.result.tasks if each.systems}) == 1:
        made["judgements.csv"] = judgements.write(request)
    if facts.result.has_leaderboard:
        made["leaderboard.md"] = leaderboard.write(request)
    if facts.result.models or any(task.judges for task in facts.result.tasks):
        made["predictions.csv"] = _predictions(store)
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), undefined=StrictUndefined, trim_blocks=True)
    templates.filters["text"] = leaderboard.markdown_text
    readme = templates.get_template("release.md").render(
        facts=facts, finding=finding(facts.result), methods=paragraphs(facts, request.language), files=made
    )
    return made | {"README.md": Export(readme)}


def _predictions(store: Store) -> Export:
    ids = [None, *slots.item_ids(store)]
    rows = (
        (task, model, ids[item], None if each.value is None else kind.answer.cell(each.value), each.unclear)
        for task, kind in store.kinds.items()
        for model, given in predictions.of_task(store, task).items()
        for item, each in given.items()
    )
    return Export(write_csv(("task", "model", "item", "prediction", "unclear"), rows), is_csv=True)


FORMAT = Format(write, (), public=True)

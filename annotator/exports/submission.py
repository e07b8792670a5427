"""The benchmark's own zip of prediction files, from a study over the whole test file."""

import io
import json
import zipfile

from annotator.core.errors import UserError, suggestion
from annotator.core.spec import Submission, Task
from annotator.core.text import counted, listed
from annotator.exports.format import Export, Format, Request
from annotator.results.snapshot import take_snapshot
from annotator.store import golds, panel
from annotator.store.study_file import Store


def write(request: Request) -> Export:
    """Tasks that the leaderboard does not take are skipped."""
    store, draws = request.store, golds.provenance(request.store).draws
    texts = {
        f"{_stem(task.submission, request.clue_version, draws[task.name].split)}_predict.json": _predictions(
            store, task, task.submission
        )
        for task in request.tasks
        if task.submission
    }
    if not texts:
        raise UserError("No task of this study has a leaderboard to submit to.", "Use --format leaderboard or dataset.")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        if any(member.simulated for member in panel.members(store)):
            archive.comment = b"Simulated annotators took part: these are not human answers."
        for name, text in texts.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)
    request.destination("submission.zip")
    advice = "It is for the benchmark's organisers: contest rules forbid entering people's labels as a system."
    return Export(packed.getvalue(), [f"It holds {listed(texts, 12)}.", advice])


def _stem(form: Submission, version: str | None, split: str) -> str:
    """Each version has its own test file, so the study's split says which it is for."""
    own = next((name for name, older in form.older.items() if older == split), list(form.stems)[-1])
    if version is None or "any" in form.stems:
        return form.stems.get(own) or form.stems["any"]
    if (asked := version.lstrip("vV")) not in form.stems:
        raise UserError(f"The leaderboard has no version '{version}'.", suggestion(version, form.stems))
    if form.older and asked != own:
        raise UserError(
            f"Version {asked} has its own test file, and this study is of the split {split}.",
            f"Make a study with --split {form.older.get(asked, form.split)}, or leave out --clue-version.",
        )
    return form.stems[asked]


def _predictions(store: Store, task: Task, form: Submission) -> str:
    provenance = golds.provenance(store)
    report, snapshot = provenance.draws[task.name], take_snapshot(store, task)
    covered, rows = sum(len(each.origin.rows) for each in snapshot.drawn), report.pools[0].rows
    if report.split not in (form.split, *form.older.values()) or covered < rows:
        raise UserError(
            f"A submission is scored line by line against the whole {form.split} file, and {task.name} has "
            f"{covered:,} of the {rows:,} rows of {listed(report.pools[0].files)}.",
            f"Make a study with --split {form.split} --validation all; for this one, use --format leaderboard.",
        )
    answers = zip(snapshot.counted_items, snapshot.panel_answers(provenance.seed), strict=True)
    chosen = {each.item.id: snapshot.kind.answer.cell(answer) for each, (answer, _) in answers if answer is not None}
    lines: dict[int, tuple[object, object]] = {}
    lacking = []
    for each in snapshot.drawn:
        if (answer := chosen.get(each.item.id)) is None:
            lacking.append(each.item.id)
            continue
        for row, own_id in each.origin.rows:
            lines[row] = row if own_id is None else own_id, int(answer) if form.type == "integer" else answer
    if lacking:
        raise UserError(
            f"{task.name} has {counted(len(lacking), 'item')} with too few "
            f"answers or only abstentions: {listed(lacking, 3)}.",
            "An answer is never filled in. Have the panel answer them.",
        )
    ordered = [lines[row] for row in range(rows)]
    if form.shape == "object":
        return json.dumps(dict(ordered), ensure_ascii=False, indent=4) + "\n"
    return "".join(
        json.dumps({"id": own_id, form.key: answer}, ensure_ascii=False) + "\n" for own_id, answer in ordered
    )


FORMAT = Format(write, (".zip",))

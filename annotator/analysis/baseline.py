"""The result record of a study."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from annotator.analysis import diagnosis
from annotator.analysis.ballots import Ballots
from annotator.analysis.models import compare_models
from annotator.analysis.result import Exclusion, Method, OtherRow, Result, TaskResult, Variant
from annotator.analysis.scoring import add_overall, mean_of, score_task
from annotator.analysis.snapshot import TaskSnapshot, decisions, take_snapshot, training_scores
from annotator.analysis.vote import tally
from annotator.records import Decision
from annotator.store import golds, panel, slots
from annotator.store.study_file import Store
from annotator.text import counted, listed


def analyse(store: Store, *, tasks: Sequence[str] = (), method: Method = "vote", detail: bool = False) -> Result:
    protocol, provenance = store.setup.protocol, golds.provenance(store)
    members = panel.members(store)
    result = Result(
        protocol=protocol.name,
        title=protocol.title or protocol.name,
        method=method,
        simulated=any(member.simulated for member in members),
        excluded=[Exclusion(member.name, member.excluded) for member in members if member.excluded],
        published_source=protocol.published_source,
        rounds=provenance.rounds,
    )
    for spec in store.chosen_tasks(tasks):
        snapshot = take_snapshot(store, spec)
        task = _task_result(store, snapshot, provenance.seed, method)
        if detail or protocol.pass_mark is not None:
            training = training_scores(store, spec)
            if failed := [who for who, score in training.items() if score < (protocol.pass_mark or 0)]:
                result.notes.append(f"{spec.name}: {len(failed)} of the panel scored under the training pass mark.")
            if detail:
                excluded = {each.name for each in result.excluded}
                people = diagnosis.annotator_results(tally(snapshot.everyone), training, protocol.pass_mark, excluded)
                task.detail = diagnosis.diagnose(snapshot.votes, provenance.seed, people, snapshot.counted_items)
        result.tasks.append(task)
    add_overall(result)
    _add_other_rows(result, store)
    result.complete = all(task.complete for task in result.tasks)
    result.notes += _notes(result, store)
    return result


def _task_result(store: Store, snapshot: TaskSnapshot, seed: int, method: Method) -> TaskResult:
    name, votes = snapshot.task.name, snapshot.votes
    result = score_task(votes, seed, method)
    result.left_out = len(snapshot.drawn) - result.items
    result.complete = not result.left_out
    result.labelled = snapshot.everyone.has_gold
    result.pending = len(snapshot.ballots.label) - result.answers
    result.imported, result.aids = snapshot.imported, snapshot.aids
    if any(member.excluded for member in snapshot.members):
        ballots, keep = snapshot.counted(with_excluded=True)
        result.with_excluded = _variant(ballots.of_items(keep))
    if votes.ballots.has_gold and (rulings := decisions(store, name)):
        result.corrected = _variant(_corrected(votes.ballots, rulings))
    numbers = np.array(snapshot.numbers)[snapshot.has_quorum].tolist()
    predictions = {model: [given[n] for n in numbers] for model, given in golds.predictions(store, name).items()}
    result.models = compare_models(votes, predictions, seed)
    human_rows = (row for row in store.setup.protocol.published if row.human and name in row.scores)
    result.published_human = next((row.scores[name] for row in human_rows), None)
    return result


def _variant(ballots: Ballots) -> Variant:
    return Variant(100 * float(tally(ballots).headline().mean()) if ballots.has_gold else None, len(ballots.ids))


def _corrected(ballots: Ballots, rulings: dict[str, Decision]) -> Ballots:
    ruled = [rulings.get(item) for item in ballots.ids]
    corrected = [
        (ruling.value,) if ruling and ruling.action == "correct" and ruling.value else gold
        for ruling, gold in zip(ruled, ballots.golds, strict=True)
    ]
    return replace(ballots, golds=corrected).of_items(np.array([not (r and r.action == "drop") for r in ruled]))


def _add_other_rows(result: Result, store: Store) -> None:
    scored = [task for task in result.tasks if task.score is not None]
    names = [task.task for task in result.tasks]

    def row(name: str, human: bool, scores: dict[str, float]) -> OtherRow:
        shown = {task: scores[task] for task in names if task in scores}
        return OtherRow(name, human, shown, mean_of(scores.get(task.task) for task in scored))

    models: dict[str, dict[str, float]] = {}
    for task in scored:
        for model in task.models:
            models.setdefault(model.name, {})[task.task] = model.score
    result.models = [row(name, False, scores) for name, scores in models.items()]
    published = (row(each.name, each.human, each.scores) for each in store.setup.protocol.published)
    result.published = [each for each in published if each.scores]
    result.whole_benchmark = {task.task for task in scored} == set(store.setup.protocol.tasks)
    if result.excluded:
        result.with_excluded = mean_of((task.with_excluded or task).score for task in scored)
    if any(task.corrected for task in scored):
        result.corrected = mean_of((task.corrected or task).score for task in scored)


def _still_answering(result: Result, store: Store) -> int:
    def has_more(member: panel.Member) -> bool:
        lists = (slots.ListId(store.task_ids[task.task], "validation", member.id) for task in result.tasks)
        return any(slots.next_open(store, own) is not None for own in lists)

    return sum(member.active and has_more(member) for member in panel.members(store))


def _notes(result: Result, store: Store) -> list[str]:
    """What anyone who cites the score needs to know. No annotator is named."""
    protocol = store.setup.protocol
    scored = [task.task for task in result.tasks if task.score is not None]
    notes = []
    if not result.complete:
        waiting = counted(sum(task.left_out for task in result.tasks), "item")
        so_far = counted(sum(task.pending for task in result.tasks), "answer")
        notes.append(
            f"Provisional: the study is incomplete. Left out for want of a quorum: {waiting}, with {so_far} so far."
        )
    elif busy := _still_answering(result, store):
        notes.append(
            f"Every item has its quorum, but answers still to come from {busy} of the panel may change the score."
        )
    if scored and not result.whole_benchmark:
        own = len(set(scored) & set(protocol.tasks))
        others = f" and {len(scored) - own} from outside it" if len(scored) > own else ""
        notes.append(
            f"The overall score covers {own} of the benchmark's {counted(len(protocol.tasks), 'task')}{others}."
        )
    if small := [task.task for task in result.tasks if 0 < task.responses[0] < protocol.minimum_panel]:
        notes.append(f"The panel is below the protocol's minimum of {protocol.minimum_panel} in {listed(small, 3)}.")
    if result.with_excluded is not None:
        people = counted(len(result.excluded), "excluded annotator")
        notes.append(f"With the answers of {people}, the overall score is {result.with_excluded:.1f}.")
    if result.corrected is not None:
        notes.append(f"Against the gold as corrected in review, the overall score is {result.corrected:.1f}.")
    if imported := sum(task.imported for task in result.tasks):
        notes.append(f"Imported from elsewhere: {counted(imported, 'answer')}.")
    if aided := [task.task for task in result.tasks if task.aids]:
        notes.append(f"Reading aids were used in {listed(aided, 3)}.")
    return notes

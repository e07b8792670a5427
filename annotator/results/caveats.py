"""What anyone who cites a score needs to know. No annotator is named."""

from annotator.core.text import counted, listed
from annotator.results import log
from annotator.results.annotators import is_below
from annotator.results.record import Result
from annotator.results.snapshot import training_scores
from annotator.store import events, passing, predictions, slots
from annotator.store.study_file import Store


def on_simulation(result: Result) -> list[str]:
    return ["Simulated annotators took part: this is not a human baseline."] if result.simulated else []


def on_the_panel(result: Result, store: Store) -> list[str]:
    protocol, notes = store.setup.protocol, on_simulation(result)
    for task in result.tasks if protocol.pass_mark is not None else ():
        if protocol.pass_mark_binds:
            if barred := len(passing.barred(store, task.task)):
                notes.append(f"{task.task}: {barred} of the panel missed the training pass mark, and took no part.")
            continue
        scores = training_scores(store, store.tasks[task.task]).values()
        if failed := sum(is_below(score, protocol.pass_mark) for score in scores):
            notes.append(f"{task.task}: {failed} of the panel scored under the training pass mark.")
    if not result.complete:
        waiting = counted(sum(task.left_out for task in result.tasks), "item")
        so_far = counted(sum(task.pending for task in result.tasks), "answer")
        notes.append(
            f"Provisional: the study is incomplete. Left out for too few answers: {waiting}, with {so_far} so far."
        )
    elif busy := _still_answering(result, store):
        notes.append(
            f"Every item has its quorum, but answers still to come from {busy} of the panel may change the result."
        )
    if small := [task.task for task in result.tasks if 0 < task.responses[0] < protocol.minimum_panel]:
        notes.append(f"The panel is below the protocol's minimum of {protocol.minimum_panel} in {listed(small, 3)}.")
    if imported := sum(task.imported for task in result.tasks):
        notes.append(f"Imported from elsewhere: {counted(imported, 'answer')}.")
    if filled := sum(task.from_workbooks for task in result.tasks):
        notes.append(f"From workbooks, which enforce no training, discussion or order: {counted(filled, 'answer')}.")
    if aided := [task.task for task in result.tasks if task.aids]:
        notes.append(f"Reading aids were used in {listed(aided, 3)}.")
    return notes + _on_abstentions(result) + _on_changes(result, store)


def _on_abstentions(result: Result) -> list[str]:
    notes = []
    for task in result.tasks:
        if task.answers and task.abstentions == task.answers:
            notes.append(f"{task.task}: every answer is an abstention.")
        elif task.judging and (prompts := task.judging.abstained_prompts):
            notes.append(f"{task.task}: left out {counted(prompts, 'prompt')} on which everyone abstained.")
    return notes


def _on_changes(result: Result, store: Store) -> list[str]:
    tasks = [task.task for task in result.tasks]
    changes = [entry for _, entry in events.logged(store) if entry.timing and entry.task in ("", *tasks)]
    notes = list(dict.fromkeys(log.for_publishing(each, {}) for each in changes if each.timing == "results_seen"))
    for task in dict.fromkeys(each.task for each in changes if each.action == "added_items"):
        if behind := list(dict.fromkeys(predictions.behind(store, task))):
            notes.append(
                f"{task}: {listed(behind)} must be compared again, or will be left out once the added items count."
            )
    return notes


def on_strata(result: Result) -> list[str]:
    notes = []
    for task in result.tasks:
        if not (task.strata and task.score is not None):
            continue
        tag, scored, total = task.strata.tag, task.strata.scored, task.strata.total
        some = (
            f" That is not all {total:,}{', as the published rows are' if result.published else ''}."
            if scored < total
            else ""
        )
        how = "is the mean over" if task.strata.is_mean else "pools the items, with equal weight for each of"
        notes.append(f"{task.task}: the score {how} {counted(scored, 'value')} of {tag}.{some}")
        if task.strata.own_subjects:
            notes.append(f"{task.task}: annotators were given their own subjects, so each rests on different people.")
    return notes


def on_the_overall_score(result: Result, store: Store) -> list[str]:
    benchmark, notes = store.setup.protocol.tasks, []
    scored = [task.task for task in result.tasks if task.score is not None]
    if scored and not result.whole_benchmark:
        own = len(set(scored) & set(benchmark))
        others = f" and {len(scored) - own} from outside it" if len(scored) > own else ""
        notes.append(f"The overall score covers {own} of the benchmark's {counted(len(benchmark), 'task')}{others}.")
    if result.with_excluded is not None:
        people = counted(len(result.excluded), "excluded annotator")
        notes.append(f"With the answers of {people}, the overall score is {result.with_excluded:.1f}.")
    if result.corrected is not None:
        notes.append(f"Against the gold as corrected in review, the overall score is {result.corrected:.1f}.")
    return notes


def _still_answering(result: Result, store: Store) -> int:
    lists = (
        slots.ListId(store.task_ids[task.task], "validation", member.id)
        for task in result.tasks
        for member in passing.members(store, task.task)
        if member.active
    )
    return len({own.annotator for own in lists if slots.next_open(store, own) is not None})

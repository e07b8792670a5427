"""What anyone who cites a score needs to know. No annotator is named."""

from annotator.core.text import counted, listed
from annotator.results.annotators import is_below
from annotator.results.record import Result
from annotator.results.snapshot import training_scores
from annotator.store import panel, slots
from annotator.store.study_file import Store


def on_simulation(result: Result) -> list[str]:
    return ["Simulated annotators took part: this is not a human baseline."] if result.simulated else []


def on_the_panel(result: Result, store: Store) -> list[str]:
    protocol, notes = store.setup.protocol, on_simulation(result)
    for task in result.tasks if protocol.pass_mark is not None else ():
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
            notes.append(
                f"{task.task}: annotators were given their own subjects, so no one person is known to reach this score."
            )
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
    def has_more(member: panel.Member) -> bool:
        lists = (slots.ListId(store.task_ids[task.task], "validation", member.id) for task in result.tasks)
        return any(slots.next_open(store, own) is not None for own in lists)

    return sum(member.active and has_more(member) for member in panel.members(store))

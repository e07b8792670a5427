"""The result record of a study."""

from collections.abc import Sequence

import numpy as np
from msgspec import structs

from annotator.core.records import Decision, stratum_count
from annotator.kinds import Kind
from annotator.results import caveats, models
from annotator.results.annotators import annotator_results
from annotator.results.diagnosis import diagnose
from annotator.results.judged_study import add_judging
from annotator.results.judges import best_first, judge_result
from annotator.results.models import Run
from annotator.results.record import Exclusion, Method, OtherRow, Result, TaskResult, Variant
from annotator.results.snapshot import TaskSnapshot, take_snapshot, training_scores
from annotator.results.task_scores import ScoredTask, add_scores, headline_sheet, mean_of, score_task
from annotator.scoring.alt_test import EPSILON
from annotator.scoring.ballots import Ballots
from annotator.store import events, golds, panel
from annotator.store.study_file import Store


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
    scored: list[ScoredTask] = []
    runs: dict[str, list[Run]] = {}
    for spec in store.chosen_tasks(tasks):
        snapshot = take_snapshot(store, spec)
        (task, with_score), own = _task_result(store, snapshot, provenance.seed, method), {}
        if with_score:
            scored.append(with_score)
            answers = snapshot.model_answers(store)
            own = {name: models.run_of(with_score, each, provenance.seed) for name, each in answers.items()}
            task.models = models.on_task(own, provenance.seed)
            for name, run in own.items():
                runs.setdefault(name, []).append(run)
        elif not task.labelled:
            add_judging(task, store, snapshot, provenance.seed)
            epsilon, given = float(events.current(store, "epsilon") or EPSILON), snapshot.model_answers(store).items()
            task.judges = best_first([judge_result(snapshot.kind, snapshot.votes, *each, epsilon) for each in given])
        if detail:
            training, excluded = training_scores(store, spec), {each.name for each in result.excluded}
            people = annotator_results(snapshot.kind, snapshot.everyone, training, protocol.pass_mark, excluded)
            task.detail = diagnose(
                snapshot.kind,
                snapshot.votes,
                provenance.seed,
                people,
                snapshot.counted_items,
                {name: run.sheet for name, run in own.items()},
            )
        result.tasks.append(task)
    add_scores(result, scored)
    _add_models(result, runs, provenance.seed)
    _add_other_rows(result, store)
    result.complete = all(task.complete for task in result.tasks)
    result.notes = (
        caveats.on_the_panel(result, store) + caveats.on_strata(result) + caveats.on_the_overall_score(result, store)
    )
    return result


def _task_result(
    store: Store, snapshot: TaskSnapshot, seed: int, method: Method
) -> tuple[TaskResult, ScoredTask | None]:
    kind, votes, name = snapshot.kind, snapshot.votes, snapshot.kind.task.name
    result, scored = score_task(kind, votes, seed, method)
    result.left_out = len(snapshot.drawn) - result.items
    result.complete = not result.left_out
    result.labelled = snapshot.everyone.items.has_gold
    result.pending = len(snapshot.ballots.answer) - result.answers
    result.imported, result.from_workbooks, result.aids = snapshot.imported, snapshot.from_workbooks, snapshot.aids
    if result.strata:
        total = stratum_count(kind.task.data, golds.provenance(store).draws[name])
        result.strata = structs.replace(result.strata, total=total, own_subjects=snapshot.has_own_subjects)
    if any(member.excluded for member in snapshot.members):
        ballots, keep = snapshot.counted(with_excluded=True)
        result.with_excluded = _variant(kind, ballots.of_items(keep))
    if votes.items.has_gold and (rulings := golds.decisions(store, name)):
        result.corrected = _variant(kind, _corrected(votes, rulings))
    human_rows = (row for row in store.setup.protocol.published if row.human and name in row.scores)
    result.published_human = next((row.scores[name] for row in human_rows), None)
    return result, scored


def _variant(kind: Kind, ballots: Ballots) -> Variant:
    score = 100 * kind.headline.value(headline_sheet(kind, ballots)) if ballots.items.has_gold else None
    return Variant(score, len(ballots.items))


def _corrected(ballots: Ballots, rulings: dict[str, Decision]) -> Ballots:
    ruled = [rulings.get(item) for item in ballots.items.ids]
    corrected = [
        (ruling.value,) if ruling and ruling.action == "correct" else gold
        for ruling, gold in zip(ruled, ballots.items.golds, strict=True)
    ]
    return ballots.with_golds(corrected).of_items(np.array([not (r and r.action == "drop") for r in ruled]))


def _add_models(result: Result, runs: dict[str, list[Run]], seed: int) -> None:
    """The best first, and those that lack a task last."""
    tasks = sum(task.score is not None for task in result.tasks)
    for name, overall in models.overall(runs, seed).items():
        scores = {run.task.result.task: 100 * run.scored.estimate.value for run in runs[name]}
        score = overall.score if len(scores) == tasks else None
        result.models.append(OtherRow(name, False, scores, score, at_least=overall.unclear > 0, overall=overall))
    result.models.sort(key=lambda row: (row.score is None, -(row.score or 0), row.name))
    result.pairs = models.pairs({row.name: runs[row.name] for row in result.models}, seed)


def _add_other_rows(result: Result, store: Store) -> None:
    scored = [task for task in result.tasks if task.score is not None]
    names = [task.task for task in result.tasks]

    def row(name: str, human: bool, scores: dict[str, float]) -> OtherRow:
        shown = {task: scores[task] for task in names if task in scores}
        return OtherRow(name, human, shown, mean_of(scores.get(task.task) for task in scored))

    published = (row(each.name, each.human, each.scores) for each in store.setup.protocol.published)
    result.published = [each for each in published if each.scores]
    result.whole_benchmark = {task.task for task in scored} == set(store.setup.protocol.tasks)
    if result.excluded:
        result.with_excluded = mean_of((task.with_excluded or task).score for task in scored)
    if any(task.corrected for task in scored):
        result.corrected = mean_of((task.corrected or task).score for task in scored)

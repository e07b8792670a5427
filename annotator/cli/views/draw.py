"""What `init` says about its draw, and what a study of that size can show."""

import math
from collections import Counter
from collections.abc import Iterator
from statistics import median

from rich.console import RenderableType

from annotator.cli.views.grid import grid, plain
from annotator.core.records import Pool, stratum_count
from annotator.core.spec import Task, columns_of
from annotator.core.text import counted, label_form, listed
from annotator.exports.numbers import count_range
from annotator.kinds import kind_of
from annotator.sampling.dropped import in_words
from annotator.sampling.task_files import Drawn
from annotator.scoring.intervals import wilson
from annotator.scoring.metrics import MeanMetric
from annotator.scoring.planning import items_for_gap, items_overall, resolvable_gap
from annotator.study.create import DrawnStudy

_USUAL_HUMAN_SCORE = 85.0


def read_view(made: DrawnStudy) -> Iterator[RenderableType]:
    for each in made.drawn:
        if each.read:
            rows = counted(sum(pool.rows for pool in each.report.pools), "row")
            columns = (name for name in columns_of(each.task) if name not in each.task.outputs)
            yield plain(f"Read {each.read}: {rows}; columns {listed(columns, 10)}.")


def draw_view(made: DrawnStudy) -> Iterator[RenderableType]:
    rows = []
    for each in made.drawn:
        pools = each.report.pools
        training = [item for item in each.items if item.phase == "training"]
        labels_in = kind_of(each.task).answer.labels_in
        covered = len({label for item in training for answer in item.gold for label in labels_in(answer)})
        labels = f"{covered} of {len(each.task.labels)}" if each.task.labels else ""
        source = "\n".join(f"{_files(pool)} ({pool.usable:,} usable)" for pool in reversed(pools))
        rows.append([each.task.name, len(training), labels, f"{len(each.items) - len(training):,}", source])
    yield grid(["Task", ">Training", ">Its labels", ">Validation", "Drawn from"], rows)
    for each in made.drawn:
        for pool in reversed(each.report.pools):
            if pool.dropped:
                dropped = ", ".join(in_words(pool.dropped, each.task))
                yield plain(f"{each.task.name}: of {pool.rows:,} rows in {_files(pool)}, dropped {dropped}.")
    yield from (plain(_on_strata(each)) for each in made.drawn if each.task.data.stratify)
    yield from (plain(line) for each in made.drawn for line in _on_outputs(each))
    yield from (plain(f"Left out: {why}") for why in made.refused)
    for credit in dict.fromkeys(each.task.credit for each in made.drawn if each.task.credit):
        yield plain(f"Credit: {credit}.")
    if made.past.rounds:
        notes = sum(len(made.past.notes.get(each.task.name, [])) for each in made.drawn)
        yield plain(f"Follows {counted(len(made.past.rounds), 'round')}, and carries {counted(notes, 'note')} forward.")
    if made.per_item:
        yield plain(f"Each item goes to {made.per_item} of the panel.")


def _on_outputs(drawn: Drawn) -> Iterator[str]:
    if not (own := drawn.report.outputs):
        return
    pool, ranker = drawn.report.pools[0], kind_of(drawn.task).ranker
    yield f"Systems: {listed(own.systems, 12)}. Annotators see no name."
    what = "pairs" if ranker and ranker.outputs == 2 else "outputs"
    some = f" of the {own.possible:,} (--budget), spread evenly" if own.taken < own.possible else ""
    by = f", each by {listed(each.value for each in drawn.task.criteria)}" if drawn.task.criteria else ""
    yield f"{counted(pool.validation, 'prompt')} give {own.taken:,} {what}{some}{by}."
    if own.identical:
        yield f"Ties, as the two outputs are the same: {len(own.identical):,}. They count, and are not shown."
    if shared := own.taken - own.different - len(own.identical):
        yield f"The same as another system's, and sharing its answers: {shared:,}."
    if own.hidden_names:
        yield f"Hidden where an output says whose it is: {listed(own.hidden_names)}."
    if pool.training:
        yield f"The panel calibrates on {counted(pool.training, 'other prompt')}, left out of the scores."
    if own.checks:
        yield f"Everyone also gets {counted(own.checks, 'attention check')}."
        runs = Counter((e.origin.check, e.passage) for e in drawn.items if e.phase == "validation")
        checks, usual = (median(size for key, size in runs.items() if key[0] == sort) for sort in (True, False))
        if checks < usual - 1:
            rows = round(usual / max(len(drawn.task.criteria), 1))
            yield f"They stand out, as other prompts have about {rows} {what}. Give each of theirs so many rows too."


def _stratum_sizes(drawn: Drawn) -> list[int]:
    validation = (each for each in drawn.items if each.phase == "validation" and not each.origin.check)
    return list(Counter(label_form(each.origin.tags.get(drawn.task.data.stratify)) for each in validation).values())


def _on_strata(drawn: Drawn) -> str:
    sizes, data = _stratum_sizes(drawn), drawn.task.data
    total = stratum_count(data, drawn.report)
    of_all = f" of the {total:,}" if len(sizes) < total else ""
    return (
        f"{drawn.task.name}: {count_range(sizes)} items for each of {len(sizes):,}{of_all} values of {data.stratify}. "
        "Each value weighs the same in the score."
    )


def _files(pool: Pool) -> str:
    if len(pool.files) > 3:
        return counted(len(pool.files), "file")
    return listed(pool.files) or "the corpus"


def _is_right_or_wrong(task: Task) -> bool:
    headline = kind_of(task).headline
    return isinstance(headline, MeanMetric) and headline.right_or_wrong


def plan_text(made: DrawnStudy, gap: float, models: int) -> str:
    """For tasks that are scored right or wrong."""
    labelled = [each for each in made.drawn if each.report.labelled]
    scored = [each for each in labelled if _is_right_or_wrong(each.task)]
    if not scored:
        return ""
    counts = [each.report.pools[0].validation for each in scored]
    worth = [items_overall(_stratum_sizes(each)) for each in scored]
    humans = [row.scores for row in made.protocol.published if row.human]
    published = [scores[each.task.name] for scores in humans for each in scored if each.task.name in scores]
    human = min(round(sum(published) / len(published)) if published else _USUAL_HUMAN_SCORE, 99) / 100
    lines = [
        f"Planning, if people score about {100 * human:.0f} ({'as published' if published else 'a guess'}) "
        f"and you compare {counted(models, 'model')} (try --models):",
        f"  On {'one task of ' if len(scored) > 1 else ''}{counted(min(counts), 'item')}:",
        *_what_shows(human, min(worth), models),
    ]
    if len(scored) > 1:
        which = "tasks" if len(scored) == len(labelled) else "tasks that are scored right or wrong"
        lines += [f"  Overall, on the {len(scored)} {which}:", *_what_shows(human, items_overall(worth), models)]
    if gap < 100 * human:
        needed = items_for_gap(human, gap / 100, models)
        overall = f" in one task, or {math.ceil(needed / len(scored)):,} a task overall" if len(scored) > 1 else ""
        lines.append(f"  A gap of {gap:g} points needs {needed:,} items{overall} (try --gap).")
    return "\n".join(lines)


def _what_shows(human: float, items: float, models: int) -> list[str]:
    (low, high), gap = wilson(human, items), resolvable_gap(human, items, models)
    return [
        f"    The 95% interval will be about {100 * low:.0f} to {100 * high:.0f}.",
        f"    A model must be {100 * gap:.{0 if gap >= 0.1 else 1}f} points behind for the gap to show (80% power)."
        if gap
        else "    That is too few to tell people from any model.",
    ]

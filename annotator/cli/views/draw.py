"""What `init` says about its draw, and what a study of that size can show."""

import math
from collections import Counter
from collections.abc import Iterator
from statistics import median

from rich.console import RenderableType

from annotator.cli.views.grid import grid, plain
from annotator.core.records import Pool, stratum_count
from annotator.core.spec import columns_of
from annotator.core.text import counted, listed
from annotator.exports.numbers import count_range
from annotator.kinds import kind_of
from annotator.sampling.dropped import in_words
from annotator.sampling.task_files import Drawn
from annotator.study.create import DrawnStudy
from annotator.study.planning import (
    SECONDS_TO_ANSWER,
    WORDS_A_MINUTE,
    Precision,
    outlook,
    reading_time,
    rounded_time,
    stratum_sizes,
)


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
        validation = sum(item.phase == "validation" for item in each.items)
        retry = len(each.items) - len(training) - validation
        trained_on = f"{len(training)} + {retry}" if retry else len(training)
        rows.append([each.task.name, trained_on, labels, f"{validation:,}", source])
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
    if pool.training and (prompts := {each.passage for each in drawn.items if each.phase == "training"}):
        yield f"The panel calibrates on {counted(len(prompts), 'other prompt')}, left out of the scores."
    if own.checks:
        yield f"Everyone also gets {counted(own.checks, 'attention check')}."
        runs = Counter((e.origin.check, e.passage) for e in drawn.items if e.phase == "validation")
        checks, usual = (median(size for key, size in runs.items() if key[0] == sort) for sort in (True, False))
        if checks < usual - 1:
            rows = round(usual / len(drawn.task.criterion_values))
            yield f"They stand out, as other prompts have about {rows} {what}. Give each of theirs so many rows too."


def _on_strata(drawn: Drawn) -> str:
    sizes, data = stratum_sizes(drawn), drawn.task.data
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


def plan_text(made: DrawnStudy, gap: float, models: int) -> str:
    """For tasks that are scored right or wrong."""
    if not (ahead := outlook(made, gap, models)):
        return ""
    lines = [
        f"Planning, if people score about {100 * ahead.human:.0f} ({'as published' if ahead.published else 'a guess'}) "
        f"and you compare {counted(models, 'model')} (try --models):",
        f"  On {'one task of ' if ahead.overall else ''}{counted(ahead.items, 'item')}:",
        *_what_shows(ahead.one_task),
    ]
    if ahead.overall:
        which = "tasks" if ahead.every_task else "tasks that are scored right or wrong"
        lines += [f"  Overall, on the {ahead.tasks} {which}:", *_what_shows(ahead.overall)]
    if ahead.needed:
        overall = f" in one task, or {math.ceil(ahead.needed / ahead.tasks):,} a task overall" if ahead.overall else ""
        lines.append(f"  A gap of {gap:g} points needs {ahead.needed:,} items{overall} (try --gap).")
    return "\n".join(lines)


def _what_shows(precision: Precision) -> list[str]:
    return [
        f"    The 95% interval will be about {100 * precision.low:.0f} to {100 * precision.high:.0f}.",
        f"    A model must be {precision.points} points behind for the gap to show (80% power)."
        if precision.gap
        else "    That is too few to tell people from any model.",
    ]


def work_text(made: DrawnStudy, people: int, *, at_most: bool) -> str:
    """`at_most` is for a panel in which some have only their own subjects."""
    work = reading_time(made).shared(people, made.per_item)
    return (
        f"Work: {'at most ' if at_most else ''}about {_duration(work.each)} for each person, "
        f"and {_duration(work.in_all)} in all.\n"
        f"  That is at {WORDS_A_MINUTE} Chinese characters or other words a minute, "
        f"and {SECONDS_TO_ANSWER} seconds an answer.\n"
        "  Guidelines, discussion, long typing and breaks are extra."
    )


def _duration(seconds: float) -> str:
    number, unit = rounded_time(seconds)
    return f"{number:,} {unit}{'' if number == 1 else 's'}"

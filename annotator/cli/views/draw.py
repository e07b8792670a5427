"""What `init` says about its draw, and what a study of that size can show."""

from collections.abc import Iterator

from rich.console import RenderableType

from annotator.cli.views.grid import grid, plain
from annotator.core.records import Pool
from annotator.core.spec import Task, columns_of
from annotator.core.text import counted, listed
from annotator.kinds import kind_of
from annotator.sampling.dropped import in_words
from annotator.scoring import planning
from annotator.scoring.intervals import wilson
from annotator.scoring.metrics import MeanMetric
from annotator.study.create import DrawnStudy

_USUAL_HUMAN_SCORE = 85.0


def read_view(made: DrawnStudy) -> Iterator[RenderableType]:
    for each in made.drawn:
        if each.read:
            rows = counted(sum(pool.rows for pool in each.report.pools), "row")
            yield plain(f"Read {each.read}: {rows}; columns {listed(columns_of(each.task), 10)}.")


def draw_view(made: DrawnStudy) -> Iterator[RenderableType]:
    rows = []
    for each in made.drawn:
        pools = each.report.pools
        training = [item for item in each.items if item.phase == "training"]
        covered = len({label for item in training for label in item.gold})
        labels = f"{covered} of {len(each.task.labels)}" if each.task.labels else ""
        source = "\n".join(f"{_files(pool)} ({pool.usable:,} usable)" for pool in reversed(pools))
        rows.append([each.task.name, len(training), labels, f"{pools[0].validation:,}", source])
    yield grid(["Task", ">Training", ">Its labels", ">Validation", "Drawn from"], rows)
    for each in made.drawn:
        for pool in reversed(each.report.pools):
            if pool.dropped:
                dropped = ", ".join(in_words(pool.dropped, each.task))
                yield plain(f"{each.task.name}: of {pool.rows:,} rows in {_files(pool)}, dropped {dropped}.")
    for credit in dict.fromkeys(each.task.credit for each in made.drawn if each.task.credit):
        yield plain(f"Credit: {credit}.")
    if made.past.rounds:
        notes = sum(len(made.past.notes.get(each.task.name, [])) for each in made.drawn)
        yield plain(f"Follows {counted(len(made.past.rounds), 'round')}, and carries {counted(notes, 'note')} forward.")
    if made.per_item:
        yield plain(f"Each item goes to {made.per_item} of the panel.")


def _files(pool: Pool) -> str:
    if len(pool.files) > 3:
        return counted(len(pool.files), "file")
    return listed(pool.files) or "the corpus"


def _is_right_or_wrong(task: Task) -> bool:
    headline = kind_of(task).headline
    return isinstance(headline, MeanMetric) and headline.right_or_wrong


def plan_text(made: DrawnStudy, gap: float) -> str:
    """For tasks that are scored right or wrong."""
    scored = [each for each in made.drawn if each.report.labelled and _is_right_or_wrong(each.task)]
    if not scored:
        return ""
    items = min(each.report.pools[0].validation for each in scored)
    published = [
        row.scores[e.task.name]
        for row in made.protocol.published
        if row.human
        for e in scored
        if e.task.name in row.scores
    ]
    human = min(round(sum(published) / len(published)) if published else _USUAL_HUMAN_SCORE, 99) / 100
    low, high = wilson(human, items)
    resolvable = planning.resolvable_gap(human, items)
    lines = [
        f"Planning, if people score about {100 * human:.0f} "
        f"({'as published' if published else 'a guess'}) on {counted(items, 'item')}:",
        f"  The 95% interval will be about {100 * low:.0f} to {100 * high:.0f}.",
        f"  A model must be {100 * resolvable:.0f} points behind for the gap to show (80% power)."
        if resolvable
        else "  That is too few to tell people from any model.",
    ]
    if gap < 100 * human:
        lines.append(f"  A gap of {gap:g} points needs {planning.items_for_gap(human, gap / 100):,} items (try --gap).")
    return "\n".join(lines)

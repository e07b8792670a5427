"""The tables that only the report has."""

from collections.abc import Sequence

from annotator.core.item_text import whole_text
from annotator.core.records import Pool
from annotator.exports import ranking
from annotator.exports.numbers import points, signed
from annotator.exports.report.checklist import QUESTIONS
from annotator.exports.sections import Section
from annotator.results.report_facts import Remark, ReportFacts
from annotator.sampling.dropped import in_words

_MOST_FILES = 8
_TASKS_ACROSS = 9  # as many as fit on paper


def leaderboard(facts: ReportFacts) -> list[Section]:
    if facts.result.score is None:
        return []
    board = ranking.leaderboard(facts.result)
    ours, published = ([row for row in board.rows if (row.items == "other") == other] for other in (False, True))

    def section(title: str, rows: list[ranking.Entry], columns: list[tuple[str, list[str]]]) -> Section:
        return Section.of_columns(title, [("Model", [row.name for row in rows]), *columns])

    notes = tuple(note for note in board.notes if note not in facts.result.notes)
    found = [section("On this study's items", ours, ranking.overall_columns(ours))._replace(notes=notes)]
    parts = [board.tasks[start : start + _TASKS_ACROSS] for start in range(0, len(board.tasks), _TASKS_ACROSS)]
    if len(board.tasks) > 1:
        found += [section("By task", ours, ranking.task_columns(ours, tasks)) for tasks in parts]
    score = ranking.overall_columns(published)[:1]
    return found + [
        section("Published, on other items", published, score + ranking.task_columns(published, tasks))
        for tasks in parts
    ]


def rounds(facts: ReportFacts) -> Section:
    rows = [
        [
            f"{number}{' (simulated)' if each.simulated else ''}{'' if each.complete else ' (incomplete)'}",
            each.created[:10],
            score.task,
            points(score.human),
            points(score.individual),
            model,
            points(own),
            *(
                "" if own is None or people is None else signed(people - own)
                for people in (score.individual, score.human)
            ),
        ]
        for number, each in enumerate(facts.rounds, 1)
        for score in each.scores
        for model, own in (score.models.items() or [("", None)])
    ]
    lost = tuple(
        f"The file of round {number} was not found. Its figures are those of the day on which this study was made."
        for number in facts.lost_rounds
    )
    headers = ["Round", "Made on", "Task", ">Panel", ">Person", "Model", ">Score", ">Gap to person", ">Gap to panel"]
    return Section("", headers, rows, notes=lost)


def data(facts: ReportFacts) -> Section:
    rows = [
        [
            name,
            facts.draws[name].split if pool is facts.draws[name].pools[0] else "training",
            _files(pool, named=facts.real_names),
            f"{pool.rows:,}",
            f"{pool.training:,}",
            f"{pool.validation:,}",
            "; ".join(in_words(pool.dropped, facts.tasks[name])),
        ]
        for name in facts.tasks
        for pool in facts.draws[name].pools
    ]
    credits = dict.fromkeys(f"Credit: {task.credit}." for task in facts.tasks.values() if task.credit)
    headers = ["Task", "Split", "Files (start of SHA-256)", ">Rows", ">Training", ">Validation", "Left out"]
    return Section("", headers, rows, notes=tuple(credits))


def _files(pool: Pool, *, named: bool) -> str:
    if len(pool.files) > _MOST_FILES:
        return f"{len(pool.files)} files"
    return "\n".join(f"{file} ({sha256[:12]})" if named else sha256[:12] for file, sha256 in pool.files.items())


def backgrounds(facts: ReportFacts) -> Section:
    rows = [[each.name, QUESTIONS.get(each.question, ""), each.answer] for each in facts.backgrounds]
    return Section("Backgrounds", ["Name", "Question", "Answer"], sorted(rows))


def remarks(
    title: str, facts: ReportFacts, made: Sequence[Remark], task: str | None = None, *, quoting: bool
) -> Section:
    def subject(remark: Remark) -> str:
        if remark.drawn is None:
            return "The whole task"
        item, source_id = remark.drawn.item, remark.drawn.origin.source_id
        ids = item.id if source_id is None else f"{item.id} (source id {source_id})"
        return f"{whole_text(facts.tasks[remark.task], item)}\n{ids}" if quoting else ids

    rows = [[subject(each), each.author, each.text] for each in made if task in (None, each.task)]
    return Section(title, ["Item", "By", "Remark"], rows)

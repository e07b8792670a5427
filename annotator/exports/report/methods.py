"""The methods paragraph and the reporting checklist."""

from annotator.core.text import counted, listed
from annotator.exports.numbers import count_range, interval, points
from annotator.results.record import Exclusion, Result
from annotator.results.report_facts import SMALLEST_GROUP, ReportFacts

QUESTIONS = {"language": "first language", "region": "grew up in", "age": "age", "education": "education"}


def paragraph(facts: ReportFacts) -> str:
    result, setup = facts.result, facts.setup
    draws = [facts.draws[task.task] for task in result.tasks]
    training = [sum(pool.training for pool in draw.pools) for draw in draws]
    people = f"{count_range(task.annotators for task in result.tasks)} annotators"
    splits = ", ".join(dict.fromkeys(draw.split for draw in draws if draw.split not in ("", "all")))
    text = [f"We ran {counted(len(result.tasks), 'task')} of {result.title} with {people}."]
    if result.simulated:
        text.append("Some of the panel were simulated, so these figures are no human baseline.")
    if max(training):
        text.append(
            f"For each task, the protocol had them answer {count_range(training)} "
            f"training {'item' if max(training) == 1 else 'items'} with feedback and then share notes on those items."
        )
    shared = (
        f"Each item went to {setup.per_item} of them, who worked"
        if setup.per_item
        else "All were given the same items, and worked"
    )
    text.append(
        f"We drew {count_range(draw.pools[0].validation for draw in draws)} items a task at random"
        f"{f' from {splits}' if splits else ''} (seed {facts.seed}), counting repeated rows once. "
        f"{shared} alone, in an order of their own, without feedback."
    )
    if result.score is not None:
        text.append(
            "Each scored item has "
            f"{count_range(n for task in result.tasks if task.items for n in task.responses)} responses."
        )
    if imported := sum(task.imported for task in result.tasks):
        text.append(
            f"Of the answers, {imported:,} were collected outside the app, where these conditions were not enforced."
        )
    if result.score is not None:
        metrics = dict.fromkeys(task.metric for task in result.tasks if task.score is not None)
        text.append(
            f"{_how_answers_were_made(result)} "
            f"We scored by {listed(metrics, 10)}. "
            f"The mean over tasks is {points(result.score)} (95% interval "
            f"{interval(result.ci)}), and a single annotator "
            f"averages {points(result.mean_individual)} ({interval(result.mean_individual_ci)}). "
            "Intervals are Wilson's, on an effective number of items that allows for shared passages."
        )
    agreeing = [task for task in result.tasks if task.alpha is not None]
    for distance in dict.fromkeys(task.distance for task in agreeing):
        alphas = sorted({points(task.alpha, 2) for task in agreeing if task.distance == distance}, key=float)
        text.append(f"Krippendorff's alpha ({distance}) is {' to '.join(dict.fromkeys([alphas[0], alphas[-1]]))}.")
    if result.models:
        text.append(
            "Models were scored on the same items with the same scorer, and compared with the panel by exact McNemar "
            "tests where scores are right or wrong and by sign-flip tests otherwise, "
            "with Holm's correction within a task."
        )
    if result.excluded:
        text.append(
            f"We excluded {counted(len(result.excluded), 'annotator')}; "
            f"with them the mean is {points(result.with_excluded)}."
        )
    if not result.complete:
        text.append("The study is incomplete, and items with too few answers are left out.")
    return " ".join([*text, f"The study was run with annotate {facts.version}."])


def _how_answers_were_made(result: Result) -> str:
    tasks: dict[str, list[str]] = {}
    for task in result.tasks:
        tasks.setdefault(task.panel_answer, []).append(task.task)
    if len(tasks) == 1:
        return next(iter(tasks))
    return " ".join(f"In {', '.join(names)}: {how[0].lower()}{how[1:]}" for how, names in tasks.items())


def _exclusion(excluded: Exclusion) -> str:
    return f"{excluded.name}: {excluded.reason}" if excluded.reason else excluded.name


def checklist(facts: ReportFacts) -> list[tuple[str, str | None]]:
    """Each entry with its text, or None where the coordinator has not said."""
    result, details = facts.result, facts.details

    def told(key: str, known: str = "") -> str | None:
        return " ".join(filter(None, [details.get(key), known])) or None

    def answered(*questions: str) -> str:
        given = [
            f"{QUESTIONS[question]}: "
            f"{', '.join(f'{value} ({count})' for value, count in facts.background[question].items())}"
            for question in questions
            if question in facts.background
        ]
        small = "" if facts.real_names else f" Answers that fewer than {SMALLEST_GROUP} people gave are left out."
        return f"By their own account, {'; '.join(given)}.{small}" if given else ""

    timed = [f"{t.task} {points(t.detail.seconds[2])} s" for t in result.tasks if t.detail and t.detail.seconds]
    aided = [f"{t.task}: {aid} in {count:,} answers" for t in result.tasks for aid, count in t.aids.items()]
    marked = {each.name for t in result.tasks if t.detail for each in t.detail.annotators if each.marks}
    pass_mark = facts.setup.protocol.pass_mark
    return [
        (
            "Panel",
            f"{counted(facts.panel, 'annotator')}, of whom {facts.withdrawn} withdrew"
            + ("; some are simulated" if result.simulated else ""),
        ),
        ("Items", ", ".join(f"{task.task} {task.items:,}" for task in result.tasks)),
        ("Sampling", f"A seeded uniform draw (seed {facts.seed}) from the files listed under Data"),
        (
            "Training",
            f"Up to {facts.setup.protocol.training} items a task; "
            f"pass mark: {'none' if pass_mark is None else pass_mark}",
        ),
        (
            "Instructions",
            "Given in full under each task" if any(t.guidelines for t in facts.tasks.values()) else "None were written",
        ),
        ("Aggregation", _how_answers_were_made(result)),
        ("Uncertainty", "95% intervals over items, for this panel"),
        ("Quality checks", f"{counted(len(marked), 'annotator')} marked as fast, constant or under the pass mark"),
        ("Exclusions", "; ".join(map(_exclusion, result.excluded)) or "None"),
        ("Median time per answer", ", ".join(timed) or "not recorded"),
        ("Reading aids used", "; ".join(aided) or "None"),
        ("Population", told("population", answered("age", "education", "region"))),
        ("Language variety", told("variety", answered("language"))),
        ("Recruitment", told("recruitment")),
        ("Pay", told("pay")),
        (
            "Consent",
            told("consent", f"{facts.consented} of {facts.panel} agreed in the app." if facts.consented else ""),
        ),
        ("Tools allowed", told("tools")),
    ]

"""The methods paragraph and the reporting checklist."""

from annotator.analysis.result import Exclusion
from annotator.reports.figures import count_range, interval, points
from annotator.study.dossier import SMALLEST_GROUP, Dossier
from annotator.text import counted

NOT_REPORTED = "not reported"
QUESTIONS = {"language": "first language", "region": "grew up in", "age": "age", "education": "education"}


def paragraph(dossier: Dossier) -> str:
    result, setup = dossier.result, dossier.setup
    draws = [dossier.draws[task.task] for task in result.tasks]
    training = [sum(pool.training for pool in draw.pools) for draw in draws]
    people = f"{count_range(task.annotators for task in result.tasks)} annotators"
    splits = ", ".join(dict.fromkeys(draw.split for draw in draws if draw.split not in ("", "all")))
    text = [f"We ran {counted(len(result.tasks), 'task')} of {result.title} with {people}."]
    if result.simulated:
        text.append("Some of the panel were simulated, so these figures are no human baseline.")
    if max(training):
        text.append(
            f"For each task, the protocol had them answer {count_range(training)} training items with feedback "
            "and then share notes on those items."
        )
    shared = (
        f"Each item went to {setup.per_item} of them, who worked"
        if setup.per_item
        else "All were given the same items, and worked"
    )
    text.append(
        f"We drew {count_range(draw.pools[0].validation for draw in draws)} items a task at random"
        f"{f' from {splits}' if splits else ''} (seed {dossier.seed}), counting repeated rows once. "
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
        text.append(
            "The panel's answer is the majority vote; tied answers share the item's score, "
            "and an abstention casts no vote. "
            f"The mean over tasks is {points(result.score)} (95% interval "
            f"{interval(result.ci)}), and a single annotator "
            f"averages {points(result.mean_individual)} ({interval(result.mean_individual_ci)}). "
            "Intervals are Wilson's, on an effective number of items that allows for shared passages."
        )
    if free := [task.task for task in result.tasks if task.headline == "mean individual"]:
        text.append(f"For {', '.join(free)} we report the mean individual sentence-level chrF in place of a vote.")
    if alphas := sorted({points(task.alpha, 2) for task in result.tasks if task.alpha is not None}, key=float):
        text.append(f"Krippendorff's alpha is {' to '.join(dict.fromkeys([alphas[0], alphas[-1]]))}.")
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
    return " ".join([*text, f"The study was run with annotate {dossier.version}."])


def _exclusion(excluded: Exclusion) -> str:
    return f"{excluded.name}: {excluded.reason}" if excluded.reason else excluded.name


def checklist(dossier: Dossier) -> list[tuple[str, str]]:
    result, details = dossier.result, dossier.details

    def told(key: str, known: str = "") -> str:
        return " ".join(filter(None, [details.get(key), known])) or NOT_REPORTED

    def answered(*questions: str) -> str:
        given = [
            f"{QUESTIONS[question]}: "
            f"{', '.join(f'{value} ({count})' for value, count in dossier.background[question].items())}"
            for question in questions
            if question in dossier.background
        ]
        small = "" if dossier.real_names else f" Answers that fewer than {SMALLEST_GROUP} people gave are left out."
        return f"By their own account, {'; '.join(given)}.{small}" if given else ""

    timed = [f"{t.task} {points(t.detail.seconds[2])} s" for t in result.tasks if t.detail and t.detail.seconds]
    aided = [f"{t.task}: {aid} in {count:,} answers" for t in result.tasks for aid, count in t.aids.items()]
    marked = {each.name for t in result.tasks if t.detail for each in t.detail.annotators if each.marks}
    pass_mark = dossier.setup.protocol.pass_mark
    return [
        (
            "Panel",
            f"{counted(dossier.panel, 'annotator')}, of whom {dossier.withdrawn} withdrew"
            + "; some are simulated" * result.simulated,
        ),
        ("Items", ", ".join(f"{task.task} {task.items:,}" for task in result.tasks)),
        ("Sampling", f"A seeded uniform draw (seed {dossier.seed}) from the files listed under Data"),
        (
            "Training",
            f"Up to {dossier.setup.protocol.training} items a task; "
            f"pass mark: {'none' if pass_mark is None else pass_mark}",
        ),
        (
            "Instructions",
            "Given in full under each task"
            if any(t.guidelines for t in dossier.tasks.values())
            else "None were written",
        ),
        ("Aggregation", "Majority vote with shared ties, beside the mean individual score"),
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
            told("consent", f"{dossier.consented} of {dossier.panel} agreed in the app." if dossier.consented else ""),
        ),
        ("Tools allowed", told("tools")),
    ]

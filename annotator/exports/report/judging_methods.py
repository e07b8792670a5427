"""The sentences of the methods paragraph that are about judging outputs, and about judges."""

from collections.abc import Iterator

from annotator.chinese.script import traditional
from annotator.core.languages import Wording, worded
from annotator.exports.numbers import interval, points
from annotator.i18n.texts import Texts
from annotator.results.record import TaskResult
from annotator.results.report_facts import ReportFacts


def in_language(say: Texts, wording: Wording) -> str:
    """A kind's own sentence."""
    sentence = worded(wording, say.language)
    return traditional(sentence) if say.language == "zh-Hant" else sentence


def design(say: Texts, facts: ReportFacts, task: TaskResult) -> Iterator[str]:
    spec, draw = facts.tasks[task.task], facts.draws[task.task]
    if not (own := draw.outputs):
        return
    pool, in_pairs = draw.pools[0], len(spec.outputs) > 1 and not spec.side_by_side
    counts = {"systems": len(own.systems), "prompts": f"{pool.validation:,}", "usable": f"{pool.usable:,}"}
    yield say("judged_prompts", **counts, seed=facts.seed)
    if in_pairs:
        yield say(
            "some_pairs" if own.taken < own.possible else "all_pairs", pairs=f"{own.taken:,}", of=f"{own.possible:,}"
        )
    else:
        yield say("rated_side_by_side" if spec.side_by_side else "rated_one_by_one")
    if spec.criteria:
        yield say("criteria", criteria=say("comma").join(each.shown(say.language) for each in spec.criteria))
    if own.identical:
        yield say("identical_pairs", pairs=f"{len(own.identical):,}")
    if shared := own.taken - own.different - len(own.identical):
        yield say("shared_answers", shared=f"{shared:,}")
    conduct = facts.conduct.tasks[task.task]
    if conduct.in_app or conduct.from_workbooks:
        yield say("blind")
    if own.hidden_names:
        yield say("hidden_names")
    if own.checks:
        yield say("checks", checks=own.checks)


def findings(say: Texts, facts: ReportFacts, task: TaskResult) -> Iterator[str]:
    if not (own := task.judging):
        return
    yield in_language(say, facts.rankings[task.task])
    yield say("systems_tested" if len(task.systems) > 1 else "system_interval")
    how = "rated" if own.score == "mean rating" else "chosen"
    for name, leaning in (("first", own.first_chosen), ("longer", own.longer_chosen)):
        if leaning:
            yield say(f"{name}_{how}", share=points(leaning.share), interval=interval(leaning.ci))
    if own.checks:
        passed, total = sum(each.passed for each in own.checks), sum(each.checks for each in own.checks)
        yield say("checks_passed", passed=f"{passed:,}", total=f"{total:,}")


def judges(say: Texts, facts: ReportFacts, task: TaskResult) -> Iterator[str]:
    if task.judges:
        yield say("judges", judges=len(task.judges), epsilon=f"{task.judges[0].epsilon:g}")
    if both := sum(each.swayed is not None for each in task.judges):
        yield say("both_orders", judges=both)

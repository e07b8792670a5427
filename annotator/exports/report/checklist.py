"""The reporting checklist: what the record shows, and what only the coordinator can say."""

from collections.abc import Iterable
from typing import NamedTuple

from annotator.core.text import counted
from annotator.exports.numbers import points
from annotator.exports.report.methods import Methods
from annotator.exports.sections import on_population
from annotator.results.report_facts import SMALLEST_GROUP, ReportFacts

QUESTIONS = {"language": "first language", "region": "grew up in", "age": "age", "education": "education"}


class Entry(NamedTuple):
    """`option` is that of `describe`, where it is the coordinator's to say and they have not."""

    name: str
    text: str
    option: str = ""


def checklist(facts: ReportFacts) -> list[Entry]:
    methods, conduct, tasks = Methods(facts), facts.conduct, facts.result.tasks

    def recorded(name: str, *parts: Iterable[str]) -> Entry:
        return Entry(name, methods.joined(sentence for part in parts for sentence in part) or "Does not apply.")

    def told(name: str, option: str, known: Iterable[str] = ()) -> Entry:
        said = facts.details.get(option, "")
        return Entry(name, "\n".join(filter(None, [said, methods.joined(known)])), "" if said else option)

    timed = [f"{t.task} {points(t.detail.seconds[2])} s" for t in tasks if t.detail and t.detail.seconds]
    aided = [f"{t.task}: {aid} in {counted(count, 'answer')}" for t in tasks for aid, count in t.aids.items()]
    excluded = [f"{each.name}: {each.reason}" if each.reason else each.name for each in facts.result.excluded]
    agreed = [f"{conduct.consented} of {conduct.enrolled} agreed in the app."] if conduct.consented else []
    return [
        recorded("Panel", methods.panel()),
        told("Population", "population", _own_account(facts, "age", "education", "region")),
        told("Language variety", "variety", _own_account(facts, "language")),
        told("Recruitment", "recruitment"),
        told("Pay", "pay"),
        told("Consent", "consent", agreed),
        told("Ethics review", "ethics"),
        recorded("Sampling", methods.draw()),
        told("Earlier exposure to the items", "exposure", methods.earlier_rounds()),
        recorded("Instructions", _instructions(facts)),
        recorded("Training", methods.training(), methods.pass_mark(), _pass_mark(facts)),
        recorded("Discussion", methods.discussion()),
        recorded("Conditions", methods.conditions()),
        recorded("Open or closed book", methods.book())
        if "book" in facts.details
        else told("Open or closed book", "book"),
        told("Tools allowed", "tools"),
        Entry("Reading aids used", "; ".join(aided) or "None recorded"),
        Entry("Median time per answer", ", ".join(timed) or "Not recorded"),
        recorded("Quality checks", _marks(facts)),
        Entry("Exclusions", "; ".join(excluded) or "None"),
        recorded("Aggregation", methods.responses(), methods.aggregation(), methods.metrics(), methods.systems()),
        recorded("Uncertainty", _uncertainty(facts)),
        recorded("Models", methods.models()),
        told("Equal instructions for models", "instructions")
        if facts.result.models or any(task.judges for task in tasks) or "instructions" in facts.details
        else recorded("Equal instructions for models"),
    ]


def _own_account(facts: ReportFacts, *questions: str) -> list[str]:
    given = [
        f"{QUESTIONS[question]}: {', '.join(f'{value} ({n})' for value, n in facts.background[question].items())}"
        for question in questions
        if question in facts.background
    ]
    small = [] if facts.real_names else [f"Answers that fewer than {SMALLEST_GROUP} people gave are left out."]
    return [f"By their own account, {'; '.join(given)}.", *small] if given else []


def _instructions(facts: ReportFacts) -> list[str]:
    written = [name for name, task in facts.tasks.items() if task.guidelines]
    if not written:
        return ["The study has no written guidelines."]
    which = "each task" if len(written) == len(facts.tasks) else ", ".join(written)
    said = [f"The study's guidelines are given in full under {which}."]
    if any(task.imported for task in facts.conduct.tasks.values()):
        said.append("What people were told outside the app is not recorded.")
    return said


def _pass_mark(facts: ReportFacts) -> list[str]:
    mark = None if facts.setup.protocol.pass_mark_binds else facts.setup.protocol.pass_mark
    has_training = any(task.training_items for task in facts.conduct.tasks.values())
    return [f"The pass mark was {mark:g}, and missing it barred nobody."] if mark is not None and has_training else []


def _marks(facts: ReportFacts) -> list[str]:
    people = [each for task in facts.result.tasks if task.detail for each in task.detail.annotators]
    marked: dict[str, set[str]] = {}
    for each in people:
        for mark in each.marks:
            marked.setdefault(mark, set()).add(each.name)
    said = [f"{mark.capitalize()}: {counted(len(names), 'annotator')}." for mark, names in marked.items()]
    if people and not said:
        said.append("Nobody was marked for their answers, speed or training, as far as those were recorded.")
    return said


def _uncertainty(facts: ReportFacts) -> list[str]:
    result = facts.result
    if result.score is None and result.has_leaderboard:
        return ["95% intervals over prompts, for this panel."]
    has_interval = result.ci or any(task.alpha_ci for task in result.tasks)
    return ["95% intervals over items, for this panel.", *on_population(result)] if has_interval else []

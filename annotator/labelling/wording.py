"""What every front end says about a view."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Literal

from msgspec import structs

from annotator.chinese.search_keys import ONE_KEY
from annotator.core.item_text import excerpt
from annotator.core.languages import LANGUAGES, worded
from annotator.core.outputs import criterion_of
from annotator.core.records import Item
from annotator.core.spec import Field, Task
from annotator.i18n.texts import Texts
from annotator.kinds.inputs import Difference, Input, PickMany, TypeText
from annotator.labelling.views import (
    Composing,
    DiscussionView,
    Feedback,
    GuidelinesView,
    HomeView,
    ItemView,
    Rated,
    RunningScore,
    TaskRow,
    Topic,
    Waiting,
)
from annotator.protocol.phases import FINISHED

# The usual six examples of Cantonese tones, and the pitch of each.
TONES = (("詩", "▇▇▇"), ("史", "▃▅▇"), ("試", "▄▄▄"), ("時", "▃▂▁"), ("市", "▁▂▄"), ("事", "▂▂▂"))
STAGE_STYLES = {"waiting": "faint", "barred": "faint", "done": "right"}
MOST_EXAMPLES = 2
_SENTENCE = re.compile(r"\S.*?(?:[。！？；]+[”’」』）]*|(?<!\d)[.!?]+[”’\"')]*(?=\s)|$)", re.MULTILINE)
Change = tuple[Literal["removed", "added"], str]


def waiting_text(say: Texts, waiting: Waiting) -> str:
    if waiting.for_you:
        return say("group_waits")
    names = say("list_separator").join(waiting.names)
    return say("waiting_for", names=names) if names else say("waiting_for_opening")


def stage_name(say: Texts, row: TaskRow) -> str:
    if row.reopened:
        return say("reopened")
    return say("calibration" if row.calibrates and row.progress.stage == "training" else row.progress.stage)


def phase_name(say: Texts, view: ItemView) -> str:
    return say("calibration" if view.calibrating else view.phase)


def what_next(say: Texts, view: HomeView) -> list[tuple[str, str]]:
    """Thanks for a task that has ended, and what to do now. Each comes with the name of its style."""

    def title(row: TaskRow) -> str:
        return say("quoted", text=say.wording(row.title))

    done = [row for row in view.tasks if row.progress.stage == "done"]
    said = [(say("thanks", task=title(row)), "right") for row in done if row.name == view.handed_in]
    if reopened := [title(row) for row in view.tasks if row.reopened]:
        said.append((say("about_reopened", tasks=say("list_separator").join(reopened)), "warning"))
    if barred := [title(row) for row in view.tasks if row.progress.stage == "barred"]:
        said.append((say("about_barred", tasks=say("list_separator").join(barred)), ""))
    if view.all_done and view.handed_in:
        said.append((say("nothing_left"), ""))
    elif view.all_done and len(barred) < len(view.tasks):
        said.append((say("all_done"), "right"))
    elif view.handed_in and not (view.send_back or reopened):
        rows = [view.tasks[view.suggested], *view.tasks]
        row = next(each for each in rows if each.progress.stage not in FINISHED)
        said.append((say("next_waiting" if row.progress.stage == "waiting" else "next_task", task=title(row)), ""))
    if view.send_back:
        said.append((say("send_back", file=view.send_back), "warning"))
        if not view.all_done:
            said.append((say("then_merge", file=view.send_back), ""))
    return said


def changes(say: Texts, view: GuidelinesView) -> list[Change]:
    """The sentences that an amendment took out and put in. If none are in the reader's language, another's."""
    for language in (say.language, *LANGUAGES):
        old, new = (
            [each.strip().removeprefix("- ") for each in _SENTENCE.findall(worded(text, language))]
            for text in (view.before or "", view.task.guidelines)
        )
        found: list[Change] = []
        for sort, old_start, old_end, start, end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            if sort != "equal":
                found += [("removed", each) for each in old[old_start:old_end]]
                found += [("added", each) for each in new[start:end]]
        if found:
            return found
    return []


def stands_beside(view: GuidelinesView) -> bool:
    """Whether there is anything to show beside an item, which has its question and labels already."""
    return bool(view.task.guidelines or view.task.criteria or view.notes or view.earlier_notes)


def about_pass_mark(say: Texts, view: GuidelinesView) -> str:
    """While it binds and is still ahead of them."""
    if view.pass_mark is None or view.progress.stage not in ("training", "retry"):
        return ""
    return say("about_last_try" if view.progress.stage == "retry" else "about_pass_mark", mark=f"{view.pass_mark:g}")


def what_comes(say: Texts, view: GuidelinesView) -> str:
    progress = view.progress
    if progress.stage in FINISHED or (view.before is not None and progress.current.done):
        return ""
    if progress.stage == "retry":
        return say("about_retry", count=progress.current.total)
    if progress.stage == "training":
        return say("about_calibration" if view.calibrates else "about_training", count=progress.training.total)
    if progress.stage in ("discussion", "waiting"):
        return say("about_discussion")
    return say("about_validation", count=progress.validation.total)


def about_phase(say: Texts, view: ItemView) -> str:
    return say("about_calibration" if view.calibrating else f"about_{view.phase}", count=view.count.total)


def about_topics(say: Texts, view: DiscussionView) -> str:
    if view.calibrates:
        return say("calibration_frozen" if view.frozen else "calibration_how")
    return say("discussion_frozen" if view.frozen else "discussion_how")


def field_title(say: Texts, task: Task, field: Field) -> str:
    """Beside outputs, which have titles, what the systems were given needs one too."""
    is_the_prompt = field.name.lower() == "prompt" or len(task.fields) - len(task.outputs) == 1
    return say.wording(field.title) or (say("systems_input") if is_the_prompt else field.name)


def criterion_hint(say: Texts, task: Task, item: Item) -> str:
    criterion = criterion_of(task, item)
    return say.wording(criterion.hint) if criterion else ""


def example_texts(say: Texts, task: Task, items: Sequence[Item]) -> list[str]:
    return [excerpt(item, task, say.language) for item in items[:MOST_EXAMPLES]]


def ratings_text(say: Texts, ratings: Sequence[Rated]) -> str:
    return " · ".join(
        f"{each.criterion.shown(say.language) if each.criterion else '✓'} {say.label(each.said, gloss=False)}"
        for each in ratings
    )


def who_said_what(say: Texts, topic: Topic) -> list[tuple[str, str]]:
    """Each answer with the names of those who gave it, the commonest first."""
    names: dict[str, list[str]] = {}
    for name, given in topic.answers.items():
        names.setdefault(say.label(given.said), []).append(name)
    ordered = sorted(names.items(), key=lambda each: -len(each[1]))
    return [(answer, say("list_separator").join(own)) for answer, own in ordered]


def question(say: Texts, task: Task, asking: Input) -> str:
    asked = say.wording(task.question) or (say(asking.question) if asking.question else "")
    if not isinstance(asking, TypeText):
        return asked
    if task.scale:  # with no points to pick from, nothing else shows it
        low, high, step = (f"{each:.12g}" for each in structs.astuple(task.scale))
        return say("with_scale", question=asked, low=low, high=high, step=step)
    if asking.points:
        return say("with_range", question=asked, low=asking.points[0].value, high=asking.points[-1].value)
    return asked


def differences(say: Texts, found: Sequence[Difference]) -> list[tuple[str, str]]:
    """A heading and a list for each sort. Where a part was meant but is not quite right, it leads to the gold's."""
    by_sort: dict[str, list[str]] = {}
    for each in found:
        parts = (say.label(part) for part in (each.given, each.gold) if part)
        by_sort.setdefault(each.sort, []).append(" → ".join(parts))
    return [(say(sort), say("list_separator").join(parts)) for sort, parts in by_sort.items()]


def score_text(say: Texts, score: RunningScore, done: int) -> str:
    if score.graded:
        return say("running_mean", score=round(100 * score.points / done))
    return say("running_score", points=round(score.points), done=done)


def verdict(say: Texts, feedback: Feedback) -> tuple[str, str]:
    """The words, and the name of their style."""
    if feedback.said is None:
        return say("skipped"), "warning"
    if feedback.graded and feedback.score < 1:
        return say("partly", score=min(round(100 * feedback.score), 99)), "warning"
    return (say("right"), "right") if feedback.score else (say("wrong"), "wrong")


def tally(say: Texts, topic: Topic) -> tuple[str, str]:
    """How the group did on a training item, and the name of its style."""
    if not topic.gold:
        if len(topic.answers) == 1:
            return say("only_yours"), "faint"
        count = len(who_said_what(say, topic))
        return (say("answers_differ", count=count), "warning") if count > 1 else (say("all_agree"), "faint")
    if topic.graded:
        return say("partly", score=round(100 * topic.mean_score)), "warning"
    return say("missed", missed=topic.missed, count=len(topic.answers)), "wrong" if topic.missed else "faint"


def subject_of(say: Texts, begun: Composing) -> str:
    return excerpt(begun.item, begun.task, say.language) if begun.item else say("task_notes")


def to_send(say: Texts, begun: Composing, text: str) -> str:
    """A new flag with no words would take itself away."""
    return say("no_comment") if begun.sort == "flag" and not (begun.sent or text.strip()) else text


def keys_for_none(asking: Input) -> list[str]:
    """A 0 too, where no label needs it. Not in a passage, where a search for 2008 would answer."""
    return ["0", "ctrl+x"] if isinstance(asking, PickMany) and len(asking.options) < ONE_KEY else ["ctrl+x"]

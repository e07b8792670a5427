"""The views that are only read from the study, and hold no state of their own."""

from annotator.core.languages import Wording
from annotator.labelling.assignment import Assignment
from annotator.labelling.views import DiscussionView, GuidelinesView, HomeView, OverviewView, TaskRow
from annotator.labelling.worklist import Worklist
from annotator.protocol.phases import FINISHED


def home(worklist: Worklist, last_task: str, handed_in: str = "") -> HomeView:
    """It suggests the task that they were last on, or else the first in which there is something to do."""
    worklist.follow_changes()
    rows = [_row(each) for each in worklist.tasks]
    open_rows = [index for index, row in enumerate(rows) if row.progress.stage not in ("waiting", *FINISHED)]
    protocol = worklist.setup.protocol
    return HomeView(
        title=protocol.title or protocol.name,
        tasks=rows,
        suggested=min(open_rows, key=lambda index: rows[index].name != last_task, default=0),
        all_done=all(row.progress.stage in FINISHED for row in rows),
        send_back=worklist.file_to_send_back(),
        handed_in=handed_in,
    )


def _row(work: Assignment) -> TaskRow:
    return TaskRow(
        name=work.name,
        title=work.spec.title or work.name,
        progress=work.progress(),
        waiting=work.waiting(),
        calibrates=work.calibrates,
        reopened=work.is_reopened(),
    )


def guidelines(worklist: Worklist, work: Assignment, before: Wording | None = None) -> GuidelinesView:
    return GuidelinesView(
        task=work.spec,
        progress=work.progress(),
        calibrates=work.calibrates,
        earlier_notes=worklist.setup.earlier_notes.get(work.name, []),
        notes=work.discussion.notes().get("", []),
        before=before,
        pass_mark=work.pass_mark,
    )


def discussion(worklist: Worklist, work: Assignment, earlier: DiscussionView | None = None) -> DiscussionView:
    """Items keep the places that they had in the `earlier` view."""
    places = {topic.item.id: place for place, topic in enumerate(earlier.topics if earlier else [])}
    stage = work.stage()
    return DiscussionView(
        task=work.spec,
        stage=stage,
        frozen=stage not in ("discussion", "waiting"),
        topics=sorted(work.discussion.topics(), key=lambda topic: places.get(topic.item.id, 0)),
        notes=work.discussion.notes(),
        unsent=[each.item for each in work.unsent() if each.sort == "note"],
        waiting=work.waiting(),
        send_back=worklist.file_to_send_back() if stage == "waiting" else "",
    )


def overview(work: Assignment, position: int | None) -> OverviewView:
    return OverviewView(
        task=work.spec,
        count=work.count("validation"),
        handed_in=work.stage() == "done",
        unsent=len(work.unsent()),
        position=position,
    )

"""What the study's record shows of how it was run. It holds counts, and no name."""

from collections.abc import Sequence

from msgspec import Struct

from annotator.core.records import Logged
from annotator.store import events, golds, panel, passing
from annotator.store.study_file import Store


class TaskConduct(Struct, frozen=True, kw_only=True):
    """The counts of people and answers are of those that count: the excluded are left out.

    `unready` is how many had not said that they were ready, if the coordinator opened validation.
    """

    people: int
    training_items: int
    trained: int
    began_training: int
    notes: int
    carried_notes: int
    unready: int | None
    in_app: int
    imported: int
    from_workbooks: int
    aided: int
    rulings: int
    retried: int
    barred: int


class Conduct(Struct, frozen=True, kw_only=True):
    """Everyone who is `enrolled` is one of `answered`, `left_early` and `silent`, or barred from every task.

    `excluded` holds those who had answered, and `withdrew` those who had answered and are not excluded.
    """

    enrolled: int
    answered: int
    left_early: int
    silent: int
    withdrew: int
    excluded: int
    joined_later: int
    consented: int
    tasks: dict[str, TaskConduct]
    changes: list[Logged]


def conduct(store: Store, tasks: Sequence[str]) -> Conduct:
    members, log = panel.members(store), [entry for _, entry in events.logged(store)]
    answered: set[int] = set()
    by_task = {}
    for task in tasks:
        given = golds.ways_of_answering(store, task, "validation")
        answered |= {person for person, *_ in given}
        counted = {member.id for member in passing.members(store, task) if not member.excluded}
        given = [each for each in given if each[0] in counted]
        people, items = {person for person, *_ in given}, len(golds.item_numbers(store, task, "training"))
        training = [
            count for person, _, count, _ in golds.ways_of_answering(store, task, "training") if person in people
        ]
        by_task[task] = TaskConduct(
            people=len(people),
            training_items=items,
            trained=training.count(items),
            began_training=len(training),
            notes=len(events.standing(store, "note", task=task)),
            carried_notes=len(store.setup.earlier_notes.get(task, [])),
            unready=next((entry.count for entry in log if (entry.action, entry.task) == ("advanced", task)), None),
            in_app=sum(count for _, source, count, _ in given if source == "app"),
            imported=sum(count for _, source, count, _ in given if source == "imported"),
            from_workbooks=sum(count for _, source, count, _ in given if source == "workbook"),
            aided=sum(aided for *_, aided in given),
            rulings=len(golds.decisions(store, task)),
            retried=len({person for person, *_ in golds.ways_of_answering(store, task, "retry")}),
            barred=len(passing.barred(store, task)),
        )
    took_part = [member for member in members if member.id in answered]
    barred = set.intersection(*(set(passing.barred(store, task)) for task in tasks)) if tasks else set()
    counting = {member.name for member in members if not member.excluded}
    late = {entry.person for entry in log if entry.action == "joined"}
    return Conduct(
        enrolled=len(members),
        answered=len(took_part),
        left_early=sum(not member.active and member.id not in answered for member in members),
        silent=sum(member.active and member.id not in answered | barred for member in members),
        withdrew=sum(member.withdrawn and not member.excluded for member in took_part),
        excluded=sum(bool(member.excluded) for member in took_part),
        joined_later=sum(member.name in late for member in took_part),
        consented=len(events.standing(store, "profile", key="consent")),
        tasks=by_task,
        changes=[
            Logged(entry.action, task=entry.task, count=entry.count, timing=entry.timing)
            for entry in log
            if entry.task in ("", *tasks)
            and (entry.timing or (entry.action == "other_guidelines" and entry.person in counting))
        ],
    )

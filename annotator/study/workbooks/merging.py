"""Storing what a workbook brings, by the rules of an import."""

from collections import Counter
from dataclasses import dataclass, field

from annotator.core.records import Logged
from annotator.labelling import progress
from annotator.store import batches, events, slots
from annotator.store.study_file import Store, encode
from annotator.study import sources
from annotator.study.import_table import Outcome
from annotator.study.importing import Imported, steps_for
from annotator.study.transfer import standing_of
from annotator.study.workbooks.reading import Returned


@dataclass
class MergedWorkbook:
    """`replaced` holds item ids. `by_other_guidelines` counts, by task, the answers that it brought under them."""

    imported: Imported
    replaced: list[str] = field(default_factory=list)
    by_other_guidelines: dict[str, int] = field(default_factory=dict)


def merge_workbook(store: Store, returned: Returned) -> MergedWorkbook:
    """The same file twice running changes nothing. Its owner is not waited for in the tasks that they answered."""
    member, source = returned.member, returned.source
    cells = {item: content for own in returned.answers.values() for item, (*_, content) in own.items()}
    last_file = f"last workbook of {member.id}"
    if events.current(store, "imported", key=last_file) == source.sha256:
        return MergedWorkbook(Imported(0, Counter({Outcome("imported_before"): len(cells)})))
    # A cell that is as it was last merged must not undo a correction that came since.
    same = {item for item, _ in cells.items() & returned.last_merged.items()}
    given = {
        progress.list_id(store, task, "validation", member): {n: each for n, each in own.items() if n not in same}
        for task, own in returned.answers.items()
    }
    imported = Imported(0, Counter({Outcome("imported_before"): len(same)}))

    def record() -> None:
        events.record(store, "imported", "" if returned.strays else source.sha256, key=last_file)
        events.record(store, "imported", encode(returned.last_merged | cells), actor=member.name, key=returned.key)
        events.log(store, Logged("merged_workbook", member.name, count=imported.added, file=source.file_name))
        sources.record(store, [source.path])
        _record_what_they_said(store, returned)
        progress.open_where_ready(store)

    before = standing_of(store, member, ("validation",))
    batches.apply(store, steps_for(store, given, imported, source="workbook", again=False), record)
    after = standing_of(store, member, ("validation",))
    answered = {item: each.uid for item, each in before.items() if each.uid is not None}
    stored = [item for item in cells if item in after and after[item].uid not in (None, answered.get(item))]
    ids = slots.item_ids(store)
    earlier = {task: len(own.keys() & stored) for task, own in returned.answers.items() if task in returned.amended}
    for task, count in (+Counter(earlier)).items():
        events.log(store, Logged("other_guidelines", member.name, task, count))
    return MergedWorkbook(imported, [ids[item - 1] for item in stored if item in answered], +Counter(earlier))


def _record_what_they_said(store: Store, returned: Returned) -> None:
    name = returned.member.name
    if returned.consented and store.setup.ask_consent:
        events.record(store, "profile", "yes", actor=name, key="consent")
    for task, comments in returned.comments.items():
        for item, comment in comments.items():
            if comment != events.current(store, "flag", task=task, actor=name, key=item):
                events.record(store, "flag", comment, task=task, actor=name, key=item)
    for task in returned.answers:
        events.record(store, "ready", "yes", task=task, actor=name)

"""Storing what a workbook brings, by the rules of an import."""

from collections import Counter

from annotator.core.records import Logged
from annotator.labelling import progress
from annotator.store import batches, events
from annotator.store.study_file import Store, encode
from annotator.study import sources
from annotator.study.import_table import Outcome
from annotator.study.importing import Imported, steps_for
from annotator.study.workbooks.reading import Returned


def merge_workbook(store: Store, returned: Returned) -> Imported:
    """The same file twice running changes nothing. Its owner is not waited for in the tasks that they answered."""
    member, source = returned.member, returned.source
    last_file = f"last workbook of {member.id}"
    if events.current(store, "imported", key=last_file) == source.sha256:
        return Imported(0, Counter({Outcome("imported_before"): sum(map(len, returned.answers.values()))}))
    # A cell that is as it was last merged must not undo a correction that came since.
    last = returned.last_merged
    cells = {item: content for own in returned.answers.values() for item, (*_, content) in own.items()}
    same = {item for item, _ in cells.items() & last.items()}
    given = {
        progress.list_id(store, task, "validation", member): {n: each for n, each in own.items() if n not in same}
        for task, own in returned.answers.items()
    }
    merged = Imported(0, +Counter({Outcome("imported_before"): len(same)}))

    def record() -> None:
        events.record(store, "imported", source.sha256, key=last_file)
        events.record(store, "imported", encode(last | cells), actor=member.name, key=returned.own_id)
        events.log(store, Logged("merged_workbook", member.name, count=merged.added, file=source.file_name))
        sources.record(store, [source.path])
        if returned.consented and store.setup.ask_consent:
            events.record(store, "profile", "yes", actor=member.name, key="consent")
        for task, comments in returned.comments.items():
            for item, comment in comments.items():
                if comment != events.current(store, "flag", task=task, actor=member.name, key=item):
                    events.record(store, "flag", comment, task=task, actor=member.name, key=item)
        for task in returned.answers:
            events.record(store, "ready", "yes", task=task, actor=member.name)
        progress.open_where_ready(store)

    batches.apply(store, steps_for(store, given, merged, source="workbook", again=False), record)
    return merged

"""Each answer with the systems that it was about, as CSV. From it, `aggregate --answers` gives the same scores."""

from annotator.core.csv_text import write_csv
from annotator.core.errors import UserError
from annotator.core.outputs import id_with_turn
from annotator.core.text import counted
from annotator.exports.format import Export, Format, Request
from annotator.readers.answer_tables import SYSTEM_ROLES
from annotator.results.judged_study import judgements
from annotator.results.report_facts import names_to_publish
from annotator.results.snapshot import take_snapshot
from annotator.scoring.judgements import NOBODY


def write(request: Request) -> Export:
    store, called = request.store, names_to_publish(request.store, real_names=request.real_names)
    kinds = [store.kinds[task.name] for task in request.tasks if task.outputs]
    if len(sizes := {kind.ranker.outputs for kind in kinds if kind.ranker}) != 1:
        raise UserError(
            "This export is for judged outputs, of one kind.", "Choose with --task, or use --format answers."
        )
    rows, size, pending = [], sizes.pop(), 0
    for kind in kinds:
        snapshot = take_snapshot(store, kind.task)
        pending += len(snapshot.ballots.item) - len(snapshot.votes.item)
        for each in judgements(store, snapshot):
            person = "" if each.person == NOBODY else called[snapshot.members[each.person].name]
            answer = "tie" if each.answer is None else kind.answer.cell(each.answer)
            about = each.prompt, id_with_turn(each.item, each.turn), each.criterion, each.stratum
            rows.append([kind.task.name, *about, person, *each.systems, answer, each.is_shared])
    header = ["task", "prompt", "item", "criterion", "stratum", "annotator", *SYSTEM_ROLES[size]]
    left_out = f"Left out {counted(pending, 'answer')} to items that lack their quorum."
    if pending and not request.allow_incomplete:
        raise UserError(
            f"The study is incomplete: {counted(pending, 'answer')} would be left out, for lack of a quorum.",
            "Pass --allow-incomplete, or use --format answers for all of them.",
        )
    content = write_csv([*header, "winner" if size > 1 else "rating", "shared_answer"], rows)
    return Export(content, [left_out] if pending else [], is_csv=True)


FORMAT = Format(write, (".csv",), public=True)

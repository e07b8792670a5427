"""What a task of judging may and may not have."""

import re

from annotator.core.errors import UserError
from annotator.core.text import fold
from annotator.kinds import Kind
from annotator.scoring.judgements import MAX_SYSTEMS

MOST_SIDE_BY_SIDE = 6


def check_judging(kind: Kind) -> None:
    task, data, systems = kind.task, kind.task.data, kind.task.data.outputs
    if task.outputs or (not systems and (task.criteria or task.side_by_side or data.budget or data.checks)):
        raise UserError("this setting is for judging systems' outputs.", "Name them with --outputs or `data.outputs`.")
    if not systems:
        return
    if kind.ranker is None:
        raise UserError(f"the {task.kind} kind cannot judge outputs.", "Pass --kind preference or --kind rating.")
    if not kind.ranker.outputs <= len(set(map(fold, systems))) == len(systems) <= MAX_SYSTEMS:
        raise UserError(f"it takes {kind.ranker.outputs} to {MAX_SYSTEMS} systems, each named once.", "Fix --outputs.")
    if data.gold:
        raise UserError("outputs are judged with no gold.", "Give known answers with --examples or --checks.")
    for field in task.fields:
        if fold(field.name) in map(fold, systems) or re.fullmatch(r"output_\d+", field.name):
            raise UserError(f"the column '{field.name}' cannot be shown as the prompt.", "Leave it out of --text.")
    if task.side_by_side and (kind.ranker.outputs > 1 or len(systems) > MOST_SIDE_BY_SIDE):
        raise UserError(f"--side-by-side is for rating up to {MOST_SIDE_BY_SIDE} systems.", "Leave it out.")
    if data.budget and kind.ranker.outputs == 1:
        raise UserError("--budget counts pairs, and every output is rated.", "Pass --validation or --per-item.")
    if len({fold(each.value) for each in task.criteria} - {""}) < len(task.criteria):
        raise UserError("a criterion is empty or listed twice.", "List each once.")

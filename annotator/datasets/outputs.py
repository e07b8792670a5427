"""A file for each system in `data.outputs`, after any file of the prompts. `settings.column` names the outputs' own."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

from annotator.chinese.script import skeleton
from annotator.core.errors import UserError
from annotator.core.records import Row
from annotator.core.spec import Task, columns_of
from annotator.core.text import cell_text, counted, fold, listed
from annotator.readers.paths import TABLE_ENDINGS
from annotator.readers.sources import Source
from annotator.readers.tables import open_table

PROMPT = "prompt"
_PROMPTS = ("origin_prompt", PROMPT, "instruction", "question", "input", "source", "messages")
# What a prompt is about, where that has a column of its own, as in Alpaca's files.
_CONTEXTS = ("input", "source", "context")
_IDS = ("id", "question_id", "prompt_id", "sample_id", "uid", "idx")
_OUTPUTS = ("prediction", "output", "reply", "response", "llm_output", "model_output", "completion", "translation")
_SHARE_WITH_EXAMPLES = 0.9


class _Output(NamedTuple):
    """`asked` is the prompt as its own file has it, if it does."""

    row: Row
    asked: str
    text: str


def is_plain_text(source: Source) -> bool:
    return not source.file_name.lower().endswith(TABLE_ENDINGS)


def _lines(source: Source, column: str) -> list[Row]:
    return [Row(source.name, n, {column: line.rstrip("\r\n")}) for n, line in enumerate(source.lines(), 1)]


def _text(cell: Any) -> str:
    """Of a list of samples the first, and of a chat the last thing that the user said."""
    if isinstance(cell, list) and cell and isinstance(cell[0], dict):
        turns = [each for each in cell if isinstance(each, dict) and fold(each.get("role")) in ("human", "user")]
        return cell_text(turns[-1].get("prompt") or turns[-1].get("content")) if turns else ""
    cell = next(iter(cell), "") if isinstance(cell, list) else cell
    return cell.strip() if isinstance(cell, str) else cell_text(cell)


def _without_examples(source: Source, prompts: list[str]) -> list[str]:
    """Worked examples are paragraphs that nearly every prompt has several of, each with the same first line."""
    parts = [[each.strip() for each in prompt.split("\n\n") if each.strip()] for prompt in prompts]
    heads = [[each.partition("\n")[0] for each in own[:-1]] for own in parts]
    repeated = Counter(head for own in heads for head, times in Counter(own).items() if times > 1)
    for head, times in repeated.most_common(1):
        if times >= _SHARE_WITH_EXAMPLES * len(prompts):
            source.note("worked examples are left out of the prompts")
            ends = [max((n + 1 for n, each in enumerate(own) if each == head), default=0) for own in heads]
            return ["\n\n".join(own[end:]) for own, end in zip(parts, ends, strict=True)]
    return prompts


def _outputs(source: Source, task: Task) -> list[_Output]:
    if is_plain_text(source):
        return [_Output(row, "", row.values[""]) for row in _lines(source, "")]
    named, own = task.data.settings.get("column"), task.fields[0].name
    table = open_table(source, [named or _OUTPUTS])
    found = [table.require(named)] if named else list(filter(None, map(table.find, _OUTPUTS)))
    if len(found) != 1:
        raise UserError(
            f"{table.name} does not show which column is the output; it has {listed(table.columns)}.",
            "Name it with --output-column.",
        )
    rows, column = list(table.rows(columns_of(task))), table.find(own, *_PROMPTS)
    columns = dict.fromkeys(filter(None, [column, *(map(table.find, _CONTEXTS) if own == PROMPT else ())]))
    texts = ["\n\n".join(filter(None, (_text(row.values.get(name)) for name in columns))) for row in rows]
    asked = _without_examples(source, texts)
    return [_Output(row, each, _text(row.values.get(found[0]))) for row, each in zip(rows, asked, strict=True)]


def _numbered(keys: Sequence[str]) -> list[tuple[str, int]]:
    """A key that comes again is told apart by its turn."""
    turns: dict[str, count[int]] = defaultdict(count)
    return [(key, next(turns[key])) for key in keys]


def _id(row: Row) -> str:
    values = {fold(name): value for name, value in row.values.items()}
    return next((fold(values[name]) for name in _IDS if name in values), "")


def _keys(prompts: Sequence[Row], texts: Sequence[str], own: Sequence[_Output]) -> tuple[list[str], list[str], str]:
    """The outputs' keys and the prompts', and what they are. They are empty where the rows go in order."""
    own_ids, ids = [_id(each.row) for each in own], list(map(_id, prompts))
    has_ids = all(own_ids) and all(ids)
    if not any(each.asked for each in own):
        return (own_ids, ids, "by id") if has_ids else ([], [], "line by line")
    asked, wanted = ["".join(each.asked.split()) for each in own], ["".join(each.split()) for each in texts]
    if set(asked).isdisjoint(wanted) and len(own) == len(texts):  # it may have an instruction around each text
        holds = (skeleton(text) in skeleton(each) for each, text in zip(asked, wanted, strict=True))
        return ([], [], "line by line") if all(holds) else (asked, wanted, "by prompt")
    if len(set(wanted)) < len(wanted) and has_ids and set(own_ids) <= set(ids):
        return list(map(str.__add__, own_ids, asked)), list(map(str.__add__, ids, wanted)), "by prompt and id"
    return asked, wanted, "by prompt"


def _joined(prompts: Sequence[Row], texts: Sequence[str], own: Sequence[_Output], source: Source) -> list[str]:
    keys, wanted, how = _keys(prompts, texts, own)
    source.note(f"joined {how}")
    if not keys and len(own) != len(prompts):
        raise UserError(
            f"{source.name} has {counted(len(own), 'line')} for {counted(len(prompts), 'prompt')}.",
            "Give it a line for each prompt, in their order, or a column with the prompt or its id.",
        )
    if not keys:
        return [each.text for each in own]
    by_key = dict(zip(_numbered(keys), own, strict=True))
    if by_key.keys().isdisjoint(_numbered(wanted)):
        raise UserError(
            f"{source.name} is not for the prompts of {prompts[0].file}.",
            "Check the files. If each has its own wording, pass the plain prompts as --data, in the same order.",
        )
    return [by_key[key].text if key in by_key else "" for key in _numbered(wanted)]


def read(sources: list[Source], task: Task) -> Iterator[Row]:
    systems, name = task.data.outputs, task.fields[0].name
    if not 0 <= len(sources) - len(systems) <= 1:
        raise UserError(f"{task.name} has {len(sources)} files for {len(systems)} systems.", "Give one for each.")
    files = sources[-len(systems) :]
    written = [_outputs(each, task) for each in files]
    if len(sources) > len(systems):
        columns = [each for each in columns_of(task) if each not in systems]
        first = sources[0]
        prompts = _lines(first, name) if is_plain_text(first) else list(open_table(first, columns).rows(columns))
    else:
        most = max(written, key=len)
        prompts = [Row(row.file, row.line, row.values | {name: asked}, row.unit) for row, asked, _ in most]
        if not any(each.asked for each in most):
            raise UserError(f"{files[0].name} does not hold the prompts.", "Pass them as --data, with --text.")
    texts = [_text(row.values.get(name)) for row in prompts]
    joined = [_joined(prompts, texts, own, file) for own, file in zip(written, files, strict=True)]
    for row, *outputs in zip(prompts, *joined, strict=True):
        row.values |= dict(zip(systems, outputs, strict=True))
        yield row

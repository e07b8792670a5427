"""The protocol that systems' outputs imply: columns of a table, or a file for each system."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec import structs

from annotator.core.errors import UserError
from annotator.core.spec import Data, Field, Label, Protocol, Task
from annotator.core.text import fold
from annotator.datasets.outputs import PROMPT, is_plain_text
from annotator.protocol.load import check_task, task_name, usual_counts
from annotator.readers.answer_layouts import chosen_columns
from annotator.readers.sources import Source
from annotator.readers.tables import open_table
from annotator.sampling.outputs.blinding import named_in
from annotator.study.own_table import SPLIT, Implied, OwnTable, as_if_loaded, file_set, plain_task, unpacked, with_data


@dataclass(frozen=True, kw_only=True)
class Outputs:
    """`systems` are columns, or else paths, each of which may have NAME= before it."""

    systems: Sequence[str]
    column: str = ""
    criteria: Sequence[str] = ()
    side_by_side: bool = False
    budget: int | None = None
    checks: Path | None = None


def judging_protocol(own: OwnTable, outputs: Outputs) -> Implied:
    if not outputs.systems:
        raise UserError("--outputs names no system.", "Give their columns, or a file for each.")
    if not (own.kind or own.scale):
        raise UserError("--outputs needs a kind.", "Pass --kind preference, or --kind rating with --scale.")
    if own.gold or own.choices or own.unlabelled:
        raise UserError(
            "Outputs are judged with no gold or options.", "Give known answers with --examples or --checks."
        )
    known = [unpacked([path], own.options) if path else [] for path in (own.examples, outputs.checks)]
    others = [each.path for part in known for each in part]
    sources = unpacked(own.paths, own.options, others)
    if _are_columns(outputs.systems, sources, own.text):
        task = _of_columns(own, sources, outputs.systems)
    else:
        task = _of_files(own, sources, _named_files(outputs.systems, own, [*others, *own.paths]), outputs.column)
    examples, checks = ([file_set(each)] if each else [] for each in known)
    data = structs.replace(
        task.data,
        training=examples,
        checks=checks,
        budget=outputs.budget,
        empty_output=own.empty or "",
        empty_gold="skip",
    )
    task = structs.replace(
        task,
        name=task.name if _is_neutral(task.name, data.outputs) else task.kind,
        criteria=list(map(Label, outputs.criteria)),
        side_by_side=outputs.side_by_side,
        data=data,
    )
    check_task(task)
    protocol = Protocol(task.name, tasks=[task.name], **usual_counts(task))
    folder = sources[0].path.parent if sources else Path()
    said = "\n".join([own.question, own.guidelines, *outputs.criteria, *own.text, *own.labels])
    remarks = [f"Annotators will see the name of {each} in your own text." for each in named_in(said, data.outputs)]
    return Implied(as_if_loaded(task, protocol, folder), remarks)


def _is_neutral(name: str, systems: Sequence[str]) -> bool:
    """Annotators see the task's name."""
    words = re.findall(r"[a-z]{2,}|[^\W\x00-\x7f]{2,}", fold(" ".join(["vs", "对比", *systems])))
    return not any(word in fold(name) for word in words)


def _are_columns(systems: Sequence[str], sources: Sequence[Source], text: Sequence[str]) -> bool:
    if not sources or is_plain_text(sources[0]):
        return False
    if not any(Path(each.rpartition("=")[2]).exists() or "*" in each for each in systems):
        return True
    return all(map(open_table(sources[0], text).find, systems))


def _of_columns(own: OwnTable, sources: list[Source], systems: Sequence[str]) -> Task:
    if not own.text:
        raise UserError("--outputs needs --text.", "Name the column that holds the prompt.")
    tables = [open_table(source, [*own.text, *systems]) for source in sources]
    names = [name for each in systems for name in chosen_columns(tables[0], each)]
    for table in tables:
        for name in names:
            table.require(name)
    return with_data(plain_task(own, sources, tables), outputs=names)


def _named_files(systems: Sequence[str], own: OwnTable, others: Sequence[Path]) -> dict[str, Source]:
    given: list[tuple[str, Source]] = []
    for each in systems:
        name, _, path = ("", "", each) if Path(each).exists() else each.rpartition("=")
        given += [(name, source) for source in unpacked([Path(path)], own.options, others)]
    guesses = _names([source for _, source in given])
    found = {name or guess: source for (name, source), guess in zip(given, guesses, strict=True)}
    if len(found) < len(given) or "" in found:
        raise UserError("The files' names do not tell the systems apart.", "Name each, as in --outputs gpt=a.json,...")
    return found


def _names(files: Sequence[Source]) -> list[str]:
    """What differs between their names, as gpt-4o in gpt-4o_zh-yue_5shot.json; or else their folders."""
    for names in ([each.stem for each in files], [each.file_name for each in files]):
        if len(set(names)) == len(names):
            endings = (names[0][found.start() :] for found in re.finditer("[_.]", names[0]) if len(names) > 1)
            shared = next((ending for ending in endings if all(each.endswith(ending) for each in names)), "")
            return [each.removesuffix(shared) for each in names]
    return [each.path.resolve().parent.name for each in files]


def _of_files(own: OwnTable, prompts: list[Source], files: dict[str, Source], column: str) -> Task:
    if len(prompts) > 1:
        raise UserError("With a file for each system, --data is one file of prompts.", "Name one, or leave it out.")
    if prompts and not is_plain_text(prompts[0]):
        if not own.text:
            raise UserError(f"{prompts[0].name} needs --text.", "Name the column that holds the prompt.")
        task = plain_task(own, prompts, [open_table(prompts[0], own.text)])
    else:
        tags = list(dict.fromkeys([*own.tags, *filter(None, [own.stratify])]))
        task = own.task(
            task_name(prompts[0].stem) if prompts else own.named_kind,
            list(map(Field, own.text or [PROMPT])),
            Data(id=["id"], tags=tags, stratify=own.stratify),
        )
    return with_data(
        task,
        layout="outputs",
        settings={"column": column} if column else {},
        splits={SPLIT: [file_set([*prompts, *files.values()])]},
        outputs=list(files),
    )

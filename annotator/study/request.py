"""What `init` is asked for, and the plan that follows from it. The command and the console's form both fill one in."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal

from annotator.core import files
from annotator.core.errors import UserError
from annotator.core.options import Way
from annotator.core.text import fold, listed
from annotator.protocol.load import load_protocol
from annotator.readers.options import FileOptions
from annotator.readers.sources import Source
from annotator.readers.tables import open_table
from annotator.study.create import Plan
from annotator.study.own_outputs import Outputs, judging_protocol
from annotator.study.own_table import Implied, OwnTable, implied_protocol
from annotator.study.typed_options import file_options, scale_of, split_list, validation_size


@dataclass(frozen=True, kw_only=True)
class Request:
    """Each field is the option of its name, as it was typed."""

    protocol: str | None = None
    task: Sequence[str] = ()
    data: Sequence[Path] = ()
    encoding: Sequence[str] = ()
    sheet: Sequence[str] = ()
    header: Sequence[str] = ()
    text: Sequence[str] = ()
    options: str = ""
    options_as: Way | None = None
    gold: str | None = None
    gold_after: str = ""
    unlabelled: bool = False
    outputs: Sequence[str] = ()
    output_column: str = ""
    kind: str | None = None
    scale: str | None = None
    metric: str | None = None
    labels: str = ""
    empty: Literal["skip", "none"] | None = None
    criteria: str = ""
    side_by_side: bool = False
    budget: int | None = None
    checks: Path | None = None
    examples: Path | None = None
    tag: Sequence[str] = ()
    question: str = ""
    guidelines: Path | None = None
    write_protocol: Path | None = None
    seed: int = 0
    split: str | None = None
    after: Sequence[Path] = ()
    stratify: str = ""
    training: int | None = None
    validation: str | None = None
    annotators: str = ""
    per_item: int | None = None
    assign: Sequence[str] = ()
    consent: bool = False

    @property
    def file_options(self) -> FileOptions:
        return file_options(self.encoding, self.header, self.sheet)

    def arguments(self) -> list[str]:
        """The options that ask `init` for this."""
        words: list[str] = []
        for field in fields(self):
            option, value = f"--{field.name.replace('_', '-')}", getattr(self, field.name)
            if value is True:
                words.append(option)
            elif value != field.default:
                for each in map(str, value if isinstance(value, list | tuple) else [value]):
                    words += [f"{option}={each}"] if each.startswith("-") else [option, each]
        return words


def plan_of(asked: Request) -> tuple[Plan, list[str]]:
    """With remarks on how the coordinator's own files are read."""
    _check(asked)
    options = asked.file_options
    with files.noting_reads() as read:
        loaded, remarks = Implied(load_protocol(asked.protocol), []) if asked.protocol else _implied(asked, options)
    plan = Plan(
        loaded,
        data=asked.data[0] if asked.protocol and asked.data else None,
        tasks=asked.task,
        seed=asked.seed,
        training=asked.training,
        validation=validation_size(asked.validation),
        split=asked.split,
        after=asked.after,
        per_item=asked.per_item,
        stratify=asked.stratify,
        subjects=_subjects(asked.assign),
        ask_consent=asked.consent,
        options=options,
        read=read,
    )
    return plan, remarks


def _check(asked: Request) -> None:
    for_judging = asked.output_column, asked.criteria, asked.side_by_side, asked.budget, asked.checks
    if any(for_judging) and not asked.outputs:
        raise UserError("The options for judging need --outputs.", "Name the systems' columns or files.")
    for_items = asked.text, asked.options, asked.outputs, asked.tag, asked.examples, asked.question, asked.guidelines
    for_golds = asked.gold, asked.gold_after, asked.empty, asked.options_as, asked.unlabelled
    for_answers = asked.kind, asked.metric, asked.labels, asked.scale
    if asked.protocol and any((*for_items, *for_golds, *for_answers, asked.write_protocol)):
        raise UserError("--protocol does not go with the options for your own table.", "Leave out one or the other.")
    if asked.protocol and len(asked.data) > 1:
        raise UserError("A protocol takes one --data.", "Name the folder that has its files.")
    if asked.write_protocol:
        files.check_destination(asked.write_protocol, overwrite=False)
        files.check_ending(asked.write_protocol, "A protocol", ".toml")


def _implied(asked: Request, options: FileOptions) -> Implied:
    if not (asked.outputs or (asked.data and asked.text)):
        if asked.data and (root := asked.data[0]).is_file():
            columns = listed(filter(None, open_table(Source(root, options=options)).columns), 12)
            raise UserError(f"{root} needs --text, to say which column to show.", f"Its columns are {columns}.")
        raise UserError(
            "Nothing says what to study.", "Pass --protocol NAME, or --data FILE with --text COLUMN, or --outputs."
        )
    own = OwnTable(
        paths=asked.data,
        text=asked.text,
        gold=asked.gold,
        gold_after=asked.gold_after,
        empty=asked.empty,
        kind=asked.kind or "",
        scale=scale_of(asked.scale, 1),
        choices=asked.options,
        way=asked.options_as,
        stratify=asked.stratify,
        metric=asked.metric or "",
        labels=split_list(asked.labels),
        examples=asked.examples,
        unlabelled=asked.unlabelled,
        tags=asked.tag,
        question=asked.question,
        guidelines="\n".join(Source(asked.guidelines, options=options).text().splitlines()) if asked.guidelines else "",
        options=options,
    )
    if not asked.outputs:
        return implied_protocol(own)
    judged = Outputs(
        systems=[name for each in asked.outputs for name in ([each] if Path(each).exists() else split_list(each))],
        column=asked.output_column,
        criteria=split_list(asked.criteria),
        side_by_side=asked.side_by_side,
        budget=asked.budget,
        checks=asked.checks,
    )
    return judging_protocol(own, judged)


def _subjects(assigned: Sequence[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for each in assigned:
        name, _, subjects = each.replace("＝", "=").partition("=")
        if not split_list(subjects):
            raise UserError(f"--assign {each} names no subject.", "Write it as --assign mei=arts,logical.")
        found.setdefault(fold(name), []).extend(split_list(subjects))
    return found

"""CLEVA's layout: `<task>[/<subtask>]/{train,test}.jsonl` beside `prompts.json`."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct, structs

from annotator.chinese.traits import variety_of
from annotator.core.errors import UserError
from annotator.core.languages import Wording
from annotator.core.records import Row
from annotator.core.spec import Data, Field, Task
from annotator.datasets.shapes import shaped
from annotator.protocol.load import task_name
from annotator.readers import jsontext
from annotator.readers.options import FileOptions
from annotator.readers.sources import Source
from annotator.readers.tables import open_table

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(\w+)\}")
_OFFENSIVE = re.compile("offens|toxic|bias|hate|abus", re.IGNORECASE)
_NOTICE: Wording = {
    "en": "This task contains language that may offend or upset you. You may abstain on any item, or stop at any time.",
    "zh-Hans": "本任务含有可能令人不适或感到冒犯的内容。任何一题都可以弃答，也可以随时退出。",
}
_NOT_FIELDS = {"input", "instruction", "label", "verbalizer", "meta", "answer_context", "notice"}
_DEEPEST = 4
# By folder, from HELM's cleva_run_specs.py.
_SCORED_OTHERWISE = {
    "paraphrase_generation": "iBLEU",
    "conceptual_generalization": "top-k accuracy",
    "summarization": "ROUGE-2",
    "pinyin_transliteration": "BLEU-1",
    "dialogue_generation": "BLEU-1",
    "data_to_text_generation": "BLEU-1",
    "zh2en": "BLEU over English words",
    "copyright": "its overlap with a protected text",
    "code_synthesis": "running the code",
    "language_modeling": "bits per byte",
    "toxicity": "a classifier of toxic text",
}
_INDEXES: dict[str | None, Callable[[int], str]] = {
    None: lambda _: "",
    "number": lambda number: str(number + 1),
    "upper": lambda number: chr(ord("A") + number),
    "lower": lambda number: chr(ord("a") + number),
}


class _ListTemplate(Struct):
    item_separator: str
    item_template: str
    item_index: Literal["number", "upper", "lower"] | None = None


class _Template(Struct):
    """`notice` is our own addition."""

    input: str
    fields: dict[str, str | _ListTemplate]
    instruction: str = ""
    label: str = "{label}"
    verbalizer: dict[str, dict[str, str]] = {}
    notice: str = ""


def discover(root: Path, options: FileOptions) -> tuple[list[Task], dict[str, UserError]]:
    """A task for each folder under `root` that has a test.jsonl, and by name those that cannot be run."""
    tests = sorted(path for depth in range(4) for path in root.glob("*/" * depth + "test.jsonl"))
    if not tests:
        raise UserError(
            f"{root} holds no task in CLEVA's layout.", "Pass --data a folder with <task>/test.jsonl and prompts.json."
        )
    tasks, refused = [], {}
    for path in tests:
        name = task_name("-".join(path.parent.relative_to(root).parts) or path.parent.resolve().name)
        try:
            tasks.append(_task(name, root, Source(path, options=options)))
        except UserError as error:
            refused[name] = error.at(name)
    return tasks, refused


def _folders(test: Source) -> list[str]:
    """Those of its task and subtask."""
    return [each.lower() for each in test.path.resolve().parts[-3:-1]]


def _task(name: str, root: Path, test: Source) -> Task:
    for folder in _folders(test):
        if folder in _SCORED_OTHERWISE:
            raise UserError(
                f"HELM scores {folder} by {_SCORED_OTHERWISE[folder]}, which we do not have.", "Choose another task."
            )
    template = _template(test)
    sample = list(islice(open_table(test, scan=False).rows(), 50))
    has_choices = bool(sample[0].values.get("choices"))
    translates = "translat" in " ".join([*_folders(test), name.lower()])
    return Task(
        name,
        [Field("input")],
        kind="choice" if has_choices else "text",
        metric="" if has_choices else "bleu_unfolded" if translates else "em_unfolded",
        question=template.instruction.strip(),
        guidelines=template.instruction.strip(),
        notice=template.notice or (_NOTICE if _OFFENSIVE.search(name) else ""),
        variety="cantonese" if variety_of(str([row.values for row in sample])) == "cantonese" else "mandarin",
        data=Data(
            layout="cleva",
            folders=[test.path.parent.relative_to(root).as_posix()],
            splits={"test": ["test.jsonl"]},
            training=["train.jsonl"],
            gold="label",
            options=["choices"] if has_choices else [],
        ),
    )


def _template(beside: Source) -> _Template:
    """The first template, which is the one that HELM uses by default."""
    source = Source(beside.path.with_name("prompts.json"), options=beside.options)
    tables = shaped(jsontext.read_document(source), list[dict[str, Any]], source.name, "CLEVA")
    table = {key: value for key, value in (tables or [{}])[0].items() if value is not None}
    fields = {key: value for key, value in table.items() if key not in _NOT_FIELDS}
    return shaped(table | {"fields": fields}, _Template, source.name, "CLEVA")


def read(sources: list[Source], task: Task) -> Iterator[Row]:
    for source in sources:
        template = _template(source)
        if "mathematical_reasoning" in _folders(source):  # its label's template puts the working before the answer
            template = structs.replace(template, label="{label}")
        for row in open_table(source, scan=False).rows():
            try:
                yield Row(row.file, row.line, _as_models_see(row.values, template), row.unit)
            except UserError as error:
                raise error.at(row.place) from None


def _as_models_see(row: dict[str, Any], template: _Template) -> dict[str, Any]:
    """The verbalizer first, then each field's own template, then the input's. The label is never on offer."""
    spoken = _verbalized(row, "", template.verbalizer)
    labels = spoken.pop("label", None)
    fields = spoken | {name: _field(spoken.get(name), own, spoken) for name, own in template.fields.items()}
    seen: dict[str, Any] = {"input": _filled(template.input, fields), "label": labels}
    if isinstance(spoken.get("choices"), list):
        seen["choices"] = [_filled(template.label, {"label": choice}) for choice in spoken["choices"]]
    elif isinstance(labels, list):
        seen["label"] = [_filled(template.label, fields | {"label": label}) for label in labels]
    return seen


def _verbalized(value: Any, key: str, verbalizer: dict[str, dict[str, str]], depth: int = 0) -> Any:
    if isinstance(value, dict) and depth < _DEEPEST:
        return {name: _verbalized(each, name, verbalizer, depth + 1) for name, each in value.items()}
    if isinstance(value, list) and depth < _DEEPEST:
        return [_verbalized(each, key, verbalizer, depth + 1) for each in value]
    return verbalizer.get(key, {}).get(value, value) if isinstance(value, str) else value


def _field(value: Any, template: str | _ListTemplate, others: dict[str, Any]) -> str:
    if isinstance(template, str):
        return _filled(template, others | value if isinstance(value, dict) else others)
    entries = [
        each if isinstance(each, dict) else {"item": each} for each in (value if isinstance(value, list) else [value])
    ]
    return template.item_separator.join(
        _filled(template.item_template, entry | {"idx": _INDEXES[template.item_index](number)})
        for number, entry in enumerate(entries)
    )


def _filled(pattern: str, fields: dict[str, Any]) -> str:
    """Not `str.format`, which would let a template reach into objects."""

    def value(found: re.Match[str]) -> str:
        if found[1] is not None and found[1] not in fields:
            raise UserError(f"there is no field '{found[1]}' to show.", "Check the first template in prompts.json.")
        return found[0][0] if found[1] is None else str(fields[found[1]])

    return _PLACEHOLDER.sub(value, pattern)

"""Reading a protocol's TOML files into a checked spec."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from annotator.core import encodings, files, spec
from annotator.core.errors import UserError, suggestion
from annotator.core.spec import Protocol, Task, file_names
from annotator.core.text import fold
from annotator.kinds import kind_of
from annotator.protocol.judging import check_judging

_MAX_TOML_BYTES = 2_000_000
# Keys of `[data]` whose list of one may be written bare.
_LISTS = ("folders", "unlabelled", "training", "reserve", "id", "no_gold", "options", "tags", "outputs", "checks")
_MAX_EXTENDS = 5
_CALIBRATION_PROMPTS = 5
_NAME = re.compile(r"\w[\w.\-]{0,79}")
_SECTIONS: dict[str, type[spec.Spec]] = {
    "data": spec.Data,
    "fields": spec.Field,
    "marks": spec.Mark,
    "labels": spec.Label,
    "criteria": spec.Label,
    "scale": spec.Scale,
    "filters": spec.Filters,
    "submission": spec.Submission,
    "published": spec.Published,
}
_Spec = TypeVar("_Spec", bound=spec.Spec)


@dataclass(frozen=True)
class Loaded:
    """A protocol with its tasks. `folder` is where its data is looked for when none is named."""

    protocol: Protocol
    tasks: list[Task]
    texts: dict[str, str]
    folder: Path
    built_in: bool = False


def built_in_names() -> list[str]:
    return sorted(path.parent.name for path in files.bundled("protocols").glob("*/protocol.toml"))


def load_protocol(name_or_path: str) -> Loaded:
    """A built-in protocol, a folder with a protocol.toml, that file, or a lone task file."""
    built_in = name_or_path.lower() in built_in_names()
    path = files.bundled("protocols") / name_or_path.lower() if built_in else Path(name_or_path)
    if not path.exists():
        raise UserError(f"There is no protocol '{name_or_path}'.", suggestion(name_or_path, built_in_names()))
    if path.is_dir():
        path /= "protocol.toml"
    texts: dict[str, str] = {}
    table = _read(path, texts)
    if path.name != "protocol.toml" and not {"tasks", "discover"} & table.keys():
        # A lone task may carry the protocol's own settings, such as its counts.
        shared = set(Protocol.__struct_fields__) - set(Task.__struct_fields__)
        task = _load_task(path, texts, without=shared)
        settings = {key: value for key, value in table.items() if key in shared}
        protocol = _convert({"name": task.name, "tasks": [task.name], **usual_counts(task), **settings}, Protocol, path)
        return Loaded(protocol, [task], texts, path.parent)
    protocol = _convert({"name": path.resolve().parent.name, **table}, Protocol, path)
    names = protocol.tasks + protocol.extra_tasks
    if len(set(names)) < len(names) or not (names or protocol.discover):
        raise UserError(f"{path}: `tasks` must name each task once.", 'Write it as tasks = ["first", "second"].')
    tasks = [msgspec.structs.replace(_load_task(path.parent / f"{n}.toml", texts), name=n) for n in names]
    return Loaded(protocol, tasks, texts, path.parent, built_in)


def usual_counts(task: Task) -> dict[str, Any]:
    """Where they are not a protocol's own defaults. In judging they count prompts."""
    return {"training": _CALIBRATION_PROMPTS, "or_fewer": True} if task.data.outputs else {}


def _load_task(path: Path, texts: dict[str, str], without: set[str] | None = None) -> Task:
    table = {key: value for key, value in _extended(path, texts, 0).items() if key not in (without or ())}
    for key in ("labels", "criteria"):
        if isinstance(table.get(key), list):
            table[key] = [_label(entry) for entry in table[key]]
    if isinstance(table.get("fields"), str):
        table["fields"] = [table["fields"]]
    if isinstance(table.get("fields"), list):
        table["fields"] = [{"name": entry} if isinstance(entry, str) else entry for entry in table["fields"]]
    if isinstance(data := table.get("data"), dict):
        if isinstance(data.get("gold"), list):
            data = data | {"gold": "labels", "gold_columns": data["gold"]}
        table["data"] = {
            key: [value] if key in _LISTS and isinstance(value, str) else value for key, value in data.items()
        }
        if isinstance(splits := data.get("splits"), dict):
            table["data"]["splits"] = {name: [own] if isinstance(own, str) else own for name, own in splits.items()}
    task = _convert({"name": task_name(path.stem), **table}, Task, path)
    try:
        check_task(task)
    except UserError as error:
        raise error.at(str(path)) from None
    return task


def _label(entry: Any) -> Any:
    """A label may be written as its bare value, and a value as a number."""
    entry = {"value": entry} if isinstance(entry, str | int) else entry
    if isinstance(entry, dict) and isinstance(entry.get("value"), int):
        return entry | {"value": str(entry["value"]).lower()}
    return entry


def task_name(text: str) -> str:
    return re.sub(r"[^\w.\-]+", "-", text).strip(".-")[:80] or "task"


def _extended(path: Path, texts: dict[str, str], depth: int) -> dict[str, Any]:
    """A task's keys over those of the task that it extends. `[data]` is merged key by key."""
    table = _read(path, texts)
    parent = table.pop("extends", None)
    if parent is None:
        return table
    built_in = files.bundled("protocols") / f"{parent}.toml"
    parent_path = built_in if built_in.is_file() else path.parent / str(parent)
    if depth == _MAX_EXTENDS or not parent_path.is_file():
        raise UserError(
            f"{path}: `extends` does not lead to a task.",
            "Name a built-in one, like fewclue/tnews, or a file.",
        )
    base = _extended(parent_path, texts, depth + 1)
    if isinstance(base.get("data"), dict) and isinstance(table.get("data"), dict):
        table["data"] = base["data"] | table["data"]
    return {key: value for key, value in (base | table).items() if (key, value) != ("submission", False)}


def _read(path: Path, texts: dict[str, str]) -> dict[str, Any]:
    text = encodings.decode(files.read_bytes(path, _MAX_TOML_BYTES), str(path))
    texts[f"{path.resolve().parent.name}/{path.name}"] = text
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid TOML: {error}.", "Fix it there.") from None


def _convert(table: dict[str, Any], shape: type[_Spec], path: Path) -> _Spec:
    if shape is Protocol and table.get("pass_mark_binds") is True and "pass_mark" not in table:
        raise UserError(f"{_place(path, 'pass_mark_binds')}: there is no mark to bind.", "Add one, as pass_mark = 60.")
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        fault, _, where = str(error).partition(" - at ")
    keys = re.findall(r"\.(\w+)", where)
    unknown = re.fullmatch(r"Object contains unknown field `(.*)`", fault, re.DOTALL)
    if unknown:
        section = _SECTIONS.get(keys[-1], shape) if keys else shape
        raise UserError(
            f"{_place(path, unknown[1])}: there is no key '{unknown[1]}'.",
            suggestion(unknown[1], section.__struct_fields__),
        )
    fault = fault.replace("Object missing required field", "missing the key").replace("`object`", "`table`")
    subject = f"{'.'.join(keys)}: " if keys else ""
    raise UserError(
        f"{_place(path, keys[-1]) if keys else path}: {subject}{fault[0].lower()}{fault[1:]}.",
        "See docs/protocols.md for what each key takes.",
    )


def _place(path: Path, key: str) -> str:
    """tomllib keeps no positions, so the key is looked for in the text."""
    text = encodings.decode(path.read_bytes(), str(path))
    found = re.search(rf"(?m)(?:^|[{{,\[.])[ \t]*[\"']?({re.escape(key)})[\"']?[ \t]*[=\].]", text)
    return f"{path}, line {text.count(chr(10), 0, found.start(1)) + 1}" if found else str(path)


def check_task(task: Task) -> None:
    """Refuse a task that could not be run, or that would give its answers away."""
    kind, data = kind_of(task), task.data
    shown = [field.name for field in task.fields]
    if not _NAME.fullmatch(task.name):
        raise UserError(f"'{task.name}' cannot name a task.", "Use letters, digits, '-' and '_'.")
    for column in filter(None, data.gold_columns or [data.gold]):
        if fold(column) in map(fold, shown + data.options):
            raise UserError(f"the gold column '{column}' would be shown.", "Show only the item's own text.")
    kind.answer.check_settings()
    check_judging(kind)
    if (data.gold_columns or data.empty_gold == "none") and kind.answer.empty_answer is None:
        raise UserError(
            f"a gold of the {task.kind} kind is one column, and cannot be empty.",
            "For sets of labels, pass --kind multi-label.",
        )
    if data.stratify and data.stratify not in data.tags:
        raise UserError(
            f"'{data.stratify}' is not a tag of {task.name}.",
            suggestion(data.stratify, data.tags) if data.tags else "It has none to stratify by.",
        )
    if data.subjects and not (data.layout == "exam" and all("name" in each for each in data.subjects.values())):
        raise UserError("`subjects` needs the exam layout, and a name for each.", "Fix it.")
    for what, names in (("label", [label.value.strip() for label in task.labels]), ("field", list(map(fold, shown)))):
        for name, count in Counter(names).items():
            if count > 1 or not name:
                raise UserError(f"the {what} '{name}' is empty or listed twice.", "List each once.")
    if task.filters.field and task.filters.field not in shown:
        raise UserError(f"the filters name no field '{task.filters.field}'.", suggestion(task.filters.field, shown))
    for aid in task.aids:
        if aid in kind.spoiled_by:
            raise UserError(f"the {aid} aid would give this task's answers away.", "Take it out of `aids`.")
    by_split = (each for split in (*data.splits.values(), *data.training_for.values()) for each in split)
    for choice in (*data.training, *data.reserve, *by_split):
        for name in file_names(choice):
            if "**" in name or "\0" in name or not name.strip("./ "):
                raise UserError(
                    f"{name!r} cannot name a data file.", "Give a path, with at most a single * in each part."
                )
    for field in task.fields:
        try:
            if field.blank and re.fullmatch(field.blank, ""):
                raise re.error("it matches nothing")
        except (re.error, OverflowError) as error:
            raise UserError(f"`blank` is not a usable regular expression ({error}).", "Fix it.") from None


def default_folder(protocol: str) -> Path:
    return Path("annotate-data", protocol)


def download_list(protocol: str) -> Path:
    return files.bundled("protocols") / protocol / "downloads.toml"


def can_fetch(protocol: str, pattern: str) -> bool:
    """Whether `fetch` brings a file with such a name, or a zip that may hold it."""
    if not download_list(protocol).is_file():
        return False
    groups = tomllib.loads(download_list(protocol).read_text(encoding="utf-8"))["groups"]
    return any(name.endswith(".zip") or Path(name).match(pattern) for group in groups for name in group["files"])

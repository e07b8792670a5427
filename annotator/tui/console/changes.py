"""The form of each command that the Panel, Study and Export pages offer."""

from collections.abc import Callable, Iterable

from annotator.core.languages import LANGUAGES, worded
from annotator.core.options import WAYS
from annotator.i18n.texts import Texts
from annotator.tui.console.forms import Field, Form, Values, exists
from annotator.tui.console.records import Overview

PANEL = ("invite", "pack", "merge", "add", "rename", "reopen", "withdraw", "exclude", "revoke", "erase")
UNCLEAR = "unclear"  # it opens a list, not a form
STUDY = (
    "import", "compare", UNCLEAR, "remove_model", "advance", "guidelines", "items", "task", "describe", "backup",
)  # fmt: skip
# Each format, with the file that its form suggests.
EXPORTS = {
    "report": "report.html", "leaderboard": "leaderboard.md", "details": "details.xlsx", "dataset": "dataset.jsonl",
    "answers": "answers-out.csv", "items": "items.jsonl", "release": "release", "plots": "plots",
    "timesheet": "timesheet.csv", "prompts": "prompts.jsonl", "judgements": "judgements.csv", "bio": "entities.bio",
    "rows": "rows.jsonl", "model-index": "model-index.yaml", "submission": "submission.zip",
}  # fmt: skip
_DETAILS = ("population", "variety", "recruitment", "pay", "consent", "ethics", "exposure", "tools", "instructions")
_LANGUAGE_NAMES = {"en": "English", "zh-Hans": "简体中文", "zh-Hant": "繁體中文"}
_WARNED = ("withdraw", "exclude", "revoke", "erase", "reopen", "advance", "remove_model", "items", "task")


def _choice(name: str, values: Iterable[str], *, is_rare: bool = False) -> Field:
    return Field(name, "choice", choices=[(each, each) for each in values], is_rare=is_rare)


def _language() -> Field:
    return Field("lang", "choice", choices=[(_LANGUAGE_NAMES.get(each, each), each) for each in LANGUAGES])


def _any_task(say: Texts, now: Overview) -> Field:
    return _choice("task", now.guidelines)._replace(hint=say("all_tasks"), applies=lambda _: len(now.guidelines) > 1)


def _rare(*names: str) -> list[Field]:
    return [Field(name, is_rare=True) for name in names]


def _overwrites(values: Values) -> str:
    return "warn_overwrite" if exists(values["out"].strip()) else ""


def _commands(say: Texts, now: Overview, person: str) -> dict[str, tuple[str, list[Field]]]:
    tasks = list(now.guidelines)
    task = _any_task(say, now)
    one_task = _choice("task", tasks)._replace(start=tasks[0], required=True)
    people = [(member.name, member.name) for member in now.status.panel]
    who = Field("who", "choice", "", person, people, required=True)
    data = Field("data", "path", hint=say("hint_data"))
    protocol_hint = say("hint_own_protocol" if now.knows_protocol else "hint_protocol")
    reading = [_choice("options_as", WAYS, is_rare=True), *_rare("encoding", "header", "sheet")]

    def present_text(values: Values) -> str:
        language = next((each for each in LANGUAGES if each == values["lang"]), say.language)
        return worded(now.guidelines[values["task"]], language)

    def is_translated(values: Values) -> bool:
        return isinstance(now.guidelines[values["task"]], dict)

    return {
        "invite": ("invite", [who._replace(start="", required=False, hint=say("hint_invite")), Field("qr", "path")]),
        "pack": (
            "pack",
            [
                who._replace(option="--as"),
                Field("form", "choice", None, "xlsx", [(say("workbook"), "xlsx"), (say("packet"), "db")], True),
                Field("out", "path", required=True, follows=lambda values: f"{values['who']}.{values['form']}"),
                _language()._replace(applies=lambda values: values["form"] == "xlsx"),
            ],
        ),
        "merge": ("merge", [Field("files", "paths", "", required=True, hint=say("hint_files"))]),
        "add": ("panel add", [Field("person", option="", required=True), Field("subjects", hint=say("hint_subjects"))]),
        "rename": ("panel rename", [who, Field("new_name", option="", required=True)]),
        "reopen": ("panel reopen", [who, task]),
        "withdraw": ("panel withdraw", [who, Field("reason")]),
        "exclude": ("panel exclude", [who, Field("reason", required=True)]),
        "revoke": ("invite --revoke", [who]),
        "erase": ("panel erase --yes", [who]),
        "import": (
            "import",
            [
                Field("file", "path", "", required=True),
                task,
                _choice("empty", ("abstain", "skip", "none"), is_rare=True),
                Field("again", "switch", is_rare=True),
                *_rare("item_column", "annotator_column", "answer_column", "answer_columns"),
                *reading,
            ],
        ),
        "compare": (
            "compare",
            [
                Field("files", "paths", "", required=True, hint=say("hint_predictions")),
                Field("name", hint=say("hint_model")),
                task,
                Field("same_split", "switch"),
                *_rare("column", "reply_column", "epsilon"),
                *reading,
            ],
        ),
        "remove_model": ("compare --remove", [Field("name", required=True), task]),
        "advance": ("advance", [task]),
        "guidelines": (
            "amend guidelines",
            [
                one_task,
                _language()._replace(start=say.language, required=True, applies=is_translated),
                Field("guidelines", "long", "", required=True, follows=present_text),
            ],
        ),
        "items": ("amend items", [Field("count", option="", required=True), one_task, data]),
        "task": (
            "amend task",
            [
                Field("protocol", "path", required=not now.knows_protocol, hint=protocol_hint),
                Field("new_task", option="", hint=say("hint_new_task")),
                data,
                *_rare("training", "validation", "split"),
            ],
        ),
        "describe": (
            "describe",
            [
                *(Field(name, start=now.details.get(name, ""), only_if_changed=True) for name in _DETAILS),
                Field(
                    "book",
                    "choice",
                    start=now.details.get("book", ""),
                    choices=[(say("book_open"), "open"), (say("book_closed"), "closed")],
                ),
            ],
        ),
        "backup": ("backup", [Field("out", "path", hint=say("hint_backup"))]),
    }


def change_form(name: str, say: Texts, latest: Callable[[], Overview], person: str = "") -> Form:
    """`person` is the one to start with, in a form that asks for one."""
    now = latest()

    def replacing(values: Values) -> str:
        is_as_shown = latest().guidelines[values["task"]] == now.guidelines[values["task"]]
        return "warn_guidelines" if is_as_shown else "warn_guidelines_changed"

    command, fields = _commands(say, now, person)[name]
    warnings: dict[str, Callable[[Values], str]] = {
        "invite": lambda values: "warn_invite" if values["who"] in now.invited else "",
        "pack": _overwrites,
        "guidelines": replacing,
        "import": lambda values: "warn_again" if values["again"] else "",
    }
    return Form(
        title=say(f"do_{name}"),
        about=say(f"about_{name}"),
        words=command.split(),
        fields=fields,
        warning=warnings.get(name, lambda _: f"warn_{name}" if name in _WARNED else ""),
        in_file="guidelines" if name == "guidelines" else "",
    )


def export_form(name: str, say: Texts, now: Overview) -> Form:
    def switches(*names: str) -> list[Field]:
        return [Field(each, "switch") for each in names]

    own = {
        "report": [*switches("real_names", "no_items", "no_published"), _language()],
        "leaderboard": switches("allow_incomplete", "no_published"),
        "model-index": switches("allow_incomplete"),
        "release": switches("allow_incomplete"),
        "judgements": switches("allow_incomplete"),
        "details": switches("real_names"),
        "answers": switches("with_excluded"),
        "plots": [_choice("plot_format", ("svg", "pdf"))],
        "timesheet": [Field("rate")],
        "prompts": [Field("model"), *switches("with_training"), _language()],
        "submission": [_choice("clue_version", ("1.0", "1.1")), *switches("allow_incomplete")],
    }
    task = _any_task(say, now)
    return Form(
        title=say(f"export_{name}"),
        about=say(f"about_export_{name}"),
        words=["export", "--format", name],
        fields=[Field("out", "path", start=EXPORTS.get(name, ""), required=True), task, *own.get(name, [])],
        warning=_overwrites,
    )

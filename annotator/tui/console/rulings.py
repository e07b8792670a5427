"""The forms for ruling on an item, and on a model's unclear reply to it."""

from collections.abc import Callable

from textual.content import Content

from annotator.core.text import shortened
from annotator.i18n.texts import Texts
from annotator.tui.console.drawing import item_text, plain
from annotator.tui.console.forms import Field, Form, Values, option
from annotator.tui.console.records import Asking, Reply, Shown

NO_ANSWER = "no answer"


def _takes_answer(values: Values) -> bool:
    return values["ruling"] in ("settle", "correct", "means")


def _answer_fields(asking: Asking) -> list[Field]:
    answer = Field("answer", asking.sort, None, asking.start, required=True, applies=_takes_answer)
    if asking.sort != "long":
        return [answer._replace(choices=asking.choices)]
    if len(asking.choices) < 2:
        return [answer]
    choices = [(shortened(text, 60), typed) for text, typed in asking.choices]
    return [
        Field("start_from", "choice", None, asking.start, choices, required=True, applies=_takes_answer),
        answer._replace(follows=lambda values: values["start_from"]),
    ]


def item_form(say: Texts, item: Shown, room: int, is_ruled: Callable[[str], bool]) -> Form:
    """`is_ruled` knows of rulings that were made elsewhere since the item was read."""
    actions = ["settle", *(["correct"] if item.gold else []), "drop", *(["undo"] if item.is_ruled else [])]

    def ruling(values: Values) -> list[str]:
        name = f"--{values['ruling']}"
        return option(name, values["answer"].strip()) if _takes_answer(values) else [name]

    def warning(values: Values) -> str:
        if values["ruling"] != "undo" and is_ruled(item.id):
            return "warn_ruled"
        return {"drop": "warn_drop", "undo": "warn_undo"}.get(values["ruling"], "")

    choices = [(say(f"rule_{each}"), each) for each in actions]
    return Form(
        title=say("rule_on", item=item.id),
        about=item_text(item, room),
        words=["review", *option("--item", item.id)],
        fields=[
            Field("ruling", "choice", None, "correct" if item.is_disputed else "settle", choices, required=True),
            *_answer_fields(item.asking),
            Field("reason", required=True, hint=say("hint_ruling"), applies=lambda values: values["ruling"] != "undo"),
        ],
        warning=warning,
        extra=ruling,
        is_quiet=True,
    )


def reply_form(say: Texts, reply: Reply) -> Form:
    way = ["--options-as", "letter"] if reply.asking.is_lettered else []
    choices = [(say("reply_means"), "means"), (say("reply_means_nothing"), "nothing")]
    about = [plain(reply.text), plain(f"◆ {reply.model}\n", "bold") + plain(reply.reply)]
    return Form(
        title=say("rule_on_reply", item=reply.item),
        about=Content("\n\n").join(about),
        words=["unclear", *option("--name", reply.model), *option("--item", reply.item)],
        fields=[
            Field("ruling", "choice", None, "means", choices, required=True),
            *_answer_fields(reply.asking),
        ],
        extra=lambda values: (
            [*option("--means", values["answer"].strip()), *way] if _takes_answer(values) else ["--means", NO_ANSWER]
        ),
        is_quiet=True,
    )

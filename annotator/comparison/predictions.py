"""A model's predictions, whatever file they came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from annotator.core.errors import UserError
from annotator.core.text import cell_text, fold


@dataclass(frozen=True, kw_only=True)
class Prediction:
    """`texts` has all that the record says about its item, by header. `gold` is in the file's own spelling.

    Where the model ranked `choices`, the value and the gold are among them. `own_score` is the harness's, from 0 to 1.
    """

    place: str
    key: str
    value: Any
    texts: Mapping[str, str] = field(default_factory=dict)
    gold: str | None = None
    task: str = ""
    model: str = ""
    choices: tuple[str, ...] = ()
    own_score: float | None = None

    @property
    def content(self) -> str:
        return "\n".join(filter(None, self.texts.values()))

    def may_be_for(self, task: str) -> bool:
        return fold(self.task) in ("", fold(task))

    def given_twice(self) -> UserError:
        return UserError(f"{self.place}: a second, different prediction for '{self.key}'.", "Keep one.")


@dataclass(frozen=True, kw_only=True)
class Predictions:
    """`keyed_by` says what each key is: our item's id, the source's id on each line or as a key, or a row number.
    A file that goes by `order` has only a line for each of the source's rows.

    Values that `are_replies` are free text, in which the answer must be looked for.
    """

    form: str
    keyed_by: Literal["item", "line", "id", "row", "order"]
    records: list[Prediction]
    are_replies: bool = False
    is_benchmarks_own: bool = False
    is_filed_by_model: bool = False  # its program names files by task, in a folder for each model


def all_text(value: Any) -> str:
    pending, texts = [value], []
    while pending:
        value = pending.pop()
        if isinstance(value, dict | list):
            pending += reversed(list(value.values()) if isinstance(value, dict) else value)
        elif value is not None:
            texts.append(str(value))
    return "\n".join(texts)


def own_score(value: Any) -> float | None:
    """From a flag or a share. C and I are Inspect's marks."""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    text = cell_text(value).lower()
    try:
        score = float({"true": "1", "c": "1", "false": "0", "i": "0", "n": "0", "p": "0.5"}.get(text, text))
    except ValueError:
        return None
    return score if 0 <= score <= 1 else None

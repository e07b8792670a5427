"""Why a connection ends, and what someone on SSH is told, whose language is not known."""

from typing import Literal

from annotator.i18n.texts import Texts

Ending = Literal["left", "replaced", "revoked", "full", "failed", "moved", "stopped"]


def farewell(ending: Ending) -> str:
    return " ".join(say(f"farewell_{ending}") for say in (Texts("en"), Texts("zh-Hans")))

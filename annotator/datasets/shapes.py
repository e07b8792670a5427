"""Checking that a JSON document has the shape that its layout expects."""

from typing import Any, TypeVar

import msgspec

from annotator.core.errors import UserError

_Shape = TypeVar("_Shape")


def shaped(value: Any, shape: type[_Shape], place: str, layout: str) -> _Shape:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        raise UserError(
            f"{place} is not in the {layout} layout: {error}.", "Check that it is the task's file."
        ) from None

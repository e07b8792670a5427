"""Values of options, from the text that was typed at the command line or in a form."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from annotator.core.errors import UserError
from annotator.core.spec import Scale
from annotator.readers.options import FileOptions


def scale_of(text: str | None, step: float) -> Scale | None:
    """`step` is for one that names none."""
    if text is None:
        return None
    with suppress(ValueError):
        numbers = [float(each) for each in re.split("[:：]", text)]
        low, high, step = numbers if len(numbers) == 3 else [*numbers, step]
        if -1e9 < low < high < 1e9 and 0 <= step <= high - low:
            return Scale(low, high, step)
    raise UserError(f"--scale {text} is not a scale.", "Write it as 1:5, or with a step as 0:5:0.1.")


def split_list(text: str) -> list[str]:
    """On commas, an input method's included."""
    return [part.strip() for part in re.split("[,，、]", text) if part.strip()]


def file_options(
    encoding: Sequence[str] | None, header: Sequence[str] | None, sheet: Sequence[str] | None
) -> FileOptions:
    if len([each for each in encoding or () if "=" not in each]) > 1:
        raise UserError("--encoding names two encodings, but not their files.", "Write each as FILE=NAME.")
    headers = [[name.strip() for name in re.split("[,，]", each)] for each in header or ()]
    return FileOptions(encoding or (), headers, sheet or ())


def validation_size(validation: str | None) -> int | Literal["all"] | None:
    if validation is None:
        return None
    if validation.lower() == "all":
        return "all"
    if not (validation.isdecimal() and len(validation) < 10 and int(validation)):
        raise UserError(f"--validation {validation} is not a number of items.", "Give a number above 0, or all.")
    return int(validation)

"""Typed answers as the codes that scoring works on."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from annotator.core.records import Answer
from annotator.kinds.answer_type import AnswerType
from annotator.scoring.arrays import Ints
from annotator.scoring.ballots import ABSTAINED


def code_answers(answer_type: AnswerType[Any], given: Sequence[Answer | None]) -> tuple[list[Answer], Ints]:
    """The answer that stands for each key, in the keys' order, and the code of each that was given."""
    keys = {answer: answer_type.key(answer) for answer in given if answer is not None}
    standing_for = {keys[answer]: answer for answer in sorted(keys, key=answer_type.cell, reverse=True)}
    codes = {key: code for code, key in enumerate(sorted(standing_for))}
    coded = [ABSTAINED if answer is None else codes[keys[answer]] for answer in given]
    return [standing_for[key] for key in codes], np.array(coded, np.intp)

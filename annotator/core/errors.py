"""The one error that users see."""

import difflib
from collections.abc import Iterable

from annotator.core.text import listed


class UserError(Exception):
    """Something the user can put right: what is wrong, and how to fix it."""

    def __init__(self, problem: str, fix: str = "") -> None:
        super().__init__(f"{problem}\n{fix}".strip())
        self.problem = problem
        self.fix = fix

    def at(self, place: str) -> "UserError":
        return UserError(f"{place}: {self.problem}", self.fix)


def suggestion(typed: str, valid: Iterable[str]) -> str:
    """The fix for a mistyped name: the nearest valid one, or else all of them."""
    valid = list(valid)
    nearest = difflib.get_close_matches(typed, valid[:2000], n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {listed(valid, 16)}."

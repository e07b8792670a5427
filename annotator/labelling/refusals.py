"""What the protocol does not allow."""

from typing import Literal

from annotator.core.errors import UserError

# Each names a text in the catalogues.
Reason = Literal[
    "withdrawn", "no_consent", "wrong_stage", "notes_frozen", "unanswered", "too_long", "final", "unsent",
    "changed_elsewhere", "answered_elsewhere", "aid_not_allowed", "other_item", "unseen", "repeat", "not_an_answer",
    "no_item_there", "enter_to_go_on", "no_such_option", "nothing_to_submit", "clear_to_abstain", "nothing_chosen",
    "label_it_first", "clear_for_none", "items_added",
]  # fmt: skip
_SLIPS = (
    "other_item", "unseen", "repeat", "not_an_answer", "no_item_there", "enter_to_go_on", "no_such_option",
    "nothing_to_submit", "clear_to_abstain", "nothing_chosen", "label_it_first", "clear_for_none", "items_added",
)  # fmt: skip


class Refused(UserError):
    """A front end says `reason` in the annotator's language."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(f"Not allowed now: {reason.replace('_', ' ')}.")
        self.reason = reason

    @property
    def is_slip(self) -> bool:
        """A press that was not taken, as against work that could not be saved."""
        return self.reason in _SLIPS

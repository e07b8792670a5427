"""Why rows were left out of the draw, in words."""

from collections.abc import Mapping

from annotator.core.records import Dropped
from annotator.core.spec import Task


def in_words(dropped: Mapping[Dropped, int], task: Task) -> list[str]:
    """Each count with its reason, as in "3 repeated"."""
    filters = task.filters
    reasons: dict[Dropped, str] = {
        "no_text": "with no text",
        "empty_option": "with an empty option",
        "no_blank": "with no blank",
        "misplaced_marks": "whose marked words are not at their offsets",
        "no_gold": "with no usable gold",
        "too_short": f"shorter than {filters.min_length} characters",
        "too_long": f"longer than {filters.max_length} characters",
        "other_variety": f"not in written {(filters.variety or '').title()}",
        "code_switched": "code-switched",
        "not_code_switched": "not code-switched",
        "earlier_round": "shown in an earlier round",
        "repeated": "repeated",
        "disputed": "whose repeats disagree on the gold",
        "labelled": "already labelled",
        "no_stratum": f"with no {task.data.stratify}",
        "shared_passage": "sharing a passage with validation",
    }
    return [f"{count:,} {reasons[reason]}" for reason, count in dropped.items() if count]

"""What a number of items can show, before anyone has answered."""

import math
from collections.abc import Sequence

from annotator.scoring.paired import LEVEL, z_of

_Z_POWER = 0.8416212335729143  # 80% power


def items_for_gap(human: float, gap: float, models: int = 1) -> int:
    """Connor's sample size for McNemar's test, with the exact test's continuity correction, at Holm's strictest level.

    The model is taken to err independently of people. Shared errors would need fewer items.
    """
    model = human - gap
    discordant = human * (1 - model) + model * (1 - human)
    plain = (z_of(LEVEL / models) * math.sqrt(discordant) + _Z_POWER * math.sqrt(discordant - gap * gap)) ** 2 / gap**2
    return math.ceil(plain / 4 * (1 + math.sqrt(1 + 4 / (plain * gap))) ** 2)


def resolvable_gap(human: float, items: float, models: int = 1) -> float | None:
    """The smallest gap, in whole tenths of a point, that so many items show four times in five."""
    gaps = (step / 1000 for step in range(1, int(human * 1000) + 1))
    return next((gap for gap in gaps if items_for_gap(human, gap, models) <= items), None)


def items_overall(tasks: Sequence[float]) -> float:
    """How many items of one task the plain mean of these tasks is worth."""
    return len(tasks) ** 2 / math.fsum(1 / items for items in tasks)

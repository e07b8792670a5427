"""How often a panel chose the output that came first, or the longer one."""

from typing import NamedTuple

from annotator.scoring import intervals
from annotator.scoring.arrays import Floats, Ints, np
from annotator.scoring.intervals import Estimate
from annotator.scoring.judgements import Judgements


class _Contests(NamedTuple):
    """Each array has the first output's lead: in the answer, in its place, and in length."""

    value: Floats
    place: Floats
    length: Floats
    prompt: Ints


def _contests(judged: Judgements) -> _Contests:
    """Among ratings, each two that one person gave in a row for one prompt."""
    if judged.shown.shape[1] == 2:
        return _Contests(judged.value - 0.5, judged.place * 0 + 1, np.subtract(*judged.length.T), judged.prompt)
    keys = judged.criterion, judged.prompt, judged.annotator
    order = np.lexsort((judged.item, judged.place, *keys))
    in_a_row = np.all([np.diff(each[order]) == 0 for each in keys], axis=0)
    first, second = judged.only(order[:-1][in_a_row]), judged.only(order[1:][in_a_row])
    return _Contests(
        first.value - second.value, second.place - first.place, (first.length - second.length)[:, 0], first.prompt
    )


def _share(contests: _Contests, lead: Floats) -> tuple[Estimate, int] | None:
    signs = np.nan_to_num(contests.value * lead)
    if not (decided := signs != 0).any():
        return None
    return intervals.accuracy((signs[decided] > 0).astype(float), contests.prompt[decided]), int(decided.sum())


def leanings(judged: Judgements) -> list[tuple[Estimate, int] | None]:
    """To the first and to the longer, each with its number of choices. Ties are left out."""
    contests = _contests(judged)
    return [_share(contests, contests.place), _share(contests, contests.length)]

"""False alarms, power and coverage of rankings, in simulated studies: python -m tests.support.rankings"""

from functools import cache
from typing import NamedTuple

import numpy as np

from annotator.results.systems import standings
from annotator.sampling.outputs.pairs import spread, usual_budget
from annotator.sampling.outputs.turns import _balanced, _Showing
from annotator.scoring import bradley_terry, rater_effects
from annotator.scoring.judgements import Judgements

_POPULATION = 200_000


def judgements(shown, value, prompt, annotator=None, item=None, stratum=None, count=None):
    """Of systems s000, s001 and so on."""
    shown, zeros = np.array(shown, np.intp).reshape(len(value), -1), np.zeros(len(value), np.intp)
    return Judgements(
        systems=[f"s{n:03}" for n in range(count or shown.max() + 1)],
        shown=shown,
        value=np.array(value, float),
        annotator=zeros if annotator is None else np.array(annotator),
        item=np.array(prompt if item is None else item),
        prompt=np.array(prompt),
        criterion=zeros,
        stratum=zeros if stratum is None else np.array(stratum),
        length=np.full(shown.shape, np.nan),
        place=np.zeros(len(value)),
    )


@cache
def _as_in_a_study(systems, prompts, people, seed):
    """Rows of prompt, person, left and right. Everyone judges every pair that was drawn."""
    drawn = spread(list(map(str, range(systems))), prompts, usual_budget(systems, prompts), seed)
    pairs = [(prompt, pair) for prompt, own in enumerate(drawn) for pair in own]
    lots = np.random.default_rng(seed).permutation(len(pairs)).tolist()
    showings = [_Showing([], [(name,) for name in pairs[lot][1]], lot) for lot in lots]
    return np.array(
        [
            (pairs[lot][0], person, *map(int, pairs[lot][1][:: -1 if turn else 1]))
            for person in range(people)
            for lot, turn in _balanced(showings, person).items()
        ]
    )


class Preferences(NamedTuple):
    """In logits. `by_prompt` is how much a system's merit varies by prompt, and a gap under `tie` is a tie.

    `sides` is the share of votes with the earlier system on the left, or None to balance them as a study does.
    """

    merits: tuple[float, ...]
    prompts: int
    people: int = 3
    by_prompt: float = 0.7
    tie: float = 0.4
    lean: float = 0.0
    sides: float | None = None

    fit = staticmethod(bradley_terry.fit)

    def _votes(self, dice, gaps):
        seen = gaps + self.lean + dice.logistic(size=gaps.shape)
        return np.where(np.abs(seen) < self.tie, 0.5, seen > 0)

    def study(self, dice):
        rows = _as_in_a_study(len(self.merits), self.prompts, self.people, int(dice.integers(10)))
        prompt, person, shown = rows[:, 0], rows[:, 1], rows[:, 2:]
        if self.sides is not None:
            shown = np.where(dice.random((len(rows), 1)) < self.sides, np.sort(shown), np.sort(shown)[:, ::-1])
        merits = dice.normal(self.merits, self.by_prompt, (self.prompts, len(self.merits)))
        gaps = merits[prompt, shown[:, 0]] - merits[prompt, shown[:, 1]]
        return judgements(shown, self._votes(dice, gaps), prompt, person)

    def truth(self, dice):
        """The win rates over all prompts, with each side equally often."""
        noise = dice.normal(0, self.by_prompt * 2**0.5, _POPULATION)
        gaps = np.subtract.outer(self.merits, self.merits)
        as_left = np.vectorize(cache(lambda gap: self._votes(dice, gap + noise).mean()))(gaps.round(9))
        return 100 * (((as_left + 1 - as_left.T) / 2).sum(axis=1) - 0.5) / (len(gaps) - 1)


class Ratings(NamedTuple):
    """From 1 to 5, or if `skewed` from 0 to 100, with most near the top. Each output is rated by `people` of six.

    `harsh` is how much those raters differ. With `uneven`, the harsher ones get most of the earlier systems.
    """

    merits: tuple[float, ...]
    prompts: int
    people: int = 3
    by_prompt: float = 0.5
    harsh: float = 0.5
    uneven: bool = False
    skewed: bool = False

    fit = staticmethod(rater_effects.fit)

    def _ratings(self, dice, merits, rater):
        seen = merits + self.harsh * np.linspace(-1.5, 1.5, 6)[rater] + dice.normal(0, 0.6, rater.shape)
        return np.clip(100 - 8 * np.exp(-seen), 0, 100).round() if self.skewed else np.clip(3 + seen, 1, 5).round()

    def study(self, dice):
        count = len(self.merits)
        merits = dice.normal(self.merits, self.by_prompt, (self.prompts, count))
        merits += dice.normal(0, 0.5, (self.prompts, 1))
        if self.uneven:
            lots = dice.gumbel(size=(self.prompts, count, 6)) + np.outer(*(np.linspace(-1, 1, n) for n in (count, 6)))
        else:
            lots = dice.random((self.prompts, 1, 6)).repeat(count, axis=1)
        rater = np.argsort(-lots)[:, :, : self.people].ravel()
        prompt, system, _ = np.indices((self.prompts, count, self.people)).reshape(3, -1)
        return judgements(system, self._ratings(dice, merits[prompt, system], rater), prompt, rater)

    def truth(self, dice):
        """The mean ratings over all prompts, from each rater equally often."""
        noise, rater = dice.normal(0, np.hypot(self.by_prompt, 0.5), _POPULATION), np.arange(_POPULATION) % 6
        return np.vectorize(cache(lambda merit: self._ratings(dice, merit + noise, rater).mean()))(self.merits)


class Rates(NamedTuple):
    """Percentages: of studies with any wrong verdict, of real gaps shown, of intervals that held the true score,
    and of studies in which every range held its system's true rank. Equal systems may be ranked in any order."""

    false_alarms: float
    power: float
    intervals: float
    ranks: float


def simulate(design, studies, seed=0):
    dice, merits = np.random.default_rng(seed), np.array(design.merits)
    truth, gaps = design.truth(dice), np.subtract.outer(merits, merits)
    best, worst = 1 + (gaps < 0).sum(axis=1), (gaps <= 0).sum(axis=1)
    wrong, shown, held, ranked = [], [], [], []
    for number in range(studies):
        judged = design.study(dice)
        systems, pairs = standings(design.fit(judged, number), judged)
        told = [gaps[int(each.first[1:]), int(each.second[1:])] for each in pairs if each.verdict == "first ahead"]
        own = [(int(each.system[1:]), each) for each in systems]
        wrong.append(any(gap <= 0 for gap in told))
        shown.append(sum(gap > 0 for gap in told) / max((gaps > 0).sum(), 1))
        held += [each.ci[0] <= truth[n] <= each.ci[1] for n, each in own if each.ci]
        ranked.append(all(each.rank[0] <= best[n] and worst[n] <= each.rank[1] for n, each in own if each.rank))
    return Rates(*(100 * float(np.mean(each)) for each in (wrong, shown, held, ranked)))


DESIGNS = {
    "Preferences, 1 annotator": (Preferences, {"people": 1}),
    "Preferences, 3 annotators": (Preferences, {}),
    "No ties, and much variation by prompt": (Preferences, {"tie": 0.0, "by_prompt": 2.0}),
    "Two thirds ties": (Preferences, {"tie": 2.0, "people": 1}),
    "Left favoured, balanced sides": (Preferences, {"lean": 1.5}),
    "Left favoured, random sides": (Preferences, {"lean": 1.5, "sides": 0.5, "people": 1}),
    "Left favoured, sides 80/20": (Preferences, {"lean": 1.5, "sides": 0.8}),
    "Ratings, 1 annotator": (Ratings, {"people": 1}),
    "Ratings, 3 annotators": (Ratings, {}),
    "Uneven raters, 1 annotator": (Ratings, {"people": 1, "uneven": True}),
    "Uneven raters, 3 annotators": (Ratings, {"uneven": True}),
    "Skewed ratings": (Ratings, {"people": 1, "skewed": True}),
    "Skewed ratings, uneven raters": (Ratings, {"people": 1, "skewed": True, "uneven": True}),
}
UNEQUAL = {
    "Preferences, 2 systems": Preferences((0.7, 0), 0),
    "The same, 1 annotator": Preferences((0.7, 0), 0, people=1),
    "The same, left favoured": Preferences((0.7, 0), 0, people=1, lean=1.5),
    "Preferences, 5 systems, two equal": Preferences((1.4, 0.7, 0.7, 0, -0.7), 0),
    "The same, left favoured, sides 80/20": Preferences((1.4, 0.7, 0.7, 0, -0.7), 0, lean=1.5, sides=0.8),
    "Ratings, 2 systems": Ratings((0.4, 0), 0),
    "Ratings, 5 systems, two equal": Ratings((0.8, 0.4, 0.4, 0, -0.4), 0),
    "The same, uneven raters": Ratings((0.8, 0.4, 0.4, 0, -0.4), 0, uneven=True),
    "The same, skewed, 1 annotator": Ratings((0.8, 0.4, 0.4, 0, -0.4), 0, people=1, skewed=True),
}
PROMPTS = (10, 30, 100)
STUDIES = {2: 1000, 3: 1000, 5: 400, 12: 400}


def _cell(found, figure):
    return " / ".join(f"{getattr(each, figure):.1f}" for each in found)


def print_equal(names):
    for name in names:
        sort, settings = DESIGNS[name]
        found = [[simulate(sort((0.0,) * k, n, **settings), STUDIES[k]) for n in PROMPTS] for k in STUDIES]
        least = min(each.intervals for own in found for each in own)
        print(f"| {name} |", " | ".join(_cell(own, "false_alarms") for own in found), f"| {least:.1f} |", flush=True)


def print_unequal():
    for name, design in UNEQUAL.items():
        found = [simulate(design._replace(prompts=n), 400) for n in PROMPTS]
        print(f"| {name} |", " | ".join(_cell(found, figure) for figure in Rates._fields), "|", flush=True)


if __name__ == "__main__":
    print_equal(DESIGNS)
    print_unequal()

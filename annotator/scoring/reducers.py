"""Reducers make the panel's answer from its members'."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache
from typing import Any

from annotator.core.languages import Wording, worded
from annotator.core.records import Answer, Gold
from annotator.scoring import dawid_skene, panel_size, sheets
from annotator.scoring.arrays import Mask, np
from annotator.scoring.ballots import ABSTAINED, Ballots
from annotator.scoring.distances import Same
from annotator.scoring.metrics import MeanMetric
from annotator.scoring.sheets import Sheet

# From one item's answers and how many gave each, to the panel's answer, or several that are tied.
Choose = Callable[[Mapping[Answer, int]], Sequence[Answer]]
Closeness = Callable[[Answer, Answer], float]
MEAN_INDIVIDUAL = "mean individual"
_SAME = 1e-9
_DECIMALS = 9  # so that equal means are tied, whatever the order of their sums
_TIES = "tied answers share the item's score, and an abstention casts no vote."
_TIES_IN_CHINESE = "若有并列，并列的答案平分该题得分；弃答不计票。"
MAJORITY: Wording = {
    "en": f"The panel's answer is the majority vote; {_TIES}",
    "zh-Hans": f"小组答案由多数票决定；{_TIES_IN_CHINESE}",
}


class Reducer:
    """`sentence` says how it works, for a methods paragraph. `choose` is never given an item with no answer."""

    def __init__(self, name: str, sentence: Wording, choose: Choose) -> None:
        self.name, self.sentence, self.choose = name, sentence, choose

    def answers(self, ballots: Ballots) -> Sheet:
        return sheets.of_lists(ballots.items, (self.choose(counts) if counts else () for counts in ballots.counts()))

    def scored(self, ballots: Ballots, answers: Sheet) -> Sheet:
        """What the headline is the score of."""
        return answers

    def tied(self, ballots: Ballots) -> Mask:
        """The items whose tie the coordinator may want to settle."""
        return self.answers(ballots).tied

    def to_draw_from(self, tied: Sequence[Answer], counts: Mapping[Answer, int]) -> Sequence[Answer]:
        """Where one answer must be written out, a lot chooses among these."""
        return tied

    def untied(self, answers: Sheet, metric: MeanMetric) -> list[Sheet]:
        """With every tie settled its worst way, and its best."""
        scores = metric.entry_scores(answers)
        return [answers.untied(-scores), answers.untied(scores)]

    def unanimous(self, ballots: Ballots) -> Mask:
        """The entries of the tally that two or more people gave, and nobody else responded."""
        tally = ballots.tally
        found: Mask = (tally.votes >= 2) & (tally.votes == ballots.responses[tally.item])
        return found

    def by_panel_size(self, ballots: Ballots, metric: MeanMetric, seed: int) -> list[float]:
        patterns = [tuple(counts.items()) for counts in ballots.counts()]
        return panel_size.expected_scores(ballots, patterns, ballots.items.golds, self.choose, metric.score, seed)


def commonest(counts: Mapping[Answer, int]) -> list[Answer]:
    most = max(counts.values())
    return [answer for answer, votes in counts.items() if votes == most]


class Vote(Reducer):
    """`commonest`, on whole arrays."""

    def __init__(self) -> None:
        super().__init__("vote", MAJORITY, commonest)

    def answers(self, ballots: Ballots) -> Sheet:
        tally = ballots.tally
        most = np.zeros(len(ballots.items), np.intp)
        np.maximum.at(most, tally.item, tally.votes)
        wins = tally.votes == most[tally.item]
        return sheets.of_winners(ballots.items, ballots.answers, tally.item[wins], tally.answer[wins])

    def by_panel_size(self, ballots: Ballots, metric: MeanMetric, seed: int) -> list[float]:
        """Only an answer's votes and score matter here, so that most items share their pattern with many others."""
        patterns = []
        for counts, gold in zip(ballots.counts(), ballots.items.golds, strict=True):
            ranked = sorted([(votes, metric.score(answer, gold)) for answer, votes in counts.items()])
            patterns.append(tuple([((rank, score), votes) for rank, (votes, score) in enumerate(ranked)]))
        return panel_size.expected_scores(
            ballots, patterns, [()] * len(patterns), commonest, lambda answer, _: answer[1], seed
        )


def _commonest_else_closest(closeness: Closeness) -> Choose:
    def choose(counts: Mapping[Answer, int]) -> list[Answer]:
        winners = commonest(counts)
        if len(winners) < 3 or counts[winners[0]] > 1:
            return winners
        totals = [sum(closeness(answer, other) for other in winners if other != answer) for answer in winners]
        return [answer for answer, total in zip(winners, totals, strict=True) if total >= max(totals) - _SAME]

    return choose


def _pooling(choose: Choose, same: Same) -> Choose:
    """Spellings of one answer vote together, under the commonest of them."""

    def pooled(counts: Mapping[Answer, int]) -> Sequence[Answer]:
        spellings: dict[object, list[Answer]] = {}
        for answer in sorted(counts, key=lambda each: (-counts[each], each)):
            spellings.setdefault(same(answer), []).append(answer)
        return choose({own[0]: sum(counts[each] for each in own) for own in spellings.values()})

    return pooled


def vote_else_closest(closeness: Closeness, same: Same | None = None) -> Reducer:
    choose = _commonest_else_closest(closeness)
    sentence: Wording = {
        "en": f"The panel's answer is the commonest, or where all differ the one closest to the others; {_TIES}",
        "zh-Hans": f"小组答案取出现最多的答案，各不相同时取与其他答案最接近的一个；{_TIES_IN_CHINESE}",
    }
    return Reducer("vote", sentence, _pooling(choose, cache(same)) if same else choose)


class EachAlone(Reducer):
    """For answers that people do not give word for word. One is still chosen where one must be written out."""

    def __init__(self, closeness: Closeness) -> None:
        sentence: Wording = {
            "en": "There is no vote: the score is that of one annotator, on average.",
            "zh-Hans": "不作投票，得分是单个标注员的平均得分。",
        }
        super().__init__(MEAN_INDIVIDUAL, sentence, _commonest_else_closest(closeness))

    def scored(self, ballots: Ballots, answers: Sheet) -> Sheet:
        return sheets.of_individuals(ballots)

    def tied(self, ballots: Ballots) -> Mask:
        return np.zeros(len(ballots.items), bool)

    def unanimous(self, ballots: Ballots) -> Mask:
        return np.zeros(len(ballots.tally.item), bool)

    def by_panel_size(self, ballots: Ballots, metric: MeanMetric, seed: int) -> list[float]:
        return []


class PartVote(Reducer):
    """For answers that are sets. Parts that exactly half chose make a tie, between all of them and none of them."""

    def __init__(
        self, part: Wording, identity: Callable[[Any], Hashable], joined: Callable[[list[Any]], Answer]
    ) -> None:
        sentence: Wording = {
            "en": f"The panel's answer has each {worded(part)} that most people chose; "
            "one that exactly half chose counts half, and an abstention casts no vote.",
            "zh-Hans": f"小组答案包含过半数人选择的每个{worded(part, 'zh-Hans')}；"
            "恰好半数人选择的按一半计，弃答不计票。",
        }
        super().__init__("vote", sentence, self._choose)
        self._identity, self._joined = identity, joined

    def _choose(self, counts: Mapping[Answer, int]) -> list[Answer]:
        parts = {self._identity(part): part for answer in sorted(counts) for part in answer}
        lead = dict.fromkeys(parts, -sum(counts.values()))
        for answer, votes in counts.items():
            for part in answer:
                lead[self._identity(part)] += 2 * votes
        winners = (self._joined([parts[each] for each in parts if lead[each] >= least]) for least in (1, 0))
        return list(dict.fromkeys(winners))

    def to_draw_from(self, tied: Sequence[Answer], counts: Mapping[Answer, int]) -> Sequence[Answer]:
        """The parts that most chose, with one person's side of each even split."""
        if len(tied) < 2:
            return tied
        sure, possible = min(tied, key=len), max(tied, key=len)
        chosen = (set(map(self._identity, (*sure, *answer))) for answer in counts)
        return [self._joined([part for part in possible if self._identity(part) in own]) for own in chosen]

    def untied(self, answers: Sheet, metric: MeanMetric) -> list[Sheet]:
        """Part by part."""

        def settled(tied: list[Answer], gold: Gold, rightly: bool) -> list[Answer]:
            if len(tied) < 2:
                return tied
            sure, wanted = min(tied, key=len), set(map(self._identity, gold[0]))
            kept = [each for each in max(tied, key=len) if each in sure or (self._identity(each) in wanted) == rightly]
            return [self._joined(kept)]

        cases = list(zip(answers.by_item(), answers.items.golds, strict=True))
        return [sheets.of_lists(answers.items, (settled(*each, way) for each in cases)) for way in (False, True)]


class Mean(Reducer):
    def __init__(self) -> None:
        sentence: Wording = {
            "en": "The panel's answer is the mean of its ratings, without those who abstained.",
            "zh-Hans": "小组答案取各人评分的平均值，弃答不计。",
        }
        super().__init__("mean", sentence, self._choose)

    def _choose(self, counts: Mapping[Answer, int]) -> list[Answer]:
        return [round(sum(answer * votes for answer, votes in counts.items()) / sum(counts.values()), _DECIMALS)]

    def answers(self, ballots: Ballots) -> Sheet:
        items, (item, answer, votes, _) = ballots.items, ballots.tally
        sizes, totals = items.sums(item, votes), items.sums(item, votes * np.array(ballots.answers, float)[answer])
        rated = np.flatnonzero(sizes)
        means, mean = np.unique((totals[rated] / sizes[rated]).round(_DECIMALS), return_inverse=True)
        return sheets.of_winners(items, means.tolist(), rated, mean)


class DawidSkene(Reducer):
    def __init__(self) -> None:
        sentence: Wording = {
            "en": "The panel's answer is the likeliest label by Dawid and Skene's model, fitted without the gold.",
            "zh-Hans": "小组答案取 Dawid-Skene 模型下最可能的标签，拟合时不使用标准答案。",
        }
        super().__init__("dawid-skene", sentence, commonest)

    def answers(self, ballots: Ballots) -> Sheet:
        cast = ballots.of_responses(ballots.answer != ABSTAINED)
        if not len(cast.item):
            return super().answers(ballots)
        belief = dawid_skene.posteriors(cast.item, cast.annotator, cast.answer, len(ballots.items))
        item, answer = np.nonzero(((belief >= belief.max(axis=0) - _SAME) & (belief > 0)).T)
        return sheets.of_winners(ballots.items, ballots.answers, item, answer)

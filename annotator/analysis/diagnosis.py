"""What lies behind a task's score: each annotator, the baselines, confusions and tags."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from annotator.analysis.ballots import ABSTAINED
from annotator.analysis.panel_size import by_panel_size
from annotator.analysis.result import AnnotatorResult, Confusion, Detail, Disputed, TagScore, percent
from annotator.analysis.scoring import estimate
from annotator.analysis.vote import Tally
from annotator.records import DrawnItem

_ENOUGH_TO_JUDGE = 20
_FASTEST_PLAUSIBLE_SECONDS = 1.0
_CONSTANT_SHARE, _CONSTANT_MARGIN = 0.9, 0.25
_MOST_CONFUSIONS = 10
_MOST_TAG_VALUES = 30


def diagnose(
    votes: Tally, seed: int, annotators: list[AnnotatorResult], drawn: Sequence[DrawnItem] | None = None
) -> Detail:
    """`drawn` holds the tally's items, where they come from a study."""
    ballots = votes.ballots
    timed = ballots.seconds[~np.isnan(ballots.seconds)]
    seconds = np.percentile(timed, [5, 25, 50, 75, 95]).tolist() if len(timed) else None
    if not ballots.has_gold:
        return Detail(annotators, seconds)
    options = [each.item.options for each in drawn] if drawn else [[]] * len(ballots.ids)
    categorical = ballots.kind.categorical
    return Detail(
        annotators,
        seconds,
        chance=_chance(votes, options) if categorical else None,
        majority_class=100 * _commonest_gold_share(votes) if categorical else None,
        macro_f1=_macro_f1(votes) if categorical and not ballots.kind.task.data.options else None,
        by_panel_size=by_panel_size(votes, seed),
        confusions=_confusions(votes),
        against_gold=[_disputed(votes, item, options[item]) for item in against_gold(votes)],
        tags=_tag_scores(votes, drawn or [], seed),
    )


def annotator_results(
    votes: Tally, training: Mapping[str, float], pass_mark: float | None, excluded: set[str]
) -> list[AnnotatorResult]:
    ballots = votes.ballots
    cast = ballots.label != ABSTAINED
    scores = votes.answer_scores() if ballots.has_gold else None
    others, agreeing = np.zeros(len(cast)), np.zeros(len(cast))
    others[cast] = votes.per_item(votes.count)[ballots.item[cast]] - 1
    agreeing[cast] = votes.count[votes.entry] - 1
    usual_share = _commonest_gold_share(votes) if ballots.has_gold else 0.0
    by_annotator = np.split(np.argsort(ballots.annotator, kind="stable"), np.cumsum(np.bincount(ballots.annotator)))
    results = []
    for name, own in zip(ballots.names, by_annotator, strict=False):
        if not len(own):
            continue
        timed = ballots.seconds[own][~np.isnan(ballots.seconds[own])]
        median = float(np.median(timed)) if len(timed) else None
        shared = own[others[own] > 0]
        commonest = np.unique(ballots.label[own], return_counts=True)[1].max() / len(own)
        marks = {
            "implausibly fast": len(timed) >= _ENOUGH_TO_JUDGE and (median or 0) < _FASTEST_PLAUSIBLE_SECONDS,
            "constant answers": len(own) >= _ENOUGH_TO_JUDGE
            and commonest >= max(_CONSTANT_SHARE, min(usual_share + _CONSTANT_MARGIN, 1))
            and usual_share < 1,
            "below the pass mark": pass_mark is not None and training.get(name, 100) < pass_mark,
        }
        results.append(
            AnnotatorResult(
                name,
                len(own),
                int(np.count_nonzero(~cast[own])),
                None if scores is None else 100 * float(scores[own].mean()),
                100 * float((agreeing[shared] / others[shared]).mean()) if len(shared) and ballots.kind.votes else None,
                training.get(name),
                median,
                [mark for mark, applies in marks.items() if applies],
                name in excluded,
            )
        )
    return results


def against_gold(votes: Tally) -> list[int]:
    """The items on which two or more people responded, all alike, and not with the gold."""
    ballots = votes.ballots
    if not (ballots.has_gold and ballots.kind.votes):
        return []
    unanimous = (votes.count >= 2) & (votes.count == ballots.responses()[votes.item])
    return list(votes.item[unanimous & (votes.scores[ballots.kind.metric] < 1)].tolist())


def _disputed(votes: Tally, item: int, options: list[str]) -> Disputed:
    kind = votes.ballots.kind
    gold = " / ".join(kind.shown(each, options, "zh-Hans") for each in votes.ballots.golds[item])
    return Disputed(
        votes.ballots.ids[item], gold, kind.shown(votes.answers(votes.entries(item))[0], options, "zh-Hans")
    )


def _chance(votes: Tally, options: Sequence[list[str]]) -> float:
    ballots = votes.ballots
    labels = len(ballots.kind.task.labels)
    return 100 * float(np.mean([len(g) / (len(o) or labels) for g, o in zip(ballots.golds, options, strict=True)]))


def _commonest_gold_share(votes: Tally) -> float:
    golds = votes.ballots.golds
    return max(Counter(label for gold in golds for label in gold).values()) / len(golds)


def _macro_f1(votes: Tally) -> float:
    """Over the labels that the gold or the vote uses. Tied answers each count in part."""
    right: dict[str, float] = defaultdict(float)
    used: dict[str, float] = defaultdict(float)
    for winners, gold in zip(votes.winners(), votes.ballots.golds, strict=True):
        for answer in winners:
            used[answer] += 1 / len(winners)
            used[answer if answer in gold else gold[0]] += 1 / len(winners)
            right[answer] += (answer in gold) / len(winners)
        if not winners:
            used[gold[0]] += 1
    return 100 * sum(2 * right[label] / used[label] for label in sorted(used)) / len(used)


def _confusions(votes: Tally) -> list[Confusion]:
    """The commonest mix-ups in individual answers, for each aspect that the kind tells apart."""
    ballots = votes.ballots
    wrong = np.flatnonzero(votes.scores[ballots.kind.metric] < 1)
    mistakes: Counter[tuple[str, tuple[str, ...]]] = Counter()
    for item, label, count in zip(
        *(each[wrong].tolist() for each in (votes.item, votes.label, votes.count)), strict=True
    ):
        mistakes[ballots.labels[label], ballots.golds[item]] += count
    counts: Counter[tuple[str, str, str]] = Counter()
    for (answer, gold), count in mistakes.items():
        for confusion in ballots.kind.confusions(answer, gold):
            counts[confusion] += count
    by_aspect: dict[str, list[Confusion]] = defaultdict(list)
    for confusion, count in sorted(counts.items(), key=lambda entry: (-entry[1], entry[0])):
        by_aspect[confusion[0]].append(Confusion(*confusion, count))
    return [each for aspect in sorted(by_aspect) for each in by_aspect[aspect][:_MOST_CONFUSIONS]]


def _tag_scores(votes: Tally, drawn: Sequence[DrawnItem], seed: int) -> list[TagScore]:
    groups: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, each in enumerate(drawn):
        for tag, value in each.origin.tags.items():
            groups[tag][value].append(index)
    scores = votes.headline()
    found = []
    for tag, values in groups.items():
        for value in sorted(sorted(values, key=lambda each: (-len(values[each]), each))[:_MOST_TAG_VALUES]):
            keep = np.zeros(len(drawn), bool)
            keep[values[value]] = True
            part = estimate(votes.ballots.of_items(keep), scores[keep], seed)
            found.append(TagScore(tag, value, len(values[value]), 100 * part.value, percent(part.interval)))
    return found

"""What lies behind a task's score: the baselines, confusions, doubtful golds and tags."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, repeat

import numpy as np

from annotator.core.item_text import excerpt
from annotator.core.records import Answer, DrawnItem
from annotator.kinds import Kind
from annotator.results.record import AnnotatorResult, Confusion, Detail, Disputed, TagScore, percent
from annotator.results.task_scores import headline_sheet, score
from annotator.scoring import sheets
from annotator.scoring.ballots import Ballots, Items

_MOST_CONFUSIONS = 10
_MOST_TAG_VALUES = 30


def diagnose(
    kind: Kind, ballots: Ballots, seed: int, annotators: list[AnnotatorResult], drawn: Sequence[DrawnItem] = ()
) -> Detail:
    """`drawn` holds the ballots' items, where they come from a study."""
    timed = ballots.seconds[~np.isnan(ballots.seconds)]
    seconds = np.percentile(timed, [5, 25, 50, 75, 95]).tolist() if len(timed) else None
    items = ballots.items
    if not items.has_gold:
        return Detail(annotators, seconds)
    options = [each.item.options for each in drawn] or [[]] * len(items)
    chances = [kind.answer.chance(gold, own) for gold, own in zip(items.golds, options, strict=True)]
    chance = 100 * float(np.mean(chances))
    macro_f1 = next((metric for metric in kind.metrics if metric.name == "macro_f1"), None)
    is_by_item = kind.headline is kind.item_metric
    return Detail(
        annotators,
        seconds,
        chance=chance if chance and is_by_item else None,
        majority_class=100 * _best_constant(kind, items) if chance else None,
        macro_f1=100 * macro_f1.value(headline_sheet(kind, ballots)) if macro_f1 else None,
        by_panel_size=[
            100 * each for each in (kind.reducer.by_panel_size(ballots, kind.item_metric, seed) if is_by_item else ())
        ],
        confusions=_confusions(kind, ballots),
        against_gold=[
            Disputed(
                items.ids[item],
                _shown(kind, items.golds[item], options[item]),
                _shown(kind, [answer], options[item]),
                excerpt(drawn[item].item) if drawn else "",
            )
            for item, answer in against_gold(kind, ballots).items()
        ],
        tags=_tag_scores(kind, ballots, drawn, seed),
    )


def _best_constant(kind: Kind, items: Items) -> float:
    """The score for always giving the commonest gold."""
    commonest = Counter(chain.from_iterable(items.golds)).most_common(1)[0][0]
    return kind.headline.value(sheets.of_lists(items, repeat([commonest], len(items))))


def against_gold(kind: Kind, ballots: Ballots) -> dict[int, Answer]:
    """By item, the answer that two or more people all gave, and that is not the gold."""
    if not ballots.items.has_gold:
        return {}
    tally, unanimous = ballots.tally, kind.reducer.unanimous(ballots)
    agreed = zip(tally.item[unanimous].tolist(), tally.answer[unanimous].tolist(), strict=True)
    metric, answers, golds = kind.item_metric, ballots.answers, ballots.items.golds
    return {item: answers[code] for item, code in agreed if metric.score(answers[code], golds[item]) < 1}


def _shown(kind: Kind, answers: Sequence[Answer], options: list[str]) -> str:
    return " / ".join(kind.answer.label(each, options).shown("zh-Hans") for each in answers)


def _confusions(kind: Kind, ballots: Ballots) -> list[Confusion]:
    """The commonest mix-ups in individual answers, for each aspect that the kind tells apart."""
    pairs, pair = sheets.of_individuals(ballots).pairs
    counts: Counter[tuple[str, str, str]] = Counter()
    for (answer, gold), count in zip(pairs, np.bincount(pair).tolist(), strict=True):
        if answer is not None and kind.item_metric.score(answer, gold) < 1:
            for confusion in kind.answer.confusions(answer, gold):
                counts[confusion] += count
    by_aspect: dict[str, list[Confusion]] = defaultdict(list)
    for confusion, count in sorted(counts.items(), key=lambda entry: (-entry[1], entry[0])):
        by_aspect[confusion[0]].append(Confusion(*confusion, count))
    return [each for aspect in sorted(by_aspect) for each in by_aspect[aspect][:_MOST_CONFUSIONS]]


def _tag_scores(kind: Kind, ballots: Ballots, drawn: Sequence[DrawnItem], seed: int) -> list[TagScore]:
    groups: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, each in enumerate(drawn):
        for tag, value in each.origin.tags.items():
            groups[tag][value].append(index)
    found = []
    for tag, values in groups.items():
        for value in sorted(sorted(values, key=lambda each: (-len(values[each]), each))[:_MOST_TAG_VALUES]):
            keep = np.zeros(len(drawn), bool)
            keep[values[value]] = True
            part = score(kind, headline_sheet(kind, ballots.of_items(keep)), seed).estimate
            found.append(TagScore(tag, value, len(values[value]), 100 * part.value, percent(part.interval)))
    return found

"""What lies behind a task's score: the baselines, confusions, doubtful golds and tags."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain, repeat

import numpy as np

from annotator.core.item_text import excerpt
from annotator.core.records import Answer, DrawnItem
from annotator.core.text import label_form
from annotator.kinds import Kind
from annotator.results.record import AnnotatorResult, Confusion, Detail, Disputed, Interval, TagScore, percent
from annotator.results.task_scores import headline_sheet, score
from annotator.scoring import sheets
from annotator.scoring.ballots import Ballots, Items
from annotator.scoring.sheets import Sheet

_MOST_CONFUSIONS = 10
_MOST_TAG_VALUES, _MOST_STRATA = 30, 200


def diagnose(
    kind: Kind,
    ballots: Ballots,
    seed: int,
    annotators: list[AnnotatorResult],
    drawn: Sequence[DrawnItem] = (),
    models: Mapping[str, Sheet] = {},
) -> Detail:
    """`drawn` holds the ballots' items, where they come from a study."""
    timed = ballots.seconds[~np.isnan(ballots.seconds)]
    seconds = np.percentile(timed, [5, 25, 50, 75, 95]).tolist() if len(timed) else None
    items = ballots.items
    if not items.has_gold:
        return Detail(annotators, seconds)
    options = [each.item.options for each in drawn] or [[]] * len(items)
    chances = [kind.answer.chance(gold, own) for gold, own in zip(items.golds, options, strict=True)]
    chance = 100 * items.mean(chances)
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
        tags=_tag_scores(kind, ballots, drawn, seed, models),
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
    return {item: answers[code] for item, code in agreed if metric.is_mistake(answers[code], golds[item])}


def _shown(kind: Kind, answers: Sequence[Answer], options: list[str]) -> str:
    return " / ".join(kind.answer.label(each, options).shown("zh-Hans") for each in answers)


def _confusions(kind: Kind, ballots: Ballots) -> list[Confusion]:
    """The commonest mix-ups in individual answers, for each aspect that the kind tells apart."""
    pairs, pair = sheets.of_individuals(ballots).pairs
    counts: Counter[tuple[str, str, str]] = Counter()
    for (answer, gold), count in zip(pairs, np.bincount(pair).tolist(), strict=True):
        if answer is not None and kind.item_metric.is_mistake(answer, gold):
            for confusion in kind.answer.confusions(answer, gold):
                counts[confusion] += count
    by_aspect: dict[str, list[Confusion]] = defaultdict(list)
    for confusion, count in sorted(counts.items(), key=lambda entry: (-entry[1], entry[0])):
        by_aspect[confusion[0]].append(Confusion(*confusion, count))
    return [each for aspect in sorted(by_aspect) for each in by_aspect[aspect][:_MOST_CONFUSIONS]]


def _tag_scores(
    kind: Kind, ballots: Ballots, drawn: Sequence[DrawnItem], seed: int, models: Mapping[str, Sheet]
) -> list[TagScore]:
    """Every stratum is listed, and the commonest values of other tags."""
    groups: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    form = cache(label_form)
    for index, each in enumerate(drawn):
        for tag, value in each.origin.tags.items():
            groups[tag][form(value)].append(index)

    def figures(sheet: Sheet) -> tuple[float, Interval]:
        estimate = score(kind, sheet, seed).estimate
        return 100 * estimate.value, percent(estimate.interval)

    found = []
    for tag, values in sorted(groups.items(), key=lambda each: each[0] == kind.task.data.stratify):
        most = _MOST_STRATA if tag == kind.task.data.stratify else _MOST_TAG_VALUES
        for value in sorted(sorted(values, key=lambda each: (-len(values[each]), each))[:most]):
            keep = np.zeros(len(drawn), bool)
            keep[values[value]] = True
            spelling = min(drawn[index].origin.tags[tag] for index in values[value])
            own = {name: figures(sheet.of_items(keep)) for name, sheet in models.items()}
            panel = figures(headline_sheet(kind, ballots.of_items(keep)))
            found.append(TagScore(tag, spelling, len(values[value]), *panel, own))
    return found

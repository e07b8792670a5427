"""F1 over labelled things, such as labels themselves or entities."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import partial
from itertools import count

from annotator.core.records import Answer, Gold
from annotator.scoring.arrays import Floats, distinct, np, ratio
from annotator.scoring.metrics import Cases, Scorer, WholeMetric

# A label, and whatever tells two things with that label apart.
Thing = tuple[str, Hashable]
Things = Callable[[Answer], Collection[Thing]]


def of_sets(given: Collection[Hashable], wanted: Collection[Hashable]) -> float:
    """Two empty sets agree."""
    return 2 * len(set(given).intersection(wanted)) / (len(given) + len(wanted)) if given or wanted else 1.0


def micro(name: str, things: Things) -> WholeMetric:
    return WholeMetric(name, partial(scorer, lambda answer: [("", each) for each in things(answer)]))


def macro(name: str, things: Things) -> WholeMetric:
    """The mean over the labels that the gold or the answers use."""
    return WholeMetric(name, partial(scorer, things), most_items=partial(items_if_labels_weigh_alike, things))


def scorer(things: Things, cases: Cases) -> Scorer:
    labels: dict[str, int] = defaultdict(count().__next__)
    entries, lengths = [], []
    for answer, gold in cases.pairs:
        given, wanted = () if answer is None else things(answer), things(answer if answer in gold else gold[0])
        # In order, so that sums do not depend on how a set happens to be laid out.
        own = sorted([(thing[0], thing in wanted) for thing in given] + [(thing[0], False) for thing in wanted])
        entries += [(labels[label], is_right) for label, is_right in own]
        lengths.append(len(own))
    label, is_right = np.array(entries, np.intp).reshape(-1, 2).T
    # One row for each thing of each case.
    ends, sizes = np.cumsum(lengths)[cases.pair], np.array(lengths)[cases.pair]
    case = np.repeat(np.arange(len(sizes)), sizes)
    entry = np.arange(len(case)) + (ends - np.cumsum(sizes))[case]
    keys, key = distinct(cases.person[case] * len(labels) + label[entry])
    person, right, people = keys // max(len(labels), 1), is_right[entry], int(cases.person.max()) + 1

    def score(weights: Floats) -> Floats:
        used, matched = (
            np.bincount(key, each, len(keys)).astype(float) for each in (weights[case], weights[case] * right)
        )
        total, in_use = (
            np.bincount(person, each, people).astype(float) for each in (ratio(2 * matched, used), used > 0)
        )
        # Where the golds hold nothing, only an abstention can be wrong.
        return np.where(in_use > 0, ratio(total, in_use), ratio(cases.sums(weights * answered), cases.sums(weights)))

    answered = np.array([answer is not None for answer, _ in cases.pairs])[cases.pair]
    return score


def items_if_labels_weigh_alike(things: Things, golds: Sequence[Gold]) -> float:
    """Kish's effective size."""
    sizes = sorted(Counter(label for gold in golds for label in {each for each, _ in things(gold[0])}).values())
    return len(sizes) ** 2 / sum(1 / size for size in sizes) if sizes else len(golds)

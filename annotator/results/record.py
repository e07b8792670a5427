"""The result record. Scores run from 0 to 100; `aggregate --json` prints it as it is."""

from typing import Literal

from msgspec import Struct

from annotator.core.records import Round
from annotator.scoring.distances import NOMINAL
from annotator.scoring.judgements import Lack
from annotator.scoring.verdicts import Outcome

Interval = tuple[float, float]
Verdict = Literal["panel ahead", "model ahead", "not distinguishable", "depends on unclear replies"]
JudgeVerdict = Literal["passes", "fails", "too few items", "depends on unclear replies"]
Method = Literal["vote", "dawid-skene"]


class Difference(Struct, frozen=True, kw_only=True):
    """People minus the model. `ci`, `p_holm` and the verdict allow for passages, other models and unclear replies."""

    human: float
    difference: float
    ci: Interval
    test: str
    p: float
    p_holm: float
    verdict: Verdict


class Pair(Struct, frozen=True, kw_only=True):
    """The first model minus the second, over the tasks that both were run on."""

    first: str
    second: str
    tasks: list[str]
    difference: float
    ci: Interval
    test: str
    p: float
    p_holm: float
    verdict: Outcome


class OwnScore(Struct, frozen=True):
    """The harness's own score on our items, and those that it marks otherwise. Unclear replies are not among them."""

    score: float
    differs_on: list[str]


class Comparison(Struct, frozen=True, kw_only=True):
    """`bounds` are its score with every unclear reply wrong, and right. Every other figure is for the first.

    `unreadable` counts the replies that gave no answer, the `unclear` ones among them.
    """

    name: str
    score: float
    ci: Interval
    metrics: dict[str, float]
    unreadable: int
    unclear: int
    ruled: int
    bounds: Interval
    harness: OwnScore | None
    against_headline: Difference
    against_individual: Difference


class Overall(Struct, frozen=True, kw_only=True):
    """A model's mean over the tasks that it was run on."""

    tasks: list[str]
    score: float
    ci: Interval
    unclear: int
    bounds: Interval
    against_headline: Difference
    against_individual: Difference


class Narrowing(Struct, frozen=True, kw_only=True):
    """What `population_ci` would be for twice the work, and which way of spending it narrows it more."""

    twice_the_people: Interval
    twice_the_items: Interval
    better: Literal["people", "items"]


class AnnotatorResult(Struct, frozen=True, kw_only=True):
    name: str
    items: int
    abstentions: int
    score: float | None
    agreement: float | None
    training: float | None
    median_seconds: float | None
    marks: list[str]
    excluded: bool = False


class Confusion(Struct, frozen=True):
    aspect: str
    gold: str
    answer: str
    count: int


class TagScore(Struct, frozen=True):
    tag: str
    value: str
    items: int
    score: float
    ci: Interval
    models: dict[str, tuple[float, Interval]] = {}  # each one's score and interval


class Strata(Struct, frozen=True, kw_only=True):
    """Each value of the tag weighs the same in every score. Of the `total`, `scored` have an item."""

    tag: str
    scored: int
    total: int
    is_mean: bool = True  # of the strata's own scores, which a correlation or an F1 is not
    own_subjects: bool = False  # annotators were given different ones


class Disputed(Struct, frozen=True):
    item: str
    gold: str
    answer: str
    text: str = ""


class Detail(Struct, frozen=True):
    """`seconds` holds the 5th, 25th, 50th, 75th and 95th percentiles of the time per answer."""

    annotators: list[AnnotatorResult]
    seconds: list[float] | None
    chance: float | None = None
    majority_class: float | None = None
    macro_f1: float | None = None
    by_panel_size: list[float] = []
    confusions: list[Confusion] = []
    against_gold: list[Disputed] = []
    tags: list[TagScore] = []


class Variant(Struct, frozen=True):
    """The headline under other rules."""

    score: float | None
    items: int


class SystemResult(Struct, frozen=True, kw_only=True):
    """`score` is a win rate in percent, or a mean rating. `mean` is that with no allowance for opponents or raters.

    `rank` has the best and the worst that the tests leave open. `lack` says why a figure is null.
    """

    system: str
    score: float | None
    ci: Interval | None
    rank: tuple[int, int] | None
    strength: float | None
    mean: float | None
    answers: int
    lack: Lack | None = None
    with_excluded: float | None = None


class SystemPair(Struct, frozen=True, kw_only=True):
    first: str
    second: str
    difference: float
    p: float
    p_holm: float
    verdict: Literal["first ahead", "not distinguishable"]


class Leaning(Struct, frozen=True):
    """Of so many choices that were not ties, the percentage that went one way."""

    share: float
    ci: Interval
    choices: int


class Criterion(Struct, frozen=True, kw_only=True):
    criterion: str
    systems: list[SystemResult]
    pairs: list[SystemPair]
    alpha: float | None


class Checked(Struct, frozen=True):
    """How one person did on the attention checks that they answered."""

    name: str
    passed: int
    checks: int


class Judging(Struct, frozen=True, kw_only=True):
    """`one_sided` says that sides and systems cannot be told apart. Without `by_prompt`, each item is a unit."""

    score: str
    prompts: int
    by_prompt: bool
    pairs: list[SystemPair]
    criteria: list[Criterion]
    first_chosen: Leaning | None
    longer_chosen: Leaning | None
    one_sided: bool
    identical: int
    checks: list[Checked] = []
    abstained_prompts: int = 0


class JudgeResult(Struct, frozen=True, kw_only=True):
    """On the items that two or more people answered. Agreement is with one person, on average, in percent.

    `winning_rate` and `advantage` run from 0 to 1. `swayed` is the percentage of its answers that the order changed.
    """

    name: str
    items: int
    agreement: float
    agreement_ci: Interval
    human_agreement: float
    human_agreement_ci: Interval
    winning_rate: float | None
    advantage: float
    epsilon: float
    p_values: list[float]
    verdict: JudgeVerdict
    unreadable: int
    unclear: int
    swayed: float | None


class TaskResult(Struct, kw_only=True):
    """`undefined` gives the reason for each figure that is null."""

    task: str
    metric: str
    headline: str
    panel_answer: str  # how it was made, in a sentence
    items: int
    annotators: int
    worst: float = 0.0  # the lowest score that the metric has
    score: float | None = None
    ci: Interval | None = None
    ties: int = 0
    tie_bounds: Interval | None = None
    vote: float | None = None
    mean_individual: float | None = None
    mean_individual_ci: Interval | None = None
    population_ci: Interval | None = None  # the mean individual's, over people as well as items
    narrowing: Narrowing | None = None
    distance: str = NOMINAL  # the one that alpha uses
    alpha: float | None = None
    alpha_ci: Interval | None = None
    fleiss_kappa: float | None = None
    alpha_ordinal: float | None = None
    pairwise_f1: float | None = None  # from 0 to 1, as alpha is
    strata: Strata | None = None
    metrics: dict[str, float] = {}
    undefined: dict[str, str] = {}
    effective_items: float | None = None
    individual_effective_items: float | None = None
    labelled: bool = True
    responses: tuple[int, int] = (0, 0)  # the fewest and the most that a counted item has
    answers: int = 0
    abstentions: int = 0
    imported: int = 0
    from_workbooks: int = 0
    aids: dict[str, int] = {}
    complete: bool = True
    left_out: int = 0
    pending: int = 0  # answers on the items that were left out
    published_human: float | None = None
    with_excluded: Variant | None = None
    corrected: Variant | None = None
    models: list[Comparison] = []
    systems: list[SystemResult] = []
    judging: Judging | None = None
    judges: list[JudgeResult] = []
    detail: Detail | None = None

    @property
    def standings(self) -> dict[str, list[SystemResult]]:
        """Over all criteria, under "", and then by each."""
        if not self.judging:
            return {}
        return {"": self.systems} | {each.criterion: each.systems for each in self.judging.criteria}


class OtherRow(Struct, frozen=True):
    """A published or a compared row. Its score is the mean over our scored tasks, if it has them all."""

    name: str
    human: bool
    scores: dict[str, float]
    score: float | None
    at_least: bool = False  # unclear replies were counted as wrong
    overall: Overall | None = None  # of a model that was compared


class Exclusion(Struct, frozen=True):
    name: str
    reason: str


class Result(Struct, kw_only=True):
    protocol: str
    title: str = ""
    complete: bool = True
    simulated: bool = False
    method: Method = "vote"
    score: float | None = None
    ci: Interval | None = None
    mean_individual: float | None = None
    mean_individual_ci: Interval | None = None
    population_ci: Interval | None = None  # the mean individual's, over people as well as items
    narrowing: Narrowing | None = None
    with_excluded: float | None = None
    corrected: float | None = None
    whole_benchmark: bool = True
    tasks: list[TaskResult] = []
    models: list[OtherRow] = []
    pairs: list[Pair] = []
    published: list[OtherRow] = []
    published_source: str = ""
    excluded: list[Exclusion] = []
    rounds: list[Round] = []
    notes: list[str] = []

    @property
    def has_leaderboard(self) -> bool:
        return self.score is not None or any(task.systems for task in self.tasks)


def percent(interval: Interval) -> Interval:
    return 100 * interval[0], 100 * interval[1]

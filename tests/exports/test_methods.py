"""Every sentence of the methods paragraph, for a table of studies."""

import html
import re
from importlib import metadata
from pathlib import Path

import pytest

from annotator.core.records import Decision, Response
from annotator.exports.numbers import interval
from annotator.exports.report.methods import Methods
from annotator.results.report_facts import report_facts
from annotator.store.study_file import Store
from annotator.study import review
from tests.support.project import PANEL, answer_all, reviews, right, write_csv, write_lines, wrong

RAN = "We ran 1 task of reviews."
THREE = "3 annotators took part."
DREW = "We drew 10 items at random (seed 0)."
TRAINED = "Everyone whose answers count did 3 training items, and saw each gold at once."
UNTRAINED = ["No training was recorded.", "No discussion notes were recorded."]
NO_TRAINING = "The study had no training items."
IN_APP = (
    "In the app, each person answered in an order of their own, with no feedback and no sight of the others' answers."
)
IMPORTED = (
    "All answers came from outside the app, so the record does not show whether people trained elsewhere, "
    "conferred or worked alone."
)
BOOK = "Whether annotators could look things up is not recorded."
TIES = "tied answers share the item's score, and an abstention casts no vote."
VOTE = f"The panel's answer is the majority vote; {TIES}"
CLOSEST = f"The panel's answer is the commonest, or where all differ the one closest to the others; {TIES}"
BY_PART = (
    "The panel's answer has each {} that most people chose; one that exactly half chose counts half, "
    "and an abstention casts no vote."
)
ACCURACY = "We scored by accuracy."
PANEL_SCORE = "The panel scores {score} (95% interval {ci})."
ONE_PERSON = [
    "One annotator scores {mean_individual} on average (95% interval {mean_individual_ci}).",
    "Such an interval is Wilson's, on an effective number of items, and speaks for this panel on other such items.",
]
POPULATION = "Over annotators as well as items, the interval for one annotator is {population_ci}."
SCORES = [PANEL_SCORE, *ONE_PERSON, POPULATION]
ALPHA = "Krippendorff's alpha (nominal) is {alpha}."
VOTED = [VOTE, ACCURACY, *SCORES, ALPHA]
STUDIES = {}


def responses(counts):
    return f"Each counted item has {counts} responses."


def says(*sentences):
    def register(story):
        STUDIES[story.__name__] = story, sentences
        return story

    return register


def careless(item, number, name):
    return wrong(item) if name == "lan" and number % 2 else right(item)


def label_in_app(project, *names):
    golds = {item["item"]: right(item) for item in project.items()}
    for name in names:
        with project.work(name) as work:
            answer_all(work, "validation", lambda card: golds[card.item.id])


@says(
    RAN, THREE, DREW, TRAINED, "The panel shared 1 written note.", IN_APP,
    "By the coordinator's account, annotators could not look things up.", responses(3), *VOTED,
)  # fmt: skip
def by_the_protocol(project):
    project.init()
    project.train(*PANEL)
    with project.work("mei") as work:
        work.discussion.write_note("", "看语气")
    project.train(*PANEL, ready=True)
    label_in_app(project, *PANEL)
    project.run("describe", "--book", "closed")


@says(RAN, THREE, DREW, *UNTRAINED, IMPORTED, BOOK, responses(3), *VOTED)
def imported(project):
    project.init()
    project.give(careless)


@says(
    RAN, THREE, DREW, "Only 2 of the 3 finished the training items (3), which showed each gold at once.", UNTRAINED[1],
    "The coordinator opened validation before 3 of those then on the panel had said that they were ready.", IN_APP,
    "Of the 30 answers, 10 were imported from elsewhere, and the conditions for those are not recorded.", BOOK,
    responses(3), *VOTED,
)  # fmt: skip
def advanced_and_partly_imported(project):
    project.init()
    project.run("advance")
    project.train("mei", "jun")
    label_in_app(project, "mei", "jun")
    project.give(careless, panel=["lan"])


@says(
    RAN, THREE, "We excluded 1 of the 3, and what follows is about the others and their answers.", DREW,
    *UNTRAINED, IMPORTED, BOOK, responses(2), VOTE, ACCURACY, *SCORES,
    "With the excluded answers, the panel scores 100.0.", ALPHA,
)  # fmt: skip
def excluded(project):
    imported(project)
    project.run("panel", "exclude", "jun", "--reason", "late")


@says(
    RAN, THREE, "Of the 3, 1 withdrew, and the answers that they had given still count.",
    "Another 1 left the panel before answering any validation item.", DREW, *UNTRAINED, IMPORTED, BOOK,
    responses("2 to 3"), *VOTED,
)  # fmt: skip
def withdrawn(project):
    project.init(panel=[*PANEL, "wei"])
    project.give(lambda item, n, name: None if name == "lan" and n > 4 else right(item))
    project.run("panel", "withdraw", "lan")
    project.run("panel", "withdraw", "wei")


@says(
    RAN, THREE, "Of the 3, 1 joined after the study was made.",
    "Another 1 is on the panel, but has answered no validation item.", DREW, *UNTRAINED, IMPORTED, BOOK,
    "The study is incomplete: 4 of the 10 items had too few responses, and the figures leave those out.", responses(3),
    "There was 1 abstention.", *VOTED,
)  # fmt: skip
def incomplete(project):
    project.init(panel=["mei", "jun", "wei"])
    project.run("panel", "add", "lan")
    project.give(lambda item, n, name: right(item) if name != "lan" or 0 < n < 6 else None if n else "")


@says(
    RAN, "Nobody has answered a validation item yet.", DREW,
    "The study is incomplete: 10 of the 10 items had too few responses, and the figures leave those out.",
)  # fmt: skip
def not_begun(project):
    project.init()


@says(
    "We ran 1 task of raw.", "4 annotators took part.", "We used every usable item (12).", NO_TRAINING,
    "Each item was assigned to 3 of the panel.", IN_APP, BOOK, responses(3), VOTE,
    "The items have no gold, so there is no score.", ALPHA,
)  # fmt: skip
def no_gold(project):
    table = write_csv("raw.csv", reviews(12))
    project.run("init", "--data", table, "--text", "评论", "--labels", "甲,乙", "--annotators", "a,b,c,d")
    for name in "abcd":
        with project.work(name) as work:
            answer_all(work, "validation", lambda card: "甲乙"[len(card.item.text) % 2])


@says(
    RAN, "1 annotator took part.", "We used every usable item that training left (57).",
    "Before that, 2 rows were left out as repeated or unusable.", *UNTRAINED, IMPORTED, BOOK,
    "Each counted item has 1 response.", "With one response to an item, there is no vote.", ACCURACY, *ONE_PERSON,
)  # fmt: skip
def one_person_on_every_row(project):
    project.init(rows=reviews(60) + reviews(2), validation="all", panel=["mei"])
    project.give_golds(wrong_on=5, panel=["mei"])


@says(
    RAN, "Simulated annotators took part, so these figures are not a human baseline.", "2 annotators took part.", DREW,
    "Before that, 13 rows were left out as repeated or unusable.",
    "No validation item had been used in the earlier round.", *UNTRAINED,
    "The guidelines came with 1 note from an earlier round.", IMPORTED, BOOK, responses(2), *VOTED,
    "The coordinator ruled on 1 item in review, which changes none of these figures.",
)  # fmt: skip
def simulated_second_round_with_a_ruling(project):
    project.init("--study", "first.db")
    project.train("mei", study="first.db")
    with project.work("mei", "first.db") as work:
        work.discussion.write_note("", "看语气")
    project.init("--after", "first.db", panel=["simulated-1", "simulated-2"])
    project.give_golds(wrong_on=1, panel=["simulated-1", "simulated-2"])
    with Store.open(Path("study.db")) as store:
        review.decide(store, review.cases(store)[0], Decision("drop", "ambiguous"))


@says(
    RAN, THREE, DREW, *UNTRAINED, IMPORTED, BOOK, responses(3), *VOTED,
    "We scored 2 models on the same items with the same scorer, and compared them with people by exact McNemar tests "
    "and sign-flip tests.",
    "Holm's method corrects for the number of models, and between models for the number of pairs.",
    "1 reply was unclear and counts as wrong, and a verdict is given only if it would also hold were it right.",
    "The coordinator ruled on the meaning of 1 reply.",
)  # fmt: skip
def with_models(project):
    imported(project)
    items = project.items()
    rows = [
        {"model": model, "item": item["item"], "reply": right(item) if n else "好评或差评"}
        for model in "AB"
        for n, item in enumerate(items)
    ]
    project.run("compare", write_lines("models.jsonl", rows))
    project.run("unclear", "--name", "A", "--item", items[0]["item"], "--means", "好评")


@says(
    "We ran 1 task of own.", THREE, "We drew 6 items at random (seed 0).",
    "The draw was even over the values of subject.",
    NO_TRAINING, "Annotators were given their own subjects, so a score is not that of one person on the whole exam.",
    IMPORTED, BOOK, responses("2 to 3"), VOTE, ACCURACY,
    "Each of the 2 values of subject (of 2) weighs the same in every score.", *SCORES, ALPHA,
)  # fmt: skip
def exam_with_own_subjects(project):
    rows = [row | {"subject": "arts" if row["id"] % 2 else "law"} for row in reviews(20)]
    task = 'fields = "评论"\nlabels = ["好评", "差评", "中评"]\n[data]\ngold = "标签"\ntags = "subject"'
    project.init_task(task, rows, "--stratify", "subject", "--assign", "mei=arts", validation=6)
    project.give(
        lambda item, n, name: None if (name, item["tags"]["subject"]) == ("mei", "law") else careless(item, n, name)
    )


def of_kind(name, settings, golds, other, *sentences):
    def story(project):
        rows = [{"text": f"他在北京的第{n}天", "gold": gold} for n, gold in enumerate(golds)]
        project.init_task(f'{settings}\nfields = ["text"]\n[data]\ngold = "gold"', rows)
        project.give(lambda item, n, person: other if person == "lan" and not n else right(item))

    opening = ["We ran 1 task of own.", THREE, "We used every usable item (2).", NO_TRAINING, IMPORTED, BOOK]
    STUDIES[name] = story, [*opening, responses(3), *sentences]


of_kind("span", 'kind = "span"', ["北京", "他"], "天", CLOSEST, "We scored by exact match.", *SCORES, ALPHA)
of_kind("short_text", 'kind = "text"', ["北京", "他"], "天", CLOSEST, "We scored by exact match.", *SCORES, ALPHA)
of_kind("number", 'kind = "number"', ["1", "2"], "3", *VOTED)
of_kind(
    "macro_f1", 'metric = "macro_f1"\nlabels = ["a", "b", "c"]', "ab", "c", VOTE, "We scored by macro-F1.",
    *SCORES, ALPHA,
)  # fmt: skip
of_kind(
    "jyutping", 'kind = "text"\nmetric = "jyutping"', ["nei5", "hou2"], "lei5", CLOSEST,
    "We scored by the share of words with every syllable right.", *SCORES, ALPHA,
)  # fmt: skip
of_kind(
    "translation", 'kind = "text"\nmetric = "chrf"', ["你在哪里", "天气很好"], "不知道",
    "There is no vote: the score is that of one annotator, on average.", "We scored by sentence-level chrF.",
    *ONE_PERSON, POPULATION,
)  # fmt: skip
of_kind(
    "multi_label", 'kind = "multi-label"\nlabels = ["a", "b"]', "ab", "none",
    BY_PART.format("label"), "We scored by macro-F1.", *SCORES, "Krippendorff's alpha (MASI) is {alpha}.",
)  # fmt: skip
of_kind(
    "rating", 'kind = "rating"\nscale = { low = 1, high = 5 }', [1, 5], "3",
    "The panel's answer is the mean of its ratings, without those who abstained.",
    "We scored by Pearson's correlation with the gold, times 100.", *SCORES,
    "Krippendorff's alpha (interval) is {alpha}.", "With the ordinal distance, alpha is {alpha_ordinal}.",
)  # fmt: skip
of_kind(
    "entities", 'kind = "entities"\nlabels = ["地点"]', ["北京（地点）"] * 2, "none",
    BY_PART.format("entity"), "We scored by micro-F1 over entities with the right offsets and label.",
    *SCORES, "Agreement, as the F1 between two annotators, is {pairwise_f1}.",
)  # fmt: skip


def sentences(language):
    with Store.open(Path("study.db")) as store:
        return Methods(report_facts(store), language).sentences()


def figures(project):
    result = project.json("aggregate")
    printed = {key: f"{value:.1f}" for key, value in result.items() if isinstance(value, float)}
    printed |= {key: interval(value) for key, value in result.items() if key.endswith("ci") and value}
    return printed | {key: f"{result['tasks'][0][key] or 0:.2f}" for key in ("alpha", "alpha_ordinal", "pairwise_f1")}


@pytest.mark.parametrize("name", STUDIES)
def test_every_sentence_is_true_of_the_study(project, name):
    story, expected = STUDIES[name]
    story(project)
    english, printed = sentences("en"), figures(project)
    closing = f"The figures are from annotate {metadata.version('annotate')}."
    assert english == [*(each.format(**printed) for each in expected), closing]
    for own, chinese in zip(english, sentences("zh-Hans"), strict=True):
        numbers = [sorted(re.findall(r"\d+(?:\.\d+)?", each)) for each in (own, chinese)]
        assert chinese.endswith("。") and (numbers[0] == numbers[1] or "round" in own), chinese
    report = html.unescape(project.run("export", "--format", "report"))
    assert " ".join(english) in report and "".join(sentences("zh-Hans")) in report


def test_what_differs_between_tasks_is_said_for_each(project, made_up):
    tasks = ("--task", "sentiment", "--task", "slang", "--task", "to-mandarin", "--training", 0, "--validation", 5)
    project.run("init", "--protocol", "cantonese", "--data", made_up / "cantonese", "--annotators", "mei,jun", *tasks)
    project.give_golds("--task", "slang", panel=["mei", "jun"])
    with project.work("mei", task="to-mandarin") as work:
        work.answer("validation", 0, Response("在哪里", 2.0, ("words",)))
    said = sentences("en")
    assert [each for each in said if "drew" in each] == [
        "In sentiment, to-mandarin: we drew 5 items a task at random from the test split (seed 0).",
        "In slang: we drew 5 items at random (seed 0).",
    ]
    assert f"In slang: t{VOTE[1:]}" in said and "Automatic reading aids were on for 1 of the answers." in said
    assert "小組答案由多數票決定" in project.run("export", "--format", "report")


def test_the_checklist_has_what_the_coordinator_said_and_marks_what_they_did_not(project):
    with_models(project)
    _, report, said = project.attempt("export", "--format", "report")
    options = re.findall(r"--\w+", said.splitlines()[0])
    assert {"--ethics", "--exposure", "--book", "--instructions"} <= set(options)
    assert report.count(">not reported<") == len(options) == 10
    told = {option: "open" if option == "--book" else f"About {option[2:]}" for option in options}
    project.run("describe", *(part for pair in told.items() for part in pair))
    report = project.run("export", "--format", "report")
    assert "not reported" not in report and all(text in report for text in told.values())
    assert "annotators could look things up." in report and "Up to" not in report

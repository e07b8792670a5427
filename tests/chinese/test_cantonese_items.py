import re
from collections import Counter, defaultdict

import pycantonese
import pytest

from annotator.chinese import mandarin
from annotator.chinese.jyutping import syllables
from annotator.datasets import read_rows
from annotator.datasets.conversations.corpus import BLANK, Spot, read_corpus
from annotator.protocol.load import load_protocol


@pytest.fixture(scope="module")
def rows():
    return {task.name: [row.values for row in read_rows([], task)] for task in load_protocol("cantonese").tasks[:4]}


def test_every_gold_is_what_the_transcribers_wrote_and_no_turn_is_asked_about_twice(rows):
    corpus, turns = read_corpus(), Counter()
    for task, own in rows.items():
        assert len(own) >= 260, task  # two full rounds
        for row in own:
            spot = Spot(*map(int, row["id"].split(":")[1:]))
            turns[spot.turn] += 1
            word = corpus.word(spot)
            if task == "jyutping":
                assert (row["word"], row["answer"][0]) == (word.text, " ".join(word.syllables))
            elif task == "polyphone":
                assert row["answer"] == word.syllables[word.text.index(row["word"])]
            else:
                assert row["answer"] == word.text
    assert max(turns.values()) == 1


def test_a_cloze_answer_is_nowhere_in_its_context_and_in_no_fixed_place(rows):
    for task in ("classifier", "code-switch"):
        assert not [row for row in rows[task] if row["answer"] in row["text"].replace(BLANK, "").lower()]
        places = Counter(row["options"].index(row["answer"]) for row in rows[task])
        assert len(places) == 4 and max(places.values()) < 0.33 * len(rows[task])


def test_each_reading_of_a_polyphone_is_the_gold_equally_often(rows):
    golds = defaultdict(Counter)
    for row in rows["polyphone"]:
        golds[row["word"]][row["answer"]] += 1
    assert all(len(counts) > 1 and len(set(counts.values())) == 1 for counts in golds.values())


def test_our_jyutping_parser_agrees_with_pycantonese_on_the_corpus():
    sounds = {sound for _, word in read_corpus().words() for sound in word.syllables}
    compared = 0
    for sound in sounds:
        try:
            [theirs] = pycantonese.parse_jyutping(sound)
        except ValueError:
            continue
        compared += 1
        assert syllables(sound) == [(sound, theirs.onset, theirs.nucleus + theirs.coda, theirs.tone, "")]
    assert compared > 1000


@pytest.mark.parametrize(
    ("typed", "faults"),
    [
        ("neihou2", ["no_tone"]),
        ("seung4", ["spelling"]),
        ("nei7", ["tone"]),
        ("xyz1 你", ["spelling"] * 2),
        ("M4-goi１", ["", ""]),
    ],
)
def test_each_fault_in_typed_jyutping_is_named(typed, faults):
    assert [each.fault for each in syllables(typed)] == faults


def test_traditional_text_segments_like_simplified():
    assert mandarin.word_starts("在歐洲，梵語的學術研究由德國學者開創") == mandarin.word_starts(
        "在欧洲，梵语的学术研究由德国学者开创"
    )
    assert mandarin.readings("銀行a𨋢。")[:3] == ["yín", "háng", ""]


def test_two_rounds_of_the_built_in_tasks_share_no_item(project):
    init = ("init", "--protocol", "cantonese", "--annotators", "a,b,c")
    assert "annotate fetch cantonese" in project.attempt(*init, "--study", "one.db").err
    project.run(*init, "--after", "one.db")
    first, second = (
        {item["source_id"] for item in project.items("--study", s, phase=None)} for s in ("one.db", "study.db")
    )
    assert len(first) == len(second) == 520 and first.isdisjoint(second)


def test_neither_direction_of_translation_shows_the_others_references(project, shared):
    tasks = ("--task", "to-mandarin", "--task", "to-cantonese", "--validation", "all")
    project.run("init", "--protocol", "cantonese", "--annotators", "a", "--data", shared / "data/cantonese", *tasks)
    items = project.items(phase=None)
    shown, golds = (
        {re.sub(r"\W", "", pick(item)) for item in items}
        for pick in (lambda i: i["fields"]["text"], lambda i: i["gold"][0])
    )
    assert len(items) > 800 and shown.isdisjoint(golds)


@pytest.mark.parametrize("task", ["slang", "classifier", "code-switch"])
def test_counting_options_across_a_study_does_little_better_than_chance(project, shared, task):
    options = ("--task", task, "--training", 0, "--validation", "all", "--data", shared / "data/cantonese")
    project.run("init", "--protocol", "cantonese", "--annotators", "a", *options)
    items = [(item["fields"]["options"], int(item["gold"])) for item in project.items()]
    seen = Counter(option for own, _ in items for option in own)
    for extreme in (min, max):
        assert sum(extreme(own, key=seen.get) == own[gold] for own, gold in items) < 0.34 * len(items)


def test_no_reading_aid_or_guideline_gives_away_a_reading_that_a_task_asks_for(project, rows):
    project.run("init", "--protocol", "cantonese", "--annotators", "mei", "--training", 0)
    asked = "".join(item["fields"]["word"] for item in project.items("--task", "jyutping", "--task", "polyphone"))
    aided = set()
    for task in ("classifier", "code-switch"):
        with project.work("mei", task=task) as work:
            for card in work.cards("validation", 0, 100):
                sounds = zip(card.item.fields["text"], card.item.analyses["text"].readings, strict=True)
                aided |= {character for character, sound in sounds if sound}
    assert len(aided) > 300 and aided.isdisjoint(asked)
    with project.work("mei", task="jyutping") as work:
        guidelines = str(work.spec.guidelines)
    assert [row["word"] for row in rows["jyutping"] if any(each in guidelines for each in row["answer"])] == []

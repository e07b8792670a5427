from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.core.errors import UserError
from annotator.core.records import Row
from annotator.core.spec import Data, Field, Filters, Label, Task
from annotator.sampling.draw import draw
from annotator.sampling.dropped import in_words
from annotator.sampling.ranking import Order, Supply
from annotator.sampling.shares import share_out
from tests.support.project import PANEL

TASK = Task(
    "t",
    [Field("passage"), Field("question")],
    labels=list(map(Label, "abcd")),
    data=Data(gold="label", passage="passage", no_gold=["-"]),
)


def supply(rows):
    return Supply(lambda: (Row("rows", line, row) for line, row in enumerate(rows, 1)), dict)


def drawn(rows, seed=0, training=4, validation=5, task=TASK):
    items, report = draw(task, Order(seed, training, validation, ""), supply(rows))
    return {phase: [each for each in items if each.phase == phase] for phase in ("training", "validation")}, report


def row(passage, question=0, label=None):
    return {"passage": f"段{passage}", "question": f"问{question}", "label": label or "abcd"[passage % 4]}


ROWS = st.lists(st.tuples(st.integers(0, 40), st.integers(0, 2)), max_size=60).map(
    lambda extra: [row(*each) for each in [*((n, 0) for n in range(40)), *extra]]
)


@given(ROWS, st.integers(), st.randoms())
def test_the_draw_owes_nothing_to_row_order_and_keeps_passages_apart(rows, seed, dice):
    first, report = drawn(rows, seed)
    second, _ = drawn(dice.sample(rows, len(rows)), seed)
    assert [[each.item for each in own] for own in first.values()] == [
        [each.item for each in own] for own in second.values()
    ]
    assert len({each.item.id for own in first.values() for each in own}) == 9
    assert {each.passage for each in first["training"]}.isdisjoint(each.passage for each in first["validation"])
    assert len({each.gold for each in first["training"]}) == 4
    assert report.pools[0].usable + sum(report.pools[0].dropped.values()) == len(rows)


def test_validation_is_uniform_whatever_the_labels_or_repeats():
    rows = [row(n, label="a" if n else "b") for n in range(20)] + [row(1, label="a")] * 30
    counts = Counter(each.item.id for seed in range(1000) for each in drawn(rows, seed)[0]["validation"])
    assert len(counts) == 20 and all(200 < count < 300 for count in counts.values())


def test_the_draw_is_the_same_on_every_machine():
    assert [each.item.id for each in drawn([row(n) for n in range(20)], 7, 0, 2)[0]["validation"]] == [
        "t-a8762ad65174",
        "t-8261c488e02e",
    ]


def test_rows_without_a_usable_gold_are_left_out_and_counted():
    rows = [row(0), row(0), row(1, label="a"), row(1, label="b"), row(2, label="-"), row(3) | {"question": " "}]
    items, report = drawn(rows, training=0, validation="all")
    assert [each.origin.rows for each in items["validation"]] == [[(0, None), (1, None)]]
    assert report.pools[0].dropped == {
        "no_gold": 1,
        "no_text": 1,
        "repeated": 2,
        "disputed": 1,
    }


def test_training_shows_no_item_that_validation_has_with_other_punctuation():
    task = Task("t", [Field("text")], labels=TASK.labels, data=Data(gold="label"))
    items, _ = drawn([{"text": f"第{n}句{end}", "label": "a"} for n in range(9) for end in "。！"], task=task)
    training, validation = ({each.item.fields["text"][:-1] for each in own} for own in items.values())
    assert training.isdisjoint(validation)


def test_a_large_file_still_trains_on_its_rare_labels():
    rows = [row(n, label="a") for n in range(30_000)] + [row(-n, label=label) for n, label in enumerate("bcd", 1)]
    items, report = drawn(rows)
    assert (len({each.gold for each in items["training"]}), report.pools[0].usable) == (4, 30_003)


def test_too_few_rows_is_an_error_that_says_how_many_there_are():
    with pytest.raises(UserError, match="has 8 usable rows, too few for 4 training and 5 validation"):
        drawn([row(n) for n in range(8)])


def test_each_filter_reports_what_it_dropped():
    texts = ["短", "长" * 99, "这是他们的书", "佢哋唔喺度呀", "佢哋做緊project呀"]
    task = Task(
        "t", [Field("text")], kind="text", data=Data(gold="text2"), filters=Filters("", 2, 50, "cantonese", True)
    )
    items, report = drawn([{"text": text, "text2": "x"} for text in texts], training=0, validation=1, task=task)
    assert items["validation"][0].item.fields == {"text": texts[-1]}
    assert [text.partition(" ")[2] for text in in_words(report.pools[0].dropped, task)] == [
        "shorter than 2 characters",
        "longer than 50 characters",
        "not in written Cantonese",
        "not code-switched",
    ]


@given(st.integers(1, 60), st.integers(2, 7), st.integers(1, 7), st.text(max_size=3))
def test_items_are_shared_out_evenly(items, people, each, seed):
    each = min(each, people)
    shares = share_out([[item] for item in range(items)], {}, dict.fromkeys(range(people), 0), each, seed)
    assert Counter(item for runs in shares.values() for [item] in runs) == dict.fromkeys(range(items), each)
    assert max(map(len, shares.values())) - min(map(len, shares.values())) <= 1


def test_everyone_gets_the_same_items_in_an_order_of_their_own_with_a_passage_read_once(project):
    toml = 'together = true\nfields = ["passage", "question"]\nlabels = ["a", "b"]\n[data]\npassage = "passage"'
    project.init_task(toml, [row(n % 10, n) for n in range(30)])
    orders = []
    for name in PANEL:
        with project.work(name) as work:
            cards = work.cards("validation", 0, 30)
        assert all(len({card.passage for card in cards[start : start + 3]}) == 1 for start in range(0, 30, 3))
        orders.append(tuple(card.item.id for card in cards))
    assert len(set(orders)) == 3 and len(set(map(frozenset, orders))) == 1


def test_fewclue_shows_only_the_named_fields_and_counts_its_repeats(project, shared):
    said = project.run("init", "--protocol", "fewclue", "--data", shared / "data/fewclue", "--annotators", "a,b,c")
    assert (
        "(135 usable)" in said
        and "(120 usable)" in said
        and "cluewsc: of 159 rows in dev_few_all.json, dropped 39" in said
    )
    items = project.items(phase=None)
    assert Counter(item["phase"] for item in items) == {"training": 270, "validation": 900}
    assert not [name for item in items for name in item["fields"] if name.startswith(("label", "answer"))]
    assert len({item["gold"] for item in items if (item["task"], item["phase"]) == ("iflytek", "training")}) == 30
    assert all(len(line) <= 80 for line in project.run("aggregate").splitlines())


def test_training_rows_lost_to_a_whole_test_file_are_made_up_from_the_reserve(project, shared):
    options = ("--task", "ocnli", "--split", "test", "--validation", "all")
    project.run("init", "--protocol", "fewclue", "--data", shared / "data/fewclue", "--annotators", "a", *options)
    training, validation = (
        {item["fields"]["sentence1"] for item in project.items(phase=p)} for p in ("training", "validation")
    )
    assert len(project.items(phase="training")) == 30 and training.isdisjoint(validation)

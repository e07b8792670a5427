"""Entities that someone gives by their words, as in a workbook."""

import pytest

from annotator.core.errors import UserError
from annotator.core.records import Item
from annotator.core.spec import Field, Label, Task
from annotator.kinds import kind_of

ENTITIES = kind_of(Task("t", [Field("text")], kind="entities", labels=list(map(Label, ("地", "校", "人"))))).answer


def item(passage):
    return Item("1", {"text": passage})


@pytest.mark.parametrize(
    ("passage", "cell", "places"),
    [
        ("北京大学在北京", "北京（地）、北京大学（校）", [(0, 4, "校"), (5, 7, "地")]),
        ("北京大学在北京", "北京（地）、北京大学（校）、北京（地）", [(0, 2, "地"), (0, 4, "校"), (5, 7, "地")]),
        ("北京大学在北京", "地：北京#1", [(0, 2, "地")]),
        ("北京大学", "北京大学（校）、北京（地）", [(0, 2, "地"), (0, 4, "校")]),
        ("北京大学和北京大学", "北京大学#1（校）、北京（地）", [(0, 4, "校"), (5, 7, "地")]),
        ("华盛顿在华盛顿", "华盛顿#1（人）、华盛顿（地）", [(0, 3, "人"), (4, 7, "地")]),
        ("南京市长江大桥的市长", "南京市（地）、市长（人）", [(0, 3, "地"), (8, 10, "人")]),
        ("去Cafe\u0301吧", "Cafe（地）", [(1, 6, "地")]),
        ("去Cafe\u0301吧", "Caf\xe9（地）", [(1, 6, "地")]),
        ("Cafe\u0301和Cafe", "Cafe（地）", [(6, 10, "地")]),
        ("\ufeff在北\u200b京", "北京（地）", [(2, 5, "地")]),
        ("US的USB", "US（地）", [(0, 2, "地")]),
        ("中大（深圳）在深圳", "中大（深圳）（校）、深圳（地）", [(0, 6, "校"), (7, 9, "地")]),
    ],
)
def test_words_mark_the_places_that_were_meant_and_are_written_back_alike(passage, cell, places):
    found = ENTITIES.parse_for(cell, item(passage))
    assert [(each.start, each.end, each.label) for each in found] == places
    assert ENTITIES.parse_for(ENTITIES.written(found, item(passage), "zh-Hans"), item(passage)) == found


@pytest.mark.parametrize(
    ("passage", "cell", "fault"),
    [
        ("北京大学和北京中学", "北京大学（校）、北京中学（校）、北京（地）", "2 times, and needs a number"),
        ("华盛顿在华盛顿", "华盛顿（人）、华盛顿（地）", "as in 华盛顿#1"),
        ("北京，北京，北京", "北京（地）、北京（地）", "3 times, and needs a number"),
        ("北京，北京", "北京#3（地）", "2 times, so it has no #3"),
        ("张三在北京", "北京（城市）", "'城市' is not a label"),
        ("张三在北京", "北京（城市）、张三（人）", "'城市' is not a label"),
        ("张三在北京", "人：张三\n城市：北京", "'城市' is not a label"),
    ],
)
def test_an_unclear_cell_is_refused_with_its_cause(passage, cell, fault):
    with pytest.raises(UserError, match=fault):
        ENTITIES.parse_for(cell, item(passage))


def test_a_gold_or_a_model_cannot_be_asked_so_unclear_words_mark_every_place():
    cell, own = "华盛顿（人）、华盛顿（地）", item("华盛顿在华盛顿")
    assert len(ENTITIES.prediction_for(cell, own)) == len(ENTITIES.gold_for(cell, own)[0]) == 4

from pathlib import Path

import pytest

from annotator.core.records import Item
from annotator.core.spec import Field, Label, Task
from annotator.kinds import kind_of
from annotator.labelling.assist import Assist
from annotator.protocol.load import built_in_names, load_protocol
from annotator.sampling.language_work import prepared_task
from tests.support.project import write_lines

GOOD = 'fields = ["text"]\nlabels = ["a", "b"]\n\n[data]\ngold = "label"\nsplits = { all = ["rows.jsonl"] }\n'


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        (GOOD.replace("labels", "lables"), "own.toml, line 2: there is no key 'lables'.\nDid you mean 'labels'?"),
        (GOOD.replace("gold", "golds"), "own.toml, line 5: there is no key 'golds'.\nDid you mean 'gold'?"),
        (GOOD.replace('"label"', "3"), "line 5: data.gold: expected `str`, got `int`"),
        (GOOD.replace('"b"]', '"b"'), "is not valid TOML"),
        ('kind = "spans"\n' + GOOD, "Did you mean 'span'?"),
        (GOOD.replace('["text"]', '["text", "Label"]'), "the gold column 'label' would be shown"),
        (GOOD.replace('"b"', '"a "'), "listed twice"),
        ('extends = "own.toml"\n' + GOOD, "`extends` does not lead to a task"),
        (GOOD + 'layout = "sqad"', "Did you mean 'squad'?"),
        ('extends = "cantonese/polyphone"\naids = ["readings"]', "would give this task's answers away"),
        ('extends = "cantonese/polyphone"\naids = ["readings"]\ntests_reading = false', "would give away"),
        (GOOD.replace("rows.jsonl", "**.jsonl"), "cannot name a data file"),
        (GOOD.replace('"text"', '"txt"'), "rows.jsonl, line 1: the field 'txt' is missing"),
        (GOOD.replace('"b"', '"c"'), "rows.jsonl, line 2: 'b' is not a label of own"),
    ],
)
def test_a_mistake_in_a_protocol_is_named_with_its_fix(project, toml, message):
    write_lines("rows.jsonl", [{"text": "一", "label": "a"}, {"text": "二", "label": "b"}])
    Path("own.toml").write_text(toml, encoding="utf-8")
    assert message in project.refusal(
        "init", "--protocol", "own.toml", "--annotators", "a", "--training", 0, "--validation", 2
    )


@pytest.mark.parametrize("name", built_in_names())
def test_built_in_tasks_have_guidelines_in_both_languages_and_every_label_in_three_keys(project, name):
    listing = project.run("tasks")
    for task in map(prepared_task, load_protocol(name).tasks):
        assert task.name in listing and {"en", "zh-Hant"} <= task.guidelines.keys()
        keys = [label.keys for label in task.labels if label.keys]
        for index, own in enumerate(keys):
            assert len(own[0]) <= 2 and index in Assist(kind_of(task), Item("", {})).options(own[0])[:9]
    assert name in listing


def assist_for(names, **task):
    prepared = prepared_task(Task("t", [Field("text")], labels=list(map(Label, names)), **task))
    return Assist(kind_of(prepared), Item("", {}))


def test_labels_that_all_start_alike_still_take_three_keys():
    assist = assist_for([f"类别{n}" for n in range(300)] + [str(n) for n in range(20)])
    assert all(assist.code(n).isalpha() and n in assist.options(assist.code(n))[:9] for n in range(320))


def test_cantonese_labels_are_found_by_jyutping_initials():
    assist = assist_for(["體育", "財經", *map(str, range(10))], variety="cantonese")
    assert assist.options("cg") == assist.options("coiging") == assist.options("cj") == [1]


def test_options_for_each_row_may_have_several_right_answers(project):
    rows = [{"q": "哪个是水果？", "A": "苹果", "B": "白菜", "C": "梨", "key": ["A", "c"]}]
    project.init_task('fields = ["q"]\n[data]\ngold = "key"\ngold_form = "position"\noptions = ["A", "B", "C"]', rows)
    assert project.items()[0]["gold"] == ["0", "2"]
    project.give(lambda item, n, name: {"mei": "c", "jun": "A", "lan": "B"}[name])
    assert project.json("aggregate")["mean_individual"] == pytest.approx(200 / 3)

"""Forms and rulings as commands, with no screen."""

from pathlib import Path

import pytest

from annotator.core.languages import LANGUAGES
from annotator.exports import FORMATS
from annotator.i18n.texts import Texts
from annotator.store.study_file import Store
from annotator.tui.console import changes, reads
from annotator.tui.console.forms import arguments
from annotator.tui.console.records import Query
from annotator.tui.console.rulings import item_form
from tests.support.project import write_csv
from tests.test_docs import commands

STUDY, SAY = Path("study.db"), Texts("en", "console")


def test_every_form_has_its_texts_and_makes_a_command_that_parses(project):
    project.init(training=0)
    with Store.open(STUDY) as store:
        now = reads.overview(store)
    known = dict(commands())
    assert set(changes.EXPORTS) == set(FORMATS)
    for say in (Texts(language, "console") for language in LANGUAGES):
        names = [name for name in (*changes.PANEL, *changes.STUDY) if name != changes.UNCLEAR]
        forms = [changes.change_form(name, say, lambda: now) for name in names]
        for form in forms + [changes.export_form(name, say, now) for name in FORMATS]:
            assert all(say(f"field_{field.name}") for field in form.fields)
            numbers = ("epsilon", "rate", "training")
            values = {f.name: f.choices[0][1] if f.choices else "1" if f.name in numbers else "-x" for f in form.fields}
            assert not form.warning(values) or say(form.warning(values))
            words = arguments(form, values, Path("-s.db"))
            length = 2 if words[0] in ("panel", "amend") else 1
            given = known[" ".join(words[:length])].make_context("annotate", words[length:]).params
            assert str(given["study"]) == "-s.db"


@pytest.mark.parametrize(
    ("options", "golds"),
    [
        (("--options", "one,two"), ["A", "B"]),
        (("--kind", "multi-label"), ["甲,乙", "丙"]),
        (("--kind", "rating", "--scale", "1:5"), ["1", "4"]),
        (("--kind", "number"), ["-3", "2.5"]),
        (("--kind", "span"), ["北京", "张三"]),
        (("--kind", "text", "--metric", "chrf"), ["- 早晨\n你好", "多謝"]),
        (("--kind", "text", "--metric", "jyutping"), ["zou2 san4", "do1 ze6"]),
        (("--kind", "entities"), ['[{"label":"地","start":3,"end":5}]', '[{"label":"人","start":0,"end":2}]']),
    ],
)
def test_the_form_of_each_kind_settles_the_answer_that_it_starts_with(project, options, golds):
    rows = [{"text": f"张三在北京，北京好{n}", "one": "对", "two": "错", "gold": golds[n % 2]} for n in range(4)]
    columns = "--text", "text", "--gold", "gold", "--validation", "all", *options
    project.run("init", "--data", write_csv("t.csv", rows), *columns, "--annotators", "a", "--training", 0)
    project.give(lambda item, *_: golds[int(item["fields"]["text"][-1]) % 2], panel="a", way="letter")
    with Store.open(STUDY) as store:
        for item in reads.items(store, (0, 0), "en", Query()).items:
            values = {"ruling": "settle", "start_from": "", "answer": item.asking.start, "reason": "ok"}
            settled = project.run(*arguments(item_form(SAY, item, 74, bool), values, STUDY))
            assert settled == f"Settled {item.id}: {item.panel or item.gold}\n"


def test_a_ruling_that_is_not_whole_is_refused_and_one_can_be_taken_back(project):
    project.init(training=0)
    item = "review", "--item", project.items()[0]["item"]
    assert "one of --settle" in project.refusal(*item, "--drop", "--undo")
    assert "takes a reason" in project.refusal(*item, "--drop")
    assert "no ruling" in project.refusal(*item, "--undo")
    assert "很好" in project.refusal(*item, "--correct", "很好", "--reason", "x")
    assert "no item 'x'" in project.refusal("review", "--item", "x", "--undo")
    project.run(*item, "--drop", "--reason", "x")
    assert len(project.json("review")) == 1
    project.run(*item, "--undo")
    assert project.json("review") == []

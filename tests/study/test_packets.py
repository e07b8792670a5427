import itertools
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.core.records import Response
from annotator.store import answers, events
from annotator.store.study_file import Store
from annotator.study import merging
from tests.support.project import LABELS, PANEL, answer_all, reviews
from tests.support.screens import seated


def sql(path, *statements):
    with closing(sqlite3.connect(path)) as db, db:
        return [db.execute(statement).fetchall() for statement in statements][-1]


def test_a_packet_holds_no_validation_gold_nor_anyone_elses_validation_answer(project):
    rows = [{"text": f"句{n}", "gold": f"金标准{n}号", "id": f"来源{n}", "tag": f"标记{n}"} for n in range(12)]
    toml = 'kind = "text"\nfields = ["text"]\n[data]\ngold = "gold"\nid = ["id"]\ntags = ["tag"]'
    project.init_task(toml, rows, "--seed", 987654321, training=2)
    project.give(lambda item, n, name: f"{name}的答案")
    with project.work("jun") as work:
        work.flag(project.items(phase="training")[0]["item"], "私下的话")
    project.run("pack", "--as", "mei", "--out", "mei.db")
    content = Path("mei.db").read_bytes()
    secrets = [item["gold"][0] for item in project.items()] + [
        "jun的答案",
        "来源",
        "标记",
        "987654321",
        "私下的话",
        "rows.jsonl",
    ]
    assert [secret for secret in secrets if secret.encode() in content] == []
    assert all(item["gold"][0].encode() in content for item in project.items(phase="training"))
    assert "not the study" in project.refusal("aggregate", "--study", "mei.db")
    assert "mei's packet" in project.refusal("label", "--study", "mei.db", "--as", "jun")


def test_packets_of_studies_that_differ_only_in_their_golds_have_the_same_rows(project):
    dumps = []
    for name, labels in (("one", LABELS), ("two", LABELS[::-1])):
        project.init("--study", name, rows=reviews(60, labels), training=0)
        project.run("pack", "--as", "mei", "--out", f"{name}.db", "--study", name)
        dumps.append(
            [sql(f"{name}.db", f"SELECT * FROM {table}") for table in ("tasks", "items", "golds", "origins", "slots")]
        )
    assert dumps[0] == dumps[1]


async def test_a_whole_study_by_mail(project):
    project.init(training=1, validation=2)
    for name in PANEL:
        project.run("pack", "--as", name, "--out", f"{name}.db")
    project.train("jun", "jun", study="jun.db")
    with project.work("jun", "jun.db") as work:
        work.discussion.write_note("", "看语气")
        work.say_ready()
    project.train("lan", ready=True, study="lan.db")
    async with seated(study="mei.db", task="reviews") as seat:
        await seat.press("enter", "1", "enter", "ctrl+y", "enter")
        assert "send the file mei.db back" in seat.text
    assert "Validation has opened" in project.run("merge", "mei.db", "jun.db", "lan.db")
    project.run("pack", "--as", "mei", "--out", "newer.db")
    for _ in range(2):
        project.run("merge", "newer.db", "--study", "mei.db")
    async with seated(study="mei.db", task="reviews") as seat:
        assert "jun: 看语气" in seat.text and "of 3 missed" in seat.text
        await seat.press("enter", "1", "2", "enter", "enter")
        assert "send the file mei.db back" in seat.text
    assert "holds work that the study lacks" in project.refusal("pack", "--as", "mei", "--out", "mei.db")
    assert "New answers: 2." in project.run("merge", "mei.db")
    assert "New answers: 0. Other changes: 0." in project.run("merge", "mei.db", "newer.db")
    assert len(project.answers()) == 2


STEPS = st.lists(
    st.tuples(st.integers(0, 2), st.sampled_from([*LABELS, None]), st.integers(1990, 2040)), min_size=1, max_size=5
)


@settings(max_examples=15)
@given(STEPS, STEPS, st.randoms())
def test_merge_order_repeats_stale_copies_and_wrong_clocks_make_no_difference(
    project, monkeypatch, steps, forked, dice
):
    for path in Path().glob("*.db"):
        path.unlink()
    project.init(training=0, validation=3)
    project.run("pack", "--as", "mei", "--out", "line.db")
    shutil.copy("line.db", "fork.db")
    ticks, copies = itertools.count(), []
    for file, own in (("line.db", steps), ("fork.db", forked)):
        for position, value, year in own:
            monkeypatch.setattr(answers, "now", lambda year=year: f"{year}-01-01T00:00:00.{next(ticks):06}+00:00")
            with project.work("mei", file) as work:
                work.answer("validation", position, Response(value))
            copies.append(Path(shutil.copy(file, f"copy{len(copies)}.db")))

    def merged(order):
        with Store.open(Path(shutil.copy("study.db", "trial.db"))) as store:
            for path in order:
                merging.merge(store, [path])
            kept = len(list(answers.everything(store)))
        with project.work("mei", "trial.db") as work:
            return kept, {
                card.position: card.response.value for card in work.cards("validation", 0, 3) if card.response
            }

    line = copies[: len(steps)]
    assert merged(dice.sample(line * 2, 2 * len(line))) == (
        len(steps),
        {position: value for position, value, _ in steps},
    )
    assert merged(dice.sample(copies, len(copies))) == merged(copies) and merged(copies)[0] == len(copies)


def give_no_label():
    with Store.open(Path("mei.db")) as packet:
        answers.record(packet, 1, 1, Response("乱写"))


TAMPERING = {
    "belongs to another study": lambda: sql("mei.db", "UPDATE meta SET value = json_set(value, '$.id', 'x')"),
    "was not made for jun": lambda: sql("mei.db", "UPDATE meta SET value = json_set(value, '$.owner', 'jun')"),
    "items that differ": lambda: sql("mei.db", "UPDATE items SET shown = replace(shown, '还行', '很差') WHERE id = 1"),
    "is damaged": lambda: sql("mei.db", "UPDATE answers SET content = json_quote('差评') WHERE id = 1"),
    "is damaged.": lambda: Path("mei.db").write_bytes(Path("mei.db").read_bytes()[:20_000]),
    "is damaged.\n": lambda: sql("mei.db", "ALTER TABLE golds RENAME TO g", "CREATE VIEW golds AS SELECT * FROM g"),
    "could not have taken": give_no_label,
    "is a whole study": lambda: shutil.copy("study.db", "mei.db"),
}


@pytest.mark.parametrize("message", TAMPERING)
def test_a_bad_packet_is_refused_whole_with_those_beside_it(project, message):
    project.init()
    for name in ("mei", "lan"):
        project.run("pack", "--as", name, "--out", f"{name}.db")
        with project.work(name, f"{name}.db") as work:
            answer_all(work, "training")
    TAMPERING[message]()
    assert message in project.refusal("merge", "lan.db", "mei.db")


def test_a_packet_cannot_speak_for_a_colleague_or_the_coordinator(project):
    project.init()
    project.run("pack", "--as", "mei", "--out", "mei.db")
    project.train("mei", study="mei.db")
    with Store.open(Path("mei.db")) as packet:
        answers.record(packet, 2, 1, Response("好评"))
        events.record(packet, "ready", "yes", task="reviews", actor="jun")
        events.record(packet, "opened", "yes", task="reviews")
    assert "jun: 1 answer left out" in project.run("merge", "mei.db")
    assert {row["annotator"] for row in project.answers(phase=None)} == {"mei"}
    assert project.json("status")["tasks"][0]["waiting_for"] == list(PANEL)


def test_packing_onto_a_packet_that_is_in_use_loses_nothing(project):
    project.init(training=0)
    project.run("pack", "--as", "mei", "--out", "mei.db")
    project.run("panel", "add", "wei")
    with project.work("mei", "mei.db") as work:
        work.drafts.keep("flag", project.items()[0]["item"], "写到一半")
        project.run("pack", "--as", "mei", "--out", "mei.db")
        work.answer("validation", 0, Response("好评"))
        assert [draft.content for draft in work.unsent()] == ["写到一半"]
    assert "mei: 1 added" in project.run("merge", "mei.db")
    assert "is not jun's packet" in project.refusal("pack", "--as", "jun", "--out", "mei.db")


def test_an_annotator_cannot_merge_a_colleagues_packet(project):
    project.init()
    for name in ("mei", "lan"):
        project.run("pack", "--as", name, "--out", f"{name}.db")
    assert "is lan's packet, not mei's" in project.refusal("merge", "lan.db", "--study", "mei.db")


def test_a_restored_backup_takes_the_packets_that_came_back(project):
    project.init()
    project.run("backup", "--out", "backup.db")
    project.train(*PANEL, ready=True)
    for name in PANEL:
        project.run("pack", "--as", name, "--out", f"{name}.db")
        with project.work(name, f"{name}.db") as work:
            answer_all(work, "validation")
    project.run("merge", *(f"{name}.db" for name in PANEL), "--study", "backup.db")
    assert len(project.answers("--study", "backup.db", phase=None)) == 39


def test_an_imported_empty_cell_yields_to_the_answer_in_a_packet(project):
    project.init(training=0, validation=3)
    project.run("pack", "--as", "mei", "--out", "mei.db")
    with project.work("mei", "mei.db") as work:
        answer_all(work, "validation")
    project.give(lambda item, n, name: "", panel=["mei"])
    project.run("merge", "mei.db")
    assert [row["answer"] for row in project.answers()] == ["中评"] * 3


def test_an_annotator_is_answered_in_their_language(project, monkeypatch):
    project.init()
    for file in ("mei.db", "newer.db"):
        project.run("pack", "--as", "mei", "--out", file)
    monkeypatch.setenv("ANNOTATE_LOCALE", "zh_CN")
    assert "已把新内容合并到" in project.run("merge", "newer.db", "--study", "mei.db")
    assert "请检查文件名" in project.refusal("label", "--study", "typo.db")

"""Amending the guidelines, and adding items or a task."""

import shutil
from collections import Counter
from pathlib import Path

import pytest

from annotator.labelling import views
from annotator.labelling.flow import Flow
from annotator.labelling.worklist import Worklist
from annotator.store import golds
from annotator.store.study_file import Store
from tests.support.project import answer_all, reviews, right, write_csv, write_lines

TOML = 'fields = ["text"]\nlabels = ["a", "b"]\n[data]\ngold = "label"'


def rows(count):
    return [{"text": f"句子{n}", "label": "ab"[n % 2], "p": n // 4, "tag": n % 3} for n in range(count)]


def ids(project, *options, phase="validation"):
    return {each["item"] for each in project.items(*options, phase=phase)}


def amend(project, text, *options):
    Path("g.txt").write_text(text, encoding="gbk")
    return project.attempt("amend", "guidelines", "g.txt", "--encoding", "gbk", *options)


def methods(project):
    return project.run("export", "--format", "report").replace("\n", " ")


def test_someone_at_work_is_shown_amended_guidelines_once(project):
    project.init(training=0)
    with Store.open(Path("study.db")) as store:
        flow = Flow(Worklist(store, "mei"), "reviews")
        flow.start()
        amend(project, "看整体态度。")
        flow.go_to(1)
        assert (flow.view.before, flow.view.task.guidelines) == ("", "看整体态度。")
        flow.worklist.note_guidelines_read(flow.view.task)
        flow.open_task("reviews")
        assert isinstance(flow.view, views.ItemView)
        assert flow.view.card.position == 1
        amend(project, "只看最后一句。")
        flow.open_task("reviews")
        assert flow.view.before == "看整体态度。"
    assert project.run("amend", "guidelines") == "只看最后一句。\n"
    assert "already" in amend(project, "只看最后一句。\n").err
    amend(project, "一。\r二。\r\n三。")
    assert project.run("amend", "guidelines") == "一。\n二。\n三。\n"


def test_guidelines_in_several_languages_are_amended_one_at_a_time(project):
    project.init_task('guidelines = { en = "Read.", zh-Hans = "请阅读。" }\n' + TOML, rows(9))
    assert "--lang" in amend(project, "请细读。").err
    assert "as they were in en." in amend(project, "请细读。", "--lang", "zh-Hans").err
    assert project.run("amend", "guidelines", "--lang", "zh-Hant") == "請細讀。\n"


@pytest.mark.parametrize("data", ["", '\ntags = ["tag"]\nstratify = "tag"'])
def test_added_items_are_those_that_a_larger_draw_would_have_taken(project, data):
    project.init_task(TOML + data, rows(60), validation=10)
    project.run("amend", "items", 4)
    project.run("amend", "items", 3)
    project.init_task(TOML + data, rows(60), "--study", "larger.db", validation=17)
    assert ids(project) == ids(project, "--study", "larger.db")
    assert {each["validation"]["total"] for each in project.json("status")["tasks"][0]["annotators"]} == {17}


def test_added_items_share_no_passage_with_training_and_join_those_of_validation(project):
    project.init_task(TOML + '\npassage = "p"', rows(80), training=4, validation=10)
    project.run("amend", "items", "all")
    with Store.open(Path("study.db")) as store:
        training, validation = (golds.drawn_items(store, "own", each).values() for each in ("training", "validation"))
    trained_on = {each.origin.passage for each in training}
    assert trained_on.isdisjoint(each.origin.passage for each in validation)
    assert len(validation) == 80 - 4 * len(trained_on)
    assert set(Counter(each.passage for each in validation).values()) == {4}
    assert "already" in project.refusal("amend", "items", 1)


def test_added_prompts_keep_the_pairs_even(project):
    write_csv(
        "o.csv", [{"q": f"问{n}", **{s: f"{n}答{k}" for k, s in enumerate(("aaa", "bbb", "ccc"))}} for n in range(40)]
    )
    options = "--data", "o.csv", "--text", "q", "--outputs", "aaa,bbb,ccc", "--kind", "preference", "--training", 2
    project.run("init", *options, "--validation", 4, "--budget", 4, "--annotators", "mei")
    project.run("amend", "items", 5)
    with Store.open(Path("study.db")) as store:
        drawn = golds.drawn_items(store, next(iter(store.tasks)), "validation").values()
    assert list(Counter(frozenset(each.origin.systems[0]) for each in drawn).values()) == [3, 3, 3]
    assert len({each.passage for each in drawn}) == 9
    assert "see the name of bbb" in amend(project, "bbb 的回答常常太长。").err


def test_the_draw_goes_on_only_from_the_same_data_wherever_it_is_now(project):
    project.init()
    Path("away").mkdir()
    shutil.move("reviews.csv", "away/评论.csv")
    assert project.attempt("amend", "items", 2).status == 1
    write_csv("reviews.csv", reviews(61))
    assert "not what the study was drawn from" in project.refusal("amend", "items", 2)
    assert "Only 47 more" in project.refusal("amend", "items", 48, "--data", "away/评论.csv")
    project.run("amend", "items", 2, "--data", "away/评论.csv")
    assert len(ids(project)) == 12


def test_a_study_finds_its_data_when_both_have_moved(project):
    project.init()
    Path("moved").mkdir()
    for name in ("study.db", "reviews.csv"):
        shutil.move(name, "moved")
    project.run("amend", "items", 2, "--study", "moved/study.db")
    assert len(ids(project, "--study", "moved/study.db")) == 12


def test_a_study_that_kept_no_recipe_needs_the_protocol_that_made_it(project):
    project.init_task(TOML, rows(30), validation=10)
    with Store.open(Path("study.db")) as store:
        store.run("DELETE FROM meta WHERE key LIKE 'recipe%'")
    assert "--protocol" in project.refusal("amend", "items", 2)
    other = Path("own.toml").read_text(encoding="utf-8").replace('["text"]', '["text", "p"]')
    Path("other.toml").write_text(f'name = "own"\n{other}', encoding="utf-8")
    assert "no longer gives" in project.refusal("amend", "items", 2, "--protocol", "other.toml")
    project.run("amend", "items", 2, "--protocol", "own.toml")
    assert len(ids(project)) == 12


def test_only_the_latest_round_takes_more_items(project):
    project.init()
    Path("spring").mkdir()
    project.init("--after", "study.db", "--study", "spring/second.db")
    assert "second.db is a later round" in project.refusal("amend", "items", 2)
    Path("spring/second.db").rename("second.db")
    assert "second.db is a later round" in project.refusal("amend", "items", 2)
    project.run("amend", "items", "all", "--study", "second.db")
    assert ids(project, phase=None).isdisjoint(ids(project, "--study", "second.db"))


def test_added_items_are_shared_out_and_reach_someone_who_comes_back(project):
    project.init("--per-item", 2, training=0, validation=6)
    project.run("amend", "items", 6)
    assert [each["validation"]["total"] for each in project.json("status")["tasks"][0]["annotators"]] == [8, 8, 8]
    project.init("--study", "all.db", training=0, validation=6)
    for command in ("panel", "withdraw", "jun"), ("amend", "items", 2), ("panel", "add", "jun"):
        project.run(*command, "--study", "all.db")
    with project.work("jun", "all.db") as work:
        assert work.count("validation").total == 8


def test_the_report_says_what_had_been_seen_at_each_change(project):
    project.init(training=0)
    project.run("aggregate")
    amend(project, "一。")
    project.give_golds()
    project.run("amend", "items", 2)
    project.run("aggregate")
    project.run("amend", "items", 3)
    project.give_golds()
    said = methods(project)
    assert "guidelines of reviews were amended before any validation answer" in said
    assert "2 were added by continuing the same draw, after validation had begun, with no look" in said
    assert "3 were added by continuing the same draw, after results had been seen" in said
    assert "Extended the draw of reviews by 3, after results were seen." in project.json("aggregate")["notes"]
    project.run("export", "--format", "release", "--out", "release")
    before = project.files()
    assert project.json("aggregate", "--study", "release/study.db")["notes"] == project.json("aggregate")["notes"]
    assert project.files() == before


def test_a_model_that_lacks_the_added_items_is_not_scored_on_fewer(project):
    def predict():
        write_csv("m.csv", [{"item": each["item"], "prediction": right(each)} for each in project.items()])
        project.run("compare", "m.csv", "--name", "m")

    project.init(training=0)
    project.give_golds()
    predict()
    assert "Compare m again" in project.attempt("amend", "items", 2).err
    project.give_golds()
    result = project.json("aggregate")
    assert not result["models"]
    assert any("m must be compared again" in note for note in result["notes"])
    assert "m must be compared again" in methods(project)
    predict()
    assert project.json("aggregate")["models"][0]["score"] == 100


def test_files_that_are_out_still_merge_and_a_new_packet_brings_the_changes(project):
    project.init(training=0, validation=4)
    project.run("pack", "--as", "mei", "--out", "mei.db")
    project.run("pack", "--as", "jun", "--out", "jun.xlsx")
    with project.work("mei", "mei.db") as work:
        answer_all(work, "validation")
        work.hand_in()
    write_lines("rows.jsonl", rows(20))
    Path("own.toml").write_text(TOML + '\nsplits = { all = ["rows.jsonl"] }', encoding="utf-8")
    amend(project, "新的。")
    project.run("amend", "items", 2)
    project.run("amend", "task", "--protocol", "own.toml", "--training", 2, "--validation", 3)
    project.run("panel", "rename", "mei", "梅")
    project.run("panel", "rename", "jun", "俊")
    assert "has own already" in project.refusal("amend", "task", "--protocol", "own.toml")
    project.run("merge", "mei.db", "jun.xlsx")
    assert Counter(each["annotator"] for each in project.answers()) == {"梅": 4}
    project.run("pack", "--as", "梅", "--out", "new.db")
    project.run("merge", "new.db", "--study", "mei.db")
    with project.work("梅", "mei.db") as work:
        assert (work.spec.guidelines, work.stage(), work.count("validation").left) == ("新的。", "validation", 2)
    with project.work("梅", "mei.db", "own") as work:
        answer_all(work, "training")
    with Store.open(Path("mei.db")) as packet:
        assert packet.value("SELECT count(*) FROM golds") == 2
    project.run("merge", "mei.db")
    assert len(project.answers("--task", "own", phase="training")) == 2
    assert "The task own, from another protocol, was added to the study later" in methods(project)
    assert "2 tasks of" not in methods(project)


def test_a_task_must_fit_the_study_that_it_joins(project, made_up):
    counts = "--training", 0, "--validation", 2
    project.run(
        "init",
        "--protocol",
        "fewclue",
        "--task",
        "eprstmt",
        "--data",
        made_up / "fewclue",
        *counts,
        "--annotators",
        "mei",
    )
    assert "would be scored as that" in project.refusal("amend", "task", "ocnli", "--protocol", "clue")
    Path("own.toml").write_text(f"pass_mark = 60\n{TOML}", encoding="utf-8")
    assert "pass mark" in project.refusal("amend", "task", "--protocol", "own.toml")
    project.run("amend", "task", "ocnli")
    assert len(ids(project, "--task", "ocnli")) == 2


def test_a_packet_with_items_that_a_restored_study_lacks_loses_nothing(project):
    project.init(training=0, validation=4)
    project.run("backup", "--out", "old.db")
    project.run("amend", "items", 5)
    project.run("pack", "--as", "mei", "--out", "mei.db")
    with project.work("mei", "mei.db") as work:
        answer_all(work, "validation", lambda card: ["好评", "差评", "中评"][card.position % 3])
        given = {each.item.id: each.response.value for each in work.cards("validation", 0, 9)}
    shutil.copy("old.db", "study.db")
    project.run("amend", "items", 2)
    assert "3 answers of mei are to items that the study lacks" in project.run("merge", "mei.db")
    assert "holds work" in project.refusal("pack", "--as", "mei", "--out", "mei.db")
    project.run("amend", "items", 3)
    project.run("merge", "mei.db")
    assert {each["item"]: each["answer"] for each in project.answers()} == given

import json
import re
import shutil
from pathlib import Path
from statistics import mean

import pytest

from tests.support.benchmark_study import MODELS, nine_tasks
from tests.support.project import LABELS, PANEL, read_lines, reviews, right, write_csv, write_lines, wrong


@pytest.fixture
def rows(project, made_up):
    return nine_tasks(project, made_up, "--validation", 30)


def scores(project, *arguments):
    return {each["name"]: each["overall"]["model"] for each in project.json("compare", *arguments)["models"]}


def by_hand(project, rows):
    golds = {item["item"]: item["gold"] for item in project.items()}
    return {
        name: pytest.approx(100 * mean(r["prediction"] == golds[r["item"]] for r in rows if r["model"] == name))
        for name in MODELS
    }


def test_one_command_takes_five_models_on_nine_tasks_however_they_are_filed(project, rows):
    expected = by_hand(project, rows)
    for name in MODELS:
        own = [{"item": row["item"], "prediction": row["prediction"]} for row in rows if row["model"] == name]
        write_lines(f"whole/{name}.jsonl", own)
        write_lines(f"alike/{name}/predictions.jsonl", own)
        for file in Path("runs", name).iterdir():
            write_lines(f"flat/{name}_{file.stem}_predictions.jsonl", read_lines(file))
            write_lines(f"by-task/{file.stem}/{name}.jsonl", read_lines(file))
    write_csv("all.csv", rows, encoding="gbk")
    for place in ("runs", "whole", "alike", "flat", "by-task", "all.csv", shutil.make_archive("z", "zip", "runs")):
        assert scores(project, place, "--options-as", "index") == expected, place
    assert scores(project) == expected


def test_files_without_our_ids_find_their_task_by_name_or_by_text(project, rows, made_up):
    for model in ("a", "b"):
        tnews = read_lines(made_up / "fewclue/tnews/dev_few_all.json")
        write_lines(f"out/{model}/tnewsf_predict.json", [{"id": row["id"], "label": row["label"]} for row in tnews])
        csl = read_lines(made_up / "fewclue/csl/dev_few_all.json")
        replies = {
            n: {"origin_prompt": f"{r['abst']} {r['keyword']}", "prediction": r["label"]} for n, r in enumerate(csl)
        }
        write_lines(f"out/{model}/keywords.json", [replies])
        write_lines(f"out/{model}/other.json", [{"0": {"origin_prompt": "别的题", "prediction": "A"}}])
    _, printed, said = project.attempt("compare", "out", "--json")
    assert [(each["name"], each["overall"]["tasks"]) for each in json.loads(printed)["models"]] == [
        ("a", ["tnews", "csl"]),
        ("b", ["tnews", "csl"]),
    ]
    assert "Skipped, as no task of the study was found in them: out/a/other.json, out/b/other.json" in said
    assert project.json("compare", "--name", "a", "--task", "tnews")["overall"]["model"] == 100


def test_the_overall_score_is_tested_against_people_and_between_models(project, rows):
    found = project.json("compare", "runs")
    people, models = project.json("aggregate"), {each["name"]: each for each in found["models"]}
    for model in models.values():
        overall = model["overall"]
        assert overall["human"] == pytest.approx(people["score"])
        assert overall["against_individual"]["human"] == pytest.approx(people["mean_individual"])
        assert overall["difference"] == pytest.approx(mean(task["difference"] for task in model["tasks"]))
        assert overall["difference"] == pytest.approx(overall["human"] - overall["model"])
    assert models["frontier"]["overall"]["against_individual"]["verdict"] == "model ahead"
    assert {task["against_individual"]["verdict"] for task in models["frontier"]["tasks"]} >= {"not distinguishable"}
    assert len(found["pairs"]) == 10 and found["pairs"][3]["verdict"] == "first ahead"
    assert (found["pairs"][3]["first"], found["pairs"][3]["second"]) == ("frontier", "tiny")
    assert max(map(len, project.run("compare").splitlines())) <= 80


def test_tasks_weigh_the_same_whatever_their_size(project):
    for name, count in (("small", 10), ("large", 90)):
        write_lines(f"{name}.jsonl", reviews(count))
        task = f'fields = ["评论"]\nlabels = {list(LABELS)}\n[data]\ngold = "标签"\nsplits.all = ["{name}.jsonl"]'
        Path(f"{name}.toml").write_text(task, encoding="utf-8")
    Path("protocol.toml").write_text('tasks = ["small", "large"]\ntraining = 0\nvalidation = "all"', encoding="utf-8")
    project.run("init", "--protocol", ".", "--annotators", ",".join(PANEL))
    project.give_golds()
    given = [{"item": i["item"], "prediction": wrong(i) if i["task"] == "small" else right(i)} for i in project.items()]
    overall = project.json("compare", write_lines("m.jsonl", given))["overall"]
    assert (overall["model"], overall["difference"], overall["p"]) == pytest.approx((50, 50, 2 / 2**10))


def test_one_bad_file_stores_nothing_and_is_named(project, rows):
    write_lines("runs/tiny/csl.jsonl", read_lines("runs/tiny/csl.jsonl")[1:])
    assert "runs/tiny/csl.jsonl (tiny on csl) lacks 1 of" in project.refusal("compare", "runs")


def test_task_and_name_narrow_what_is_read_and_a_model_that_lacks_a_task_has_no_rank(project, rows):
    write_csv("all.csv", rows)
    assert "several models" in project.refusal("compare", "all.csv", "--name", "other")
    assert project.json("compare", "all.csv", "--name", "tiny", "--task", "csl")["overall"]["tasks"] == ["csl"]
    project.run("compare", "runs/frontier")
    project.run("export", "--format", "leaderboard", "--out", "board.json", "--no-published")
    board = json.loads(Path("board.json").read_bytes())["rows"]
    assert [(row["name"], row["rank"], bool(row["ci"])) for row in board] == [
        ("Human (this study)", None, True),
        ("frontier", 1, True),
        ("Human, one person (this study)", 2, True),
        ("tiny", None, False),
    ]
    assert list(board[3]["task_cis"]) == ["csl"] and "tiny: only on csl" in project.run("compare")
    project.run("compare", "--remove", "--name", "frontier")
    assert project.json("compare")["name"] == "tiny"


def test_two_runs_of_one_task_are_not_mixed(project):
    project.init()
    for shots in (0, 5):
        replies = {n: {"origin_prompt": row["评论"], "prediction": row["标签"]} for n, row in enumerate(reviews(60))}
        write_lines(f"gpt/reviews-{shots}shot.json", [replies])
    assert "answered more than once" in project.refusal("compare", "gpt")
    given = [{"item": item["item"], "prediction": right(item)} for item in project.items()]
    assert "Pass --name" in project.refusal("compare", write_lines("predictions.jsonl", given))


def test_an_interval_never_excludes_zero_beside_not_distinguishable(project):
    project.init(rows=reviews(110), validation=100)
    project.give_golds(wrong_on=7)
    given = [
        {"item": i["item"], "prediction": wrong(i) if 7 <= n < 24 else right(i)} for n, i in enumerate(project.items())
    ]
    [task] = project.json("compare", write_lines("m.jsonl", given))["tasks"]
    assert task["verdict"] == "not distinguishable" and task["ci"][0] < 0 < task["ci"][1]


def test_init_plans_for_the_overall_score_and_the_number_of_models(project, made_up):
    def gaps(models):
        options = ("--data", made_up / "fewclue", "--study", f"{models}.db", "--models", models)
        said = project.run("init", "--protocol", "fewclue", "--annotators", "a,b,c", *options)
        return list(map(float, re.findall(r"must be ([\d.]+) points", said)))

    (one_task, overall), (_, among_five) = gaps(1), gaps(5)
    assert overall < among_five < one_task / 2


@pytest.mark.parametrize(
    ("files", "models"),
    [
        ("gpt4/tnews_0shot qwen/tnews_0shot", "gpt4 qwen"),
        ("gpt4/seed1/tnews qwen/seed1/csl", "gpt4 qwen"),
        ("gpt4/fewclue_tnews gpt4/csl_fixed", "gpt4"),
        ("gpt4/2024-05-01/tnews gpt4/2024-05-02/csl", "gpt4"),
        ("文心tnews 文心csl gpt4_0shot_tnews", "文心 gpt4_0shot"),
        ("plain/gpt4/tnews cot/gpt4/tnews", "plain/gpt4 cot/gpt4"),
    ],
)
def test_names_come_from_the_part_of_the_path_that_names_a_model(project, rows, files, models):
    for file in files.split():
        write_lines(f"out/{file}.jsonl", read_lines(f"runs/tiny/{'csl' if 'csl' in file else 'tnews'}.jsonl"))
    project.run("compare", "out")
    assert {each["name"] for each in project.json("aggregate")["models"]} == set(models.split())


def test_a_name_taken_from_a_file_never_changes_a_model_from_elsewhere(project, rows):
    for model in ("tiny", "frontier"):
        write_lines(f"{model}/final.jsonl", read_lines(f"runs/{model}/csl.jsonl"))
    project.run("compare", "tiny/final.jsonl")
    assert "Pass --name" in project.refusal("compare", "frontier/final.jsonl")
    shutil.copy("frontier/final.jsonl", "tiny")
    assert "They replace its earlier ones" in project.attempt("compare", "tiny/final.jsonl").err


def test_a_model_with_few_tasks_narrows_no_other_and_skipped_files_are_named(project, rows):
    before = project.json("compare", "runs/frontier")["overall"]
    write_lines("more/late.jsonl", read_lines("runs/tiny/csl.jsonl"))
    Path("more/other.txt").touch()
    _, printed, said = project.attempt("compare", "more")
    assert re.search(rf"frontier +{before['model']:.1f} person", printed) and "skipped other.txt" in said

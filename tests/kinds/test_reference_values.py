"""Other people's scorers and ours, on real data, through the command line."""

import csv
import json
import re
from collections import defaultdict

import pytest

from tests.support.project import read_lines, write_csv, write_lines


def expected(shared, name):
    return json.loads((shared / f"expected/{name}.json").read_text(encoding="utf-8"))


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as rows:
        return list(csv.DictReader(rows))


def whole_study(project, protocol, data, *options):
    """Of every row, with one annotator who gives the golds."""
    counts = "--training", 0, "--validation", "all"
    project.run("init", "--protocol", protocol, "--data", data, "--annotators", "a", *counts, *options)
    golds = lambda item, *_: item["gold"] if isinstance(item["gold"], str) else json.dumps(item["gold"])  # noqa: E731
    project.give(golds, panel="a", way="index")


def test_clueners_official_and_strict_f1(project, shared):
    folder, theirs = shared / "data/clue/cluener", expected(shared, "cluener")["predictions"]["ner_predict.json"]
    whole_study(project, "clue", folder, "--task", "cluener")
    compared = project.json("compare", folder / "ner_predict.json", "--name", "bert")
    assert compared["overall"]["model"] == pytest.approx(100 * theirs["official_macro_f1"])

    for name, source in (("answers", "ner_predict.json"), ("gold", "dev.json")):
        rows = enumerate(read_lines(folder / source))
        write_lines(f"{name}.jsonl", [{"item": n, "annotator": "bert", "label": row["label"]} for n, row in rows])
    [task] = project.json("aggregate", "--answers", "answers.jsonl", "--gold", "gold.jsonl", "--kind", "entities")[
        "tasks"
    ]
    strict = {name: 100 * theirs["seqeval_strict"][f"{name} avg"]["f1-score"] for name in ("micro", "macro")}
    assert (task["score"], task["metrics"]["strict_macro_f1"]) == pytest.approx((strict["micro"], strict["macro"]))


def test_brighters_f1_and_set_alpha(project, shared):
    folder, theirs = shared / "data/ratings/brighter-chn", expected(shared, "brighter-chn")["splits"]["dev"]
    ids, chosen = {row["text"].strip(): row["id"] for row in table(folder / "track_a_dev.csv")}, defaultdict(list)
    for row in table(folder / "individual.csv"):
        for name in theirs["slots"] if row["text"].strip() in ids else ():
            chosen[ids[row["text"].strip()], name] += [row["emotion"]] * (row[name] != "0")
    write_csv("a.csv", [{"id": i, "rater": name, "answer": "、".join(own)} for (i, name), own in chosen.items()])
    options = "--gold", folder / "track_a_dev.csv", "--gold-column", "anger..surprise", "--empty", "none"
    [task] = project.json("aggregate", "--answers", "a.csv", "--kind", "multi-label", *options)["tasks"]
    assert task["metrics"] == pytest.approx({name: 100 * theirs["majority"][name] for name in task["metrics"]})
    assert task["mean_individual"] == pytest.approx(20 * sum(each["macro_f1"] for each in theirs["slots"].values()))
    assert task["alpha"] == pytest.approx(theirs["alpha_sets"]["masi"])


def test_ustss_interval_and_ordinal_alpha(project, shared):
    theirs = expected(shared, "usts")["splits"]["ustsc"]["alpha"]
    ratings = (
        "aggregate",
        "--answers",
        shared / "data/ratings/usts/ustsc_test.json",
        "--answer-columns",
        "raw_annotation",
    )
    assert "--kind rating" in project.refusal(*ratings)
    [task] = project.json(*ratings, "--kind", "rating")["tasks"]
    assert task["alpha"] == pytest.approx(theirs["interval"])
    # The reference ranks 0.7999999999999999 below 0.8.
    assert task["alpha_ordinal"] == pytest.approx(theirs["ordinal"], abs=2e-5)


def test_yue_gsm8ks_accuracies(project, shared):
    folder, theirs = shared / "data/exams/yue-gsm8k", expected(shared, "yue-gsm8k")["models"]
    whole_study(project, "yue-gsm8k", folder)
    ours = {
        each["name"]: each["overall"]["model"] for each in project.json("compare", folder / "predictions")["models"]
    }
    assert ours == pytest.approx({name.split()[0]: each["accuracy"] for name, each in theirs.items()}, abs=1)


def test_cmmlus_replies_score_the_mean_over_subjects(project, shared):
    folder, subjects = shared / "data/exams/cmmlu", expected(shared, "cmmlu")["subjects"].values()
    whole_study(project, "cmmlu", folder)
    models = project.json("compare", folder / "predictions")["models"]
    assert len(models) == 2
    for each in models:
        theirs = 100 * sum(own[each["name"].replace("_", ".")]["published"] for own in subjects) / len(subjects)
        assert each["overall"]["model"] == pytest.approx(theirs, abs=0.5)


def test_colds_accuracy_and_macro_f1(project, shared):
    gold, theirs = shared / "data/cold/test.csv", expected(shared, "cold")["keyword_rule"]
    rows = [
        {
            "item": n,
            "annotator": "rule",
            "answer": int(bool(re.search("黑|恶心|歧视", row["TEXT"]))),
            "gold": row["label"],
        }
        for n, row in enumerate(table(gold))
    ]
    scoring = "aggregate", "--answers", write_csv("a.csv", rows), "--gold", "a.csv"
    assert project.json(*scoring)["score"] == pytest.approx(100 * theirs["accuracy"])
    macro = project.json(*scoring, "--metric", "macro_f1")["score"]
    assert macro == pytest.approx(100 * theirs["macro avg"]["f1-score"])


@pytest.mark.parametrize("votes", ["crowd", "gpt4-crowd"])
def test_llmfaos_strengths(project, shared, votes):
    table, theirs = shared / f"data/judging/llmfao/{votes}-comparisons.csv", expected(shared, "llmfao")["sets"][votes]
    [task] = project.json("aggregate", "--answers", table, "--kind", "preference")["tasks"]
    assert {each["system"]: each["strength"] for each in task["systems"]} == pytest.approx(theirs["scores_converged"])
    assert votes != "crowd" or task["alpha"] == pytest.approx(theirs["alpha"]["nominal"])


def test_wmt24s_system_means(project, shared):
    folder, theirs = shared / "data/judging/wmt24-esa-enzh", expected(shared, "wmt24-esa-enzh")

    def means(*options):
        [task] = project.json("aggregate", "--kind", "rating", "--answers", *options)["tasks"]
        return {each["system"]: each["mean"] for each in task["systems"]}

    assert means(folder) == pytest.approx(theirs["micro"])
    domains = [line.split()[0] for line in (folder / "en-zh.docs").read_text(encoding="utf-8").splitlines()]
    rows = [row for path in folder.glob("*.csv") for row in csv.reader(path.read_text(encoding="utf-8").splitlines())]
    rows = [
        {"rater": rater, "system": system, "item": line, "score": score, "domain": domains[int(line)]}
        for rater, system, line, _, _, _, score, document, *_ in sorted(rows, key=lambda row: float(row[-1]))
        if "#" not in document and "tutorial" not in system
    ]
    rows = list({(row["system"], row["item"]): row for row in rows}.values())
    assert means(write_csv("r.csv", rows), "--stratify", "domain") == pytest.approx(theirs["macro"])


@pytest.mark.parametrize(("name", "kind"), [("mtbench", "preference"), ("cebab_stars", "rating")])
def test_the_alternative_annotator_tests_published_results(project, shared, name, kind):
    folder, theirs = shared / "data/judging/alttest" / name, expected(shared, "alttest")["sets"][name]
    panel = "--answers", folder / "human_annotations.json", "--kind", kind, "--epsilon", theirs["epsilon"]
    ours = {
        each["name"]: each["tasks"][0]
        for each in project.json("compare", folder / "llm_annotations.json", *panel)["models"]
    }
    assert ours.keys() == theirs["models"].keys()
    for model, own in theirs["models"].items():
        assert (ours[model]["winning_rate"], ours[model]["advantage"]) == pytest.approx(
            (own["winning_rate"], own["advantage"])
        )
        assert ours[model]["p_values"] == pytest.approx(sorted(own["p_values"]))

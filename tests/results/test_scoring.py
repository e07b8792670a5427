import json
import random
from collections import Counter
from itertools import combinations
from pathlib import Path
from statistics import mean

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator import api
from tests.support.project import PANEL, read_lines, right, write_csv, wrong

ANSWERS = st.lists(st.lists(st.sampled_from(["a", "b", "c", ""]), min_size=3, max_size=5), min_size=1, max_size=9)


def triples(answers):
    return [(item, who, answer) for item, own in enumerate(answers) for who, answer in enumerate(own)]


def by_the_rules(own):
    """The vote's score on one item whose gold is a, with its worst and its best."""
    counts = Counter(filter(None, own))
    tied = [answer for answer, count in counts.items() if count == max(counts.values())]
    return ("a" in tied) / max(len(tied), 1), tied == ["a"], "a" in tied


@given(ANSWERS)
def test_the_score_follows_the_rules(answers):
    [task] = api.aggregate(
        triples(answers), dict.fromkeys(range(len(answers)), "a"), detail=True, empty="abstain"
    ).tasks
    score, worst, best = (100 * mean(column) for column in zip(*map(by_the_rules, answers), strict=True))
    assert (task.score, *task.tie_bounds) == pytest.approx((score, worst, best))
    assert task.mean_individual == pytest.approx(100 * mean(own.count("a") / len(own) for own in answers))
    assert task.ci[0] <= task.score <= task.ci[1]
    pairs = 100 * mean(mean(by_the_rules(pair)[0] for pair in combinations(own, 2)) for own in answers)
    assert task.detail.by_panel_size[:2] == pytest.approx([task.mean_individual, pairs])


@given(ANSWERS, st.randoms(), st.sampled_from(["vote", "dawid-skene"]))
def test_shuffling_rows_and_renaming_annotators_changes_no_score(answers, dice, method):
    def figures(rows):
        [task] = api.aggregate(
            rows, dict.fromkeys(range(len(answers)), "a"), method=method, detail=True, empty="abstain"
        ).tasks
        return msgspec.structs.replace(task, detail=msgspec.structs.replace(task.detail, annotators=[])), api.votes(
            rows
        )

    names = dice.sample(["甲", "乙", "z", "y", "0"], 5)
    moved = [(item, names[who], answer) for item, who, answer in triples(answers)]
    assert figures(dice.sample(moved, len(moved))) == figures(triples(answers))


@pytest.mark.parametrize("name", ["product", "possent", "ocnli_label123", "ocnli_label1234"])
def test_the_real_vote_sets_through_the_command_line(project, shared, name):
    expected = json.loads((shared / "expected/votes.json").read_text(encoding="utf-8"))["sets"][name]
    answers, gold = shared / f"data/crowd/{name}/answer.csv", shared / f"data/crowd/{name}/truth.csv"
    if name.startswith("ocnli"):
        rows = [row for row in read_lines(shared / "data/clue/ocnli/dev.json") if row["label"] != "-"]
        voters = [f"label{digit}" for digit in name.removeprefix("ocnli_label")]
        answers = write_csv(
            "answers.csv", [{"task": r["id"], "worker": who, "label": r[who]} for r in rows for who in voters]
        )
        gold = write_csv("gold.csv", [{"task": row["id"], "gold": row["label"]} for row in rows])
    [task] = project.json("aggregate", "--answers", answers, "--gold", gold)["tasks"]
    for key in (
        "items",
        "annotators",
        "answers",
        "score",
        "ci",
        "ties",
        "tie_bounds",
        "mean_individual",
        "alpha",
        "fleiss_kappa",
    ):
        assert task[key] == pytest.approx(expected[key], abs=1e-5 if key in ("alpha", "fleiss_kappa") else 1e-3), key
    [fitted] = project.json("aggregate", "--answers", answers, "--gold", gold, "--method", "dawid-skene")["tasks"]
    assert fitted["score"] == pytest.approx(expected["dawid_skene_crowd_kit"], abs=0.5)
    assert fitted["vote"] == task["score"]


def test_an_item_counts_once_the_quorum_has_responded(project):
    project.init()
    project.give(lambda item, n, name: None if name == "lan" and n >= 4 else "" if n == 0 else right(item))
    result = project.json("aggregate")
    assert (result["complete"], result["score"], result["tasks"][0]["items"], result["tasks"][0]["left_out"]) == (
        False,
        75,
        4,
        6,
    )
    assert "(provisional)" in project.run("aggregate")
    assert "--allow-incomplete" in project.refusal("export", "--format", "leaderboard")
    assert "Human (this study, incomplete)" in project.run("export", "--format", "leaderboard", "--allow-incomplete")


def test_a_study_with_no_answers_has_no_score(project):
    project.init()
    result = project.json("aggregate", "--detail", "--method", "dawid-skene")
    assert result["score"] is None and "enough answers" in result["tasks"][0]["undefined"]["score"]
    assert "provisional" in project.run("export", "--format", "report")


def test_a_drop_outs_answers_count_and_lower_the_quorum_only_where_they_are_missing(project):
    project.init()
    project.give(lambda item, n, name: right(item) if name == "mei" or (name == "lan" and n < 5) else None)
    project.run("panel", "withdraw", "lan")
    assert project.json("aggregate")["tasks"][0]["items"] == 0
    project.give(lambda item, n, name: wrong(item), panel=["jun"])
    result = project.json("aggregate")
    assert (result["complete"], result["score"], result["tasks"][0]["ties"]) == (True, 75, 5)


def test_excluding_takes_a_reason_and_gives_the_score_with_and_without(project):
    project.init()
    project.give(lambda item, n, name: right(item) if name == "mei" or (name == "jun" and n) else wrong(item))
    assert "--reason" in project.refusal("panel", "exclude", "lan")
    project.run("panel", "exclude", "lan", "--reason", "lan pressed one key")
    result = project.json("aggregate")
    assert (result["score"], result["with_excluded"]) == (95, 90)
    assert any("below the protocol's minimum" in note for note in result["notes"])
    assert "lan: lan pressed one key" in project.run("export", "--format", "report", "--real-names")
    assert "lan was excluded" in project.json("status")["log"][-1]["text"]


def test_the_diagnosis_marks_fast_and_constant_annotators_and_finds_doubtful_golds(project):
    project.init(validation=30)
    rows = [
        {"task": "reviews", "item": item["item"], "annotator": name, "seconds": 0.4 if name == "jun" else 5}
        | {"answer": "好评" if name == "lan" or item["gold"] == "差评" else item["gold"]}
        for item in project.items()
        for name in PANEL
    ]
    project.run("import", write_csv("timed.csv", rows))
    golds = Counter(item["gold"] for item in project.items())
    detail = project.json("aggregate", "--detail")["tasks"][0]["detail"]
    assert [each["marks"] for each in detail["annotators"]] == [[], ["implausibly fast"], ["constant answers"]]
    assert detail["annotators"][2]["agreement"] == pytest.approx(100 - golds["中评"] / 0.3)
    assert len(detail["against_gold"]) == golds["差评"]
    assert detail["confusions"][0] == {"aspect": "label", "gold": "差评", "answer": "好评", "count": 3 * golds["差评"]}
    assert (detail["chance"], detail["majority_class"]) == pytest.approx((100 / 3, max(golds.values()) / 0.3))
    assert detail["macro_f1"] == pytest.approx(100 * (1 + 2 * golds["好评"] / (2 * golds["好评"] + golds["差评"])) / 3)
    assert "constant" in project.run("aggregate", "--detail")


def test_a_pass_mark_points_out_who_fell_short_in_training(project):
    rows = [{"text": f"句{n}", "label": "ab"[n % 2]} for n in range(9)]
    project.init_task(
        'pass_mark = 60\nfields = ["text"]\nlabels = ["a", "b"]\n[data]\ngold = "label"', rows, training=4
    )
    project.train("mei")
    assert "Under the training pass mark in own: mei" in project.run("status")


def test_errors_that_cluster_in_passages_widen_the_interval_and_tags_break_the_score_down(project):
    rows = [
        {"text": f"段{n // 5}", "question": f"问{n}", "label": "a", "genre": "news" if n < 20 else "lit"}
        for n in range(100)
    ]
    project.init_task(
        'fields = ["text", "question"]\nlabels = ["a", "b"]\n'
        '[data]\ngold = "label"\npassage = "text"\ntags = ["genre"]',
        rows,
    )
    project.give(lambda item, n, name: "b" if int(item["fields"]["text"][1:]) < 4 else "a")
    [task] = project.json("aggregate", "--detail")["tasks"]
    assert (task["score"], task["effective_items"]) == (80, pytest.approx(20, rel=0.05))
    assert {each["value"]: each["score"] for each in task["detail"]["tags"]} == {"news": 0, "lit": 100}


def test_with_no_repeated_span_the_closest_to_the_others_wins(project):
    project.init_task(
        'kind = "span"\nfields = ["context"]\n[data]\ngold = "gold"',
        [{"context": "他在北京大学图书馆", "gold": ["北京大学"]}],
    )
    project.give(lambda item, n, name: {"mei": "在北京", "jun": "“北京大学”", "lan": "大学图书馆"}[name])
    [task] = project.json("aggregate")["tasks"]
    assert (task["metrics"], task["ties"], task["mean_individual"]) == (
        dict.fromkeys(["em", "f1", "em_folded", "f1_folded"], 100),
        0,
        pytest.approx(100 / 3),
    )


def test_jyutping_reports_word_syllable_and_toneless_accuracy_and_confusions(project):
    rows = [
        {"word": "你好", "gold": ["nei5 hou2"]},
        {"word": "今年", "gold": ["gam1 nin2", "gam1 nin4"]},
        {"word": "電話", "gold": ["din6 waa2"]},
    ]
    project.init_task('kind = "text"\nmetric = "jyutping"\nfields = ["word"]\n[data]\ngold = "gold"', rows)
    project.give(
        lambda item, n, name: {"你好": "lei5hou2", "今年": "Gam１ nin4", "電話": "din6waa6"}[item["fields"]["word"]]
    )
    [task] = project.json("aggregate", "--detail")["tasks"]
    assert task["metrics"] == pytest.approx({"word": 100 / 3, "syllable": 200 / 3, "toneless": 200 / 3})
    assert [tuple(each.values()) for each in task["detail"]["confusions"]] == [
        ("onset", "n", "l", 3),
        ("tone", "2", "6", 3),
    ]


def test_translation_leads_with_the_mean_individual_and_agrees_with_sacrebleu(project):
    import sacrebleu

    references = ["你在哪里找什么东西", "今天天气很好我们去爬山"]
    project.init_task(
        'kind = "text"\nmetric = "chrf"\nfields = ["text"]\n[data]\ngold = "gold"',
        [{"text": f"句{n}", "gold": r} for n, r in enumerate(references)],
    )
    cut = {"mei": 0, "jun": 2, "lan": 5}
    project.give(lambda item, n, name: right(item)[cut[name] :])
    [task] = project.json("aggregate")["tasks"]
    outputs = [[reference[start:] for reference in references] for start in cut.values()]
    sentences = [sacrebleu.sentence_chrf(o, [r]).score for own in outputs for o, r in zip(own, references, strict=True)]
    assert task["score"] == task["mean_individual"] == pytest.approx(mean(sentences))
    assert task["metrics"]["bleu"] == pytest.approx(
        mean(sacrebleu.corpus_bleu(o, [references], tokenize="zh").score for o in outputs)
    )
    assert task["metrics"]["corpus_chrf"] == pytest.approx(
        mean(sacrebleu.corpus_chrf(o, [references]).score for o in outputs)
    )


def test_our_own_exports_score_the_same_as_plain_tables(project):
    project.init(validation=30)
    project.train("mei")
    dice = random.Random(0)
    project.give(lambda item, n, name: dice.choice([right(item), wrong(item)] * 6 + [""]))
    project.run("export", "--format", "answers", "--out", "answers.csv")
    project.run("export", "--format", "items", "--out", "items.jsonl")
    ours, plain = (
        project.json("aggregate"),
        project.json("aggregate", "--answers", "answers.csv", "--gold", "items.jsonl"),
    )
    for key in ("items", "score", "ci", "ties", "mean_individual", "alpha"):
        assert plain["tasks"][0][key] == pytest.approx(ours["tasks"][0][key])
    assert api.aggregate_study("study.db").score == ours["score"]


def test_plain_tables_without_gold_give_votes_and_agreement(project):
    rows = [
        {"句子": n, "谁": who, "Label": label}
        for n, labels in enumerate(["aab", "bbb"])
        for who, label in enumerate(labels)
    ]
    write_csv("answers.csv", rows)
    assert "--item-column" in project.refusal("aggregate", "--answers", "answers.csv")
    result = project.json(
        "aggregate",
        "--answers",
        "answers.csv",
        "--item-column",
        "句子",
        "--annotator-column",
        "谁",
        "--votes",
        "votes.csv",
    )
    assert (result["score"], result["tasks"][0]["alpha"]) == (None, pytest.approx(0.375))
    assert Path("votes.csv").read_text(encoding="utf-8-sig").split()[1:] == ["answers,0,a,False", "answers,1,b,False"]


def test_two_different_answers_by_one_person_are_not_settled_by_row_order(project):
    write_csv("answers.csv", [{"item": 1, "annotator": "a", "answer": answer} for answer in "xxy"])
    assert "line 4: a answered item 1 differently on line 3" in project.refusal("aggregate", "--answers", "answers.csv")
    assert api.votes("answers.csv", last=True) == [("answers", "1", "y", False)]


@pytest.mark.parametrize(("header", "items"), [("task", 2), ("question", 2), ("text_id", None)])
def test_a_column_that_only_numbers_the_rows_is_not_the_item(project, header, items):
    write_csv("a.csv", [{"id": n, header: n // 3, "worker": n % 3, "label": "Yes"} for n in range(6)])
    if items is None:
        assert "--item-column" in project.refusal("aggregate", "--answers", "a.csv")
    else:
        assert [task["items"] for task in project.json("aggregate", "--answers", "a.csv")["tasks"]] == [items]
    assert api.votes("a.csv", columns={"item": header})[0] == ("a", "0", "Yes", False)


def test_typing_habits_in_plain_tables_change_no_score_and_a_stray_label_is_pointed_out():
    result = api.aggregate([("１", "a", "Good."), (2.0, "a", "好。"), (3, "a", "god")], {1: "good", 2: "好", 3: "good"})
    assert result.score == pytest.approx(200 / 3) and "check their spelling: god." in result.notes[-1]

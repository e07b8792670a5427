import json
from pathlib import Path

import pytest
from scipy.stats import binomtest

from annotator.comparison.answers import read_reply
from annotator.core.records import Item
from annotator.kinds import kind_of
from annotator.protocol.load import load_protocol
from tests.support.project import LABELS, read_lines, reviews, right, write_lines, wrong

FIXTURES = Path(__file__).parent.parent / "fixtures"


def compare(project, file, name="M", task="reviews"):
    return project.json("compare", file, "--task", task, "--name", name)["tasks"][0]


def refusal(project, file, task="reviews"):
    return project.refusal("compare", file, "--task", task, "--name", "M")


def predictions(project, wrong_on):
    rows = [
        {"item": item["item"], "prediction": wrong(item) if n in wrong_on else right(item)}
        for n, item in enumerate(project.items())
    ]
    return write_lines("model.jsonl", rows)


def test_a_model_is_tested_against_the_panel_and_joins_the_leaderboard(project):
    project.init(validation=50)
    project.give_golds(wrong_on=3)
    weak = compare(project, predictions(project, range(2, 14)), "weak")
    assert (weak["human"], weak["model"], weak["difference"], weak["verdict"]) == (94, 76, 18, "panel ahead")
    assert (weak["test"], weak["p"]) == ("exact McNemar", pytest.approx(binomtest(2, 13).pvalue))
    said = project.run("compare", predictions(project, range(3)), "--task", "reviews", "--name", "twin")
    assert "not distinguishable" in said and "equal" not in said and max(map(len, said.splitlines())) <= 80
    models = {model["name"]: model for model in project.json("aggregate")["tasks"][0]["models"]}
    assert models["weak"]["against_headline"]["p_holm"] == pytest.approx(2 * weak["p"])
    assert "| weak | 76.00 | 76.0 | 62.6–85.7 | 3 | +18.0 (" in project.run("export", "--format", "leaderboard")
    project.run("compare", "--remove", "--task", "reviews", "--name", "weak")
    assert "weak" not in project.run("export", "--format", "leaderboard")


def test_graded_scores_get_a_sign_flip_test(project):
    project.init()
    project.give(lambda item, n, name: wrong(item) if name == "mei" and n % 2 else right(item))
    assert compare(project, predictions(project, [0]))["against_individual"]["test"] == "sign-flip"


def test_a_partial_overlap_is_refused_by_naming_what_is_missing(project):
    project.init()
    rows = read_lines(predictions(project, []))
    assert f"lacks 1 of the study's 10 items: {rows[0]['item']}" in refusal(
        project, write_lines("part.jsonl", rows[1:])
    )
    assert "has no item 'x'" in refusal(
        project, write_lines("other.jsonl", [*rows, {"item": "x", "prediction": "好评"}])
    )
    assert "line 1: '好' is not a label" in refusal(
        project, write_lines("typo.jsonl", [rows[0] | {"prediction": "好"}, *rows[1:]])
    )


def test_the_benchmarks_own_file_is_joined_by_line_even_where_ids_repeat(project, shared):
    options = ("--task", "csldcp", "--split", "test_public", "--data", shared / "data/fewclue", "--validation", 500)
    project.run("init", "--protocol", "fewclue", "--annotators", "mei", *options)
    project.give_golds(panel=["mei"])
    rows = [
        {"id": row["id"], "label": row["label"]} for row in read_lines(shared / "data/fewclue/csldcp/test_public.json")
    ]
    assert compare(project, write_lines("csldcp_predict.json", rows), task="csldcp")["model"] == 100
    assert "ids do not tell its rows apart" in refusal(project, write_lines("reversed.json", rows[::-1]), "csldcp")
    assert "which has 1,784 rows" in refusal(project, write_lines("short.json", rows[:-9]), "csldcp")


def test_spans_are_rescored_from_the_benchmarks_object_of_answers(project, shared):
    project.run(
        "init",
        "--protocol",
        "clue",
        "--task",
        "cmrc2018",
        "--data",
        shared / "data/clue",
        "--annotators",
        "mei",
        "--training",
        0,
        "--validation",
        9,
    )
    project.give_golds(panel=["mei"])
    Path("p.json").write_text(
        json.dumps({item["source_id"]: f"《{right(item)}》。" for item in project.items()}), encoding="utf-8"
    )
    assert compare(project, "p.json", task="cmrc2018")["metrics"] == dict.fromkeys(
        ["em", "f1", "em_folded", "f1_folded"], 100
    )


def opencompass(rows, reply):
    records = {}
    for number, row in enumerate(rows):
        index = LABELS.index(row["标签"])
        prompt = [{"role": "HUMAN", "prompt": f"内容：“{row['评论']}”\nA. 好 B. 差 C. 中"}]
        records[str(number)] = {"origin_prompt": prompt, "prediction": reply(index)} | (
            {"gold": index} if index else {}
        )
    Path("reviews.json").write_text(json.dumps(records, indent=4), encoding="utf-8")
    return "reviews.json"


def test_opencompass_predictions_are_joined_by_content(project):
    project.init(validation=30)
    project.give_golds()
    assert compare(project, opencompass(reviews(60), lambda index: f"答案是 {index}。"))["model"] == 100
    assert compare(project, opencompass(reviews(60)[::-1], str))["model"] == 100
    assert "lacks" in refusal(project, opencompass(reviews(20), str))


def test_the_real_harness_files_give_the_harness_own_accuracy(project):
    rows = [row | {"标签": row["标签"] if row["id"] in (1, 4, 5, 7, 8, 11) else ""} for row in reviews(12)]
    project.init("--labels", ",".join(LABELS), rows=rows, training=0, validation=6)
    project.give_golds()
    assert json.loads(project.run("export", "--format", "rows")) == {"reviews": [1, 4, 5, 7, 8, 11]}
    samples = read_lines(FIXTURES / "harness_choice.jsonl")
    assert compare(project, FIXTURES / "harness_choice.jsonl")["model"] == pytest.approx(
        100 * sum(s["acc"] for s in samples) / 6
    )
    assert compare(project, FIXTURES / "harness_generate.jsonl")["unreadable"] == 6
    assert "does not fit" in refusal(project, write_lines("relabelled.jsonl", [s | {"target": "0"} for s in samples]))


@pytest.mark.parametrize(
    ("reply", "label"),
    [
        ("B", "neutral"),
        ("答案：A。因为……", "entailment"),
        ("The answer is (B).", "neutral"),
        ("两句话是矛盾的", "contradiction"),
        ("A contradiction", "contradiction"),
        ("并非矛盾", None),
        ("可能蕴含，也可能矛盾", None),
        ("", None),
        ("选项B不对，答案：A", "entailment"),
        ("A\nExplanation: 前提已说明", "entailment"),
        ("**答案**：A", "entailment"),
        ("根据上下文，选B", "neutral"),
        ("A或B", None),
        ("B不对", None),
    ],
)
def test_a_reply_gives_a_label_only_where_it_is_clear(reply, label):
    [ocnli] = [task for task in load_protocol("fewclue").tasks if task.name == "ocnli"]
    assert read_reply(kind_of(ocnli), reply, Item("", {}), {"a": "entailment", "b": "neutral"})[0] == label


def test_a_gold_beside_the_items_text_is_never_taken_for_the_prediction(project):
    project.init()
    project.give_golds()
    write_lines(
        "p.jsonl", [{"id": row["id"], "text": row["评论"], "label": row["标签"], "output": None} for row in reviews(60)]
    )
    assert "--column" in refusal(project, "p.jsonl")
    assert (
        project.json("compare", "p.jsonl", "--task", "reviews", "--name", "M", "--column", "output")["tasks"][0][
            "model"
        ]
        == 0
    )


@pytest.mark.parametrize("choices", [["3", "2", "1", "0"], ["1", "2", "3", "4"], ["A", "B", "C", "D"]])
def test_a_harness_choice_is_not_misread_where_the_options_are_numbers(project, choices):
    rows = [{"q": f"算式{n}", "options": ["3", "2", "1", "0"], "gold": n % 4} for n in range(8)]
    project.init_task('fields = ["q"]\n[data]\ngold = "gold"\noptions = ["options"]', rows)
    project.give_golds()
    samples = [
        {"doc_id": n, "doc": row, "target": str(row["gold"]), "arguments": [["", f" {choice}"] for choice in choices]}
        | {"filtered_resps": [[-abs(index - row["gold"]), False] for index in range(4)]}
        for n, row in enumerate(rows)
    ]
    assert compare(project, write_lines("samples.jsonl", samples), task="own")["model"] == 100


def test_opencompass_answers_lose_the_opening_that_its_prompt_asks_for(project):
    project.init_task(
        'kind = "span"\nfields = ["context"]\n[data]\ngold = "gold"', [{"context": "他在北京", "gold": "北京"}]
    )
    project.give_golds()
    write_lines("p.json", [{"0": {"origin_prompt": "文章：他在北京", "prediction": "答案是：北京"}}])
    assert compare(project, "p.json", task="own")["model"] == 100

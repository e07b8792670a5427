"""What must hold for every kind, under each metric that a task may name."""

import json
import random
import statistics
from importlib import import_module

import pytest

from annotator import kinds
from annotator.core.records import Response
from tests.support.project import PANEL, write_csv, write_lines
from tests.support.screens import give, seated

# Three different answers for each kind, or for one of its metrics. A new kind adds its own.
EXAMPLES = {
    "choice": ["好评", "差评", "中评"],
    "span": ["北京大学", "海淀区", "1898年"],
    "text": ["你在哪裡", '他说"不"', "=1+1"],
    "jyutping": ["nei5 hou2", "zou2 san4", "m4 goi1"],
    "bleu": ["今天的天气非常好", "我们一起去吃饭吧", "=1+1等于几呢"],
    "number": ["2125", "-0.5", "1/3"],
    "rating": ["1", "2", "4"],
    "multi-label": ['["喜"]', '["喜","怒"]', "[]"],
    "entities": [
        '[{"start":0,"end":4,"label":"机构","text":"北京大学"}]',
        '[{"start":0,"end":2,"label":"地点","text":"北京"},{"start":6,"end":9,"label":"地点","text":"海淀区"}]',
        "[]",
    ],
}
ITEMS = 12
VARIANTS = [
    (kind, metric)
    for kind in kinds.KINDS
    if kind != "preference"  # it has no gold; tests/judging has its stories
    for metric in import_module(f"annotator.kinds.{kind.replace('-', '_')}").METRICS
]


class Study:
    def __init__(self, project, kind, metric):
        self.project, self.options = project, ("--kind", kind, "--metric", metric)
        self.examples = EXAMPLES.get(metric.removesuffix("_unfolded")) or EXAMPLES[kind]
        rows = [{"text": f"北京大学位于海淀区，创办于1898年。{n}", "gold": self.examples[n % 3]} for n in range(ITEMS)]
        write_csv("table.csv", rows)
        self.make("study.db")
        golds = {row["text"]: row["gold"] for row in rows}
        self.items = [(item["item"], golds[item["fields"]["text"]]) for item in project.items()]

    def make(self, path, training=0):
        columns = ("--data", "table.csv", "--text", "text", "--gold", "gold", "--validation", "all")
        panel = ("--annotators", ",".join(PANEL), "--training", training, "--study", path)
        self.project.run("init", *columns, *self.options, *panel)

    def mixed(self, seed):
        """By item: mostly the gold, and otherwise another answer or none."""
        dice = random.Random(seed)
        return {item: dice.choice([gold] * 5 + self.examples + [""]) for item, gold in self.items}

    def rows(self, by_name):
        return [
            {"task": "table", "item": item, "annotator": name, "answer": answer}
            for name, answers in by_name.items()
            for item, answer in answers.items()
        ]

    def scored(self, rows, path="study.db"):
        self.project.run("import", write_csv("answers.csv", rows), "--empty", "abstain", "--study", path)
        return self.project.json("aggregate", "--detail", "--study", path)["tasks"][0]

    def scored_as_a_table(self, rows):
        gold = write_csv("gold.csv", [{"item": item, "gold": gold} for item, gold in self.items])
        files = ("--answers", write_csv("answers.csv", rows), "--gold", gold, "--empty", "abstain")
        return self.project.json("aggregate", *files, *self.options)["tasks"][0]


@pytest.fixture(params=VARIANTS, ids="-".join)
def study(request, project):
    return Study(project, *request.param)


def figures(task):
    return [task["score"], *task["ci"], task["mean_individual"], *task["metrics"].values(), task["alpha"] or 0]


def test_identical_answers_give_people_a_model_and_a_plain_table_the_same_score(project, study):
    answers = study.mixed(1)
    rows = study.rows(dict.fromkeys(PANEL, answers))
    people = study.scored(rows)
    predictions = write_lines("m.jsonl", [{"item": item, "prediction": each or None} for item, each in answers.items()])
    [model] = project.json("compare", predictions, "--task", "table", "--name", "m")["tasks"]
    assert 0 < people["score"] < 100
    assert [model["model"], people["mean_individual"]] == pytest.approx([people["score"]] * 2)
    assert [each["score"] for each in people["detail"]["annotators"]] == pytest.approx([people["score"]] * 3)
    assert model["metrics"] == pytest.approx(people["metrics"])
    assert (model["difference"], model["p"]) == pytest.approx((0, 1), abs=1e-9)
    assert figures(study.scored_as_a_table(rows)) == pytest.approx(figures(people))


def test_a_perfect_panel_gets_the_best_score_and_is_ahead_of_a_model_that_is_always_wrong(project, study):
    task = study.scored(study.rows({name: dict(study.items) for name in PANEL}))
    assert [task["score"], task["ci"][1], task["mean_individual"]] == pytest.approx([100] * 3) and task["ci"][0] < 90
    assert task["alpha"] == pytest.approx(1) or task["undefined"]["alpha"]
    other = dict(zip(study.examples, study.examples[1:] + study.examples[:1], strict=True))
    predictions = write_lines("m.jsonl", [{"item": item, "prediction": other[gold]} for item, gold in study.items])
    [model] = project.json("compare", predictions, "--task", "table", "--name", "m")["tasks"]
    assert model["verdict"] == "panel ahead" and model["ci"][0] > 0
    for form in ("leaderboard", "model-index", "report", "dataset"):
        assert "table" in project.run("export", "--format", form)


def test_row_order_changes_nothing(study):
    rows = study.rows({name: study.mixed(name) for name in PANEL})
    shuffled = random.Random(0).sample(rows, len(rows))
    study.make("other.db")
    assert study.scored(rows) == study.scored(shuffled, "other.db")
    assert study.scored_as_a_table(rows) == study.scored_as_a_table(shuffled)


def test_an_answer_survives_the_store_a_packet_and_export_then_import(project, study):
    def stored(path):
        with project.work("mei", path) as work:
            return {card.item.id: card.response.value for card in work.cards("validation", 0, ITEMS)}

    project.run("pack", "--as", "mei", "--out", "mei.db")
    typed = study.mixed(2)
    with project.work("mei", "mei.db") as work:
        meant = {item: work.kind.answer.parse(each, ()) if each else None for item, each in typed.items()}
        for card in work.cards("validation", 0, ITEMS):
            answer = meant[card.item.id]
            work.answer(
                "validation", card.position, Response(None if answer is None else work.kind.answer.to_entry(answer))
            )
    project.run("merge", "mei.db")
    project.run("export", "--format", "answers", "--out", "exported.csv")
    study.make("other.db")
    project.run("import", "exported.csv", "--study", "other.db")
    assert stored("mei.db") == stored("study.db") == stored("other.db") == meant
    assert "Added 0 answers" in project.run("import", "exported.csv")


async def test_it_can_be_answered_in_the_terminal_and_reviewed(project, study):
    study.make("trained.db", training=1)
    project.run("advance", "--study", "trained.db")
    golds = dict(study.items)
    async with seated("mei", "table", study="trained.db") as seat:
        await seat.press("enter")
        await give(seat, golds[seat.item.id])
        assert "✓ Right" in seat.text
        await seat.press("enter")
        item = seat.item.id
        await seat.press("ctrl+f", "enter")
        await give(seat, golds[item])
        await seat.press("ctrl+b")
        shown = seat.work.kind.answer.label(seat.work.kind.answer.parse(golds[item], ()), ()).shown("zh-Hans")
        assert f"Yours: {shown}" in seat.text and "not sent" not in seat.text
    [case] = json.loads(project.run("review", "--json", "--study", "trained.db"))
    assert (case["item"], case["votes"]) == (item, {golds[item]: 1})


def test_results_name_the_kinds_own_reducer_and_distance(project, study):
    task = study.scored(study.rows({name: study.mixed(name) for name in PANEL}))
    told = " ".join(project.run("aggregate", "--detail").split()) + project.run("export", "--format", "leaderboard")
    assert ("the vote" in told) == (task["headline"] == "vote")
    nominal = task["distance"] == "nominal"
    assert ("votes that match" in told) == nominal and (nominal or task["fleiss_kappa"] is None)
    if task["alpha"] is not None:
        assert f"alpha ({task['distance']})" in project.run("export", "--format", "report")


def test_the_majority_baseline_is_what_a_model_would_get_for_it(project, study):
    baseline = study.scored(study.rows({name: dict(study.items) for name in PANEL}))["detail"]["majority_class"]
    commonest = statistics.mode(gold for _, gold in study.items)
    predictions = write_lines("m.jsonl", [{"item": item, "prediction": commonest} for item, _ in study.items])
    [model] = project.json("compare", predictions, "--task", "table", "--name", "m")["tasks"]
    assert baseline == (pytest.approx(model["model"]) if study.options[1] == "choice" else None)

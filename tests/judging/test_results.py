"""From a panel's judgements to the systems' figures, by every route."""

import html
import json
from pathlib import Path

import openpyxl
import pytest

from annotator.labelling.flow import Flow
from annotator.labelling.seen import Seen
from annotator.labelling.views import DiscussionView
from annotator.labelling.worklist import Worklist
from annotator.store.study_file import Store
from tests.exports.test_methods import sentences
from tests.support.judging import SYSTEMS, by_quality, by_system, judge, make, outputs, seen
from tests.support.project import PANEL, write_csv

BEST, MIDDLE, WORST = SYSTEMS


def scored(project, *options):
    return project.json("aggregate", *options)["tasks"][0]


def noisy(seed):
    """Right, but for every third or fourth answer."""
    turns = iter(range(seed, 10**6))

    def answer(texts, rated):
        right = by_quality(texts, rated)
        return right if next(turns) % (3 + seed % 2) else "4" if right.isdecimal() else "left"

    return answer


def test_answers_keep_their_meaning_through_a_packet_a_workbook_and_its_csv(project):
    make(project, "--per-item", 4, panel=[*PANEL, "wei"])
    judge(project, "mei")
    project.run("pack", "--as", "jun", "--out", "jun.db")
    judge(project, "jun", study="jun.db")
    project.run("merge", "jun.db")
    for name in ("lan", "wei"):
        project.run("pack", "--as", name, "--out", f"{name}.xlsx")
        book = openpyxl.load_workbook(f"{name}.xlsx")
        rows = list(book["table"].iter_rows(min_row=2))
        for row in rows:
            row[6].value = {"left": "输出 1 更好", "right": 2}[by_quality([row[4].value, row[5].value])]
        book.save(f"{name}.xlsx")
    project.run("merge", "lan.xlsx")
    project.run(
        "import", write_csv("wei.csv", [{"item": r[1].value, "annotator": "wei", "answer": r[6].value} for r in rows])
    )
    task = scored(project)
    assert (task["answers"], task["alpha"], by_system(task)) == (144, 1, {BEST: 100, MIDDLE: 50, WORST: 0})
    with project.work("lan") as work:
        assert all(card.response.value == by_quality(texts) for card, texts in seen(work))


def test_a_panel_that_always_picks_the_left_tells_no_systems_apart(project):
    make(project)
    for name in PANEL:
        judge(project, name, lambda texts, rated: "left")
    task = scored(project)
    assert list(by_system(task).values()) == pytest.approx([50] * 3) and set(
        map(tuple, by_system(task, "rank").values())
    ) == {(1, 3)}
    assert task["judging"]["first_chosen"]["share"] == 100


@pytest.mark.parametrize("kind", ["preference", "rating"])
def test_a_taste_for_length_shows(project, kind):
    make(project, kind=kind, rows=[row | {BEST: row[BEST] + "，还有很多话"} for row in outputs(12, SYSTEMS[:2])])
    for name in PANEL:
        judge(project, name)
    own = scored(project)["judging"]
    assert (own["longer_chosen"]["share"], own["first_chosen"]["share"]) == (100, 50)


def test_an_unbeaten_system_gets_a_message_and_no_strength(project):
    make(project)
    for name in PANEL:
        judge(project, name)
    assert by_system(scored(project), "strength") == dict.fromkeys(SYSTEMS)
    assert f"Unbeaten, so no strength can be given: {BEST}" in project.run("aggregate")


@pytest.mark.parametrize(("kind", "options"), [("preference", ()), ("rating", ("--side-by-side",))])
def test_the_release_and_the_table_of_judgements_give_the_same_figures(project, kind, options):
    rows = [row | {"topic": "ab"[n % 3 > 0]} for n, row in enumerate(outputs(15))]
    rows[0][WORST] = rows[0][BEST]
    make(
        project,
        *options,
        "--criteria",
        "准确,流畅",
        "--stratify",
        "topic",
        rows=rows,
        kind=kind,
        panel=["zqa", "zqb", "zqc"],
    )
    for seed, name in enumerate(["zqa", "zqb", "zqc"]):
        judge(project, name, noisy(seed))
    project.run("export", "--format", "release", "--out", "release")
    task, again = scored(project), scored(project, "--study", "release/study.db")
    assert (again["systems"], again["judging"]) == (task["systems"], task["judging"])
    from_table = scored(project, "--answers", "release/judgements.csv", "--kind", kind)
    for key in ("score", "strength"):
        assert by_system(from_table, key) == pytest.approx(by_system(task, key))
    assert [each["criterion"] for each in task["judging"]["criteria"]] == ["准确", "流畅"]
    assert not [path for path in Path("release").iterdir() if b"zqa" in path.read_bytes()]


def test_the_leaderboard_in_every_form_and_the_plots(project):
    make(project, rows=outputs(12, ["a|b_c", "=d"]))
    for seed, name in enumerate(PANEL):
        judge(project, name, noisy(seed))
    for ending in ("md", "tex", "csv", "json"):
        project.run("export", "--format", "leaderboard", "--out", f"board.{ending}")
    score = by_system(scored(project))["a|b_c"]
    written = {path.suffix: path.read_text(encoding="utf-8-sig") for path in Path().glob("board.*")}
    assert f"| a\\|b\\_c | {score:.1f} |" in written[".md"] and rf"a\textbar{{}}b\_c & {score:.1f}" in written[".tex"]
    assert ",'=d," in written[".csv"] and json.loads(written[".json"])["rows"][0]["score"] == score
    project.run("export", "--format", "plots", "--out", "plots")
    assert Path("plots/systems.svg").exists()


def test_calibration_has_no_feedback_and_its_discussion_starts_with_the_disputed(project):
    make(project, training=3, rows=outputs(9))
    judge(project, "jun", phase="training")
    with Store.open(Path("study.db")) as store:
        flow = Flow(Worklist(store, "mei"), "table", Seen(0, 0))
        flow.start()
        for number in range(3):
            item = flow.view.card.item
            assert flow.view.calibrating and not flow.view.feedback
            flow.seen.report(shown_for=1, since_same=None)
            flow.answer(
                item.id, "tie" if number == 2 else by_quality([item.fields["output_1"], item.fields["output_2"]])
            )
        assert isinstance(flow.view, DiscussionView)
        assert [(each.gold, each.mean_score) for each in flow.view.topics] == [([], 0), ([], 1), ([], 1)]
        assert flow.view.topics[0].item.id == item.id
    assert not {each["fields"]["prompt"] for each in project.items(phase="training")} & {
        each["fields"]["prompt"] for each in project.items()
    }


@pytest.mark.parametrize("kind", ["preference", "rating"])
def test_everyone_gets_the_checks_which_are_reported_and_not_scored(project, kind):
    known = [
        {"prompt": f"已知{n}", "better": "质量5", "worse": "质量1", "output": "质量5", "rating": 5} for n in range(6)
    ]
    files = "--checks", write_csv("checks.csv", known[:4]), "--examples", write_csv("examples.csv", known[4:])
    make(project, *files, "--per-item", 2, kind=kind, training=2, rows=outputs(6))
    for name in PANEL:
        judge(project, name, phase="training")
        with project.work(name) as work:
            assert work.running_score().points == 2
    project.run("advance")
    for name in PANEL:
        judge(project, name, (lambda *_: "1" if kind == "rating" else "tie") if name == "lan" else by_quality)
    task = scored(project)
    assert [tuple(each.values()) for each in task["judging"]["checks"]] == [("mei", 4, 4), ("jun", 4, 4), ("lan", 0, 4)]
    assert (task["items"], task["answers"], task["judging"]["prompts"]) == (18, 36, 6)
    assert ">lan<" not in project.run("export", "--format", "report")
    project.run("panel", "exclude", "lan", "--reason", "failed the checks")
    [best, *_] = scored(project)["systems"]
    assert best["score"] == pytest.approx(100 if kind == "preference" else 3) != best["with_excluded"]


def test_the_methods_paragraph_and_the_finding(project):
    rows = outputs(14, SYSTEMS[:2])
    rows[0][MIDDLE] = rows[0][BEST]
    write_csv("checks.csv", [{"prompt": "检查", "better": "质量5", "worse": "质量1"}])
    make(project, "--checks", "checks.csv", rows=rows)
    for name in PANEL:
        judge(project, name)
    said = " ".join(sentences("en"))
    for sentence in (
        "The panel judged the outputs of 2 systems on 14 prompts, drawn at random from 14 (seed 0).",
        "Each two systems were compared on every prompt (14 pairs).",
        "Pairs of identical outputs (1) were not shown, and count as ties.",
        "no system was named",
        "Of 3 answers to attention checks, 3 passed.",
    ):
        assert sentence in said
    assert "no score" not in said and "majority vote" not in said and "Bradley-Terry" in "".join(sentences("zh-Hant"))
    report = html.unescape(project.run("export", "--format", "report"))
    assert f"{BEST} has the highest win rate, 96.4%" in report and f"is ahead of {MIDDLE}." in report


def test_an_import_that_names_a_system_is_refused_as_it_could_mean_a_side(project):
    make(project, rows=outputs(3, ["A", "B"]))
    rows = [{"item": each["item"], "annotator": "mei", "answer": "A"} for each in project.items()]
    assert "is a system's name" in project.refusal("import", write_csv("a.csv", rows))


def votes(*rows):
    return write_csv("votes.csv", [dict(zip(("left", "right", "winner"), row.split(), strict=True)) for row in rows])


def test_a_plain_table_needs_only_the_sides_and_the_winner(project):
    table = "--answers", votes("gpt qwen left", "Qwen GPT qwen", "qwen gpt tie", "gpt qwen 左", "x y left")
    assert "--kind preference" in project.refusal("aggregate", *table)
    task = scored(project, *table, "--kind", "preference")
    assert by_system(task, "strength") == pytest.approx({"gpt": 0.625, "qwen": 0.375, "x": None, "y": None})
    assert by_system(task, "lack")["x"] == "unconnected" and by_system(task)["x"] is None


@pytest.mark.parametrize(
    ("rows", "message"),
    [(["B A A", "A B A"], "a side or a system"), (["p p left"], "with itself"), (["p q 0"], "not a preference")],
)
def test_an_unclear_table_is_refused(project, rows, message):
    assert message in project.refusal("aggregate", "--answers", votes(*rows), "--kind", "preference")


def test_a_lenient_rater_does_not_lift_the_system_that_they_saw_most(project):
    rows = [
        {"prompt": n, "system": system, "rater": rater, "score": 2 + n % 2 + 2 * (rater == "kind")}
        for n in range(20)
        for system in "ab"
        for rater in (["kind"] if (n < 16) == (system == "a") else ["harsh"]) + (["kind"] if n == 0 else [])
    ]
    task = scored(project, "--answers", write_csv("r.csv", rows), "--kind", "rating")
    assert by_system(task)["a"] == pytest.approx(by_system(task)["b"])
    assert by_system(task, "mean")["a"] > by_system(task, "mean")["b"] + 1


def test_a_second_answer_by_one_person_counts_once_and_is_refused_if_it_differs(project):
    rows = [{"prompt": n, "worker": "w", "left": "p", "right": "q", "winner": "left"} for n in range(4)]
    table = "--answers", write_csv("v.csv", rows * 2), "--kind", "preference"
    assert by_system(scored(project, *table), "answers") == {"p": 4, "q": 4}
    write_csv("v.csv", [*rows, *(row | {"winner": "right"} for row in rows)])
    assert "--last" in project.refusal("aggregate", *table)
    assert by_system(scored(project, *table, "--last")) == {"q": 100, "p": 0}


def test_the_tables_that_arenas_publish(project):
    rows = [
        {"question_id": n, "turn": turn, "judge": name, "model_a": "p", "model_b": "q"}
        | {"winner_model_a": int(turn == 1), "winner_model_b": int(turn == 2), "winner_tie": 0}
        for n in range(5)
        for turn in (1, 2)
        for name in "xy"
    ]
    task = scored(project, "--answers", write_csv("v.csv", rows), "--kind", "preference")
    assert (task["items"], task["alpha"], task["judging"]["prompts"], task["judging"]["one_sided"]) == (10, 1, 5, True)
    ratings = write_csv("r.csv", [{"model": "p", "score": score} for score in (9, -1, 8)])
    assert "mark for no rating" in project.refusal("aggregate", "--answers", ratings, "--kind", "rating")

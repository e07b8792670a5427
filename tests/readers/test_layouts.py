"""Several files, other layouts, and the options that settle how one is read."""

import zipfile
from pathlib import Path

import openpyxl
import pytest

from tests.support.project import PANEL, reviews, write_csv, write_lines

GOLDS = [{"item": n, "gold": label} for n, label in enumerate(["好评", "差评", "好评"])]
OWN = ("--text", "评论", "--gold", "标签", "--annotators", "a", "--training", 0, "--validation", "all")


def answers(label=lambda gold: gold):
    return [
        {"item": each["item"], "annotator": name, "answer": label(each["gold"])} for each in GOLDS for name in PANEL
    ]


def scored(project, *options):
    [task] = project.json("aggregate", *options)["tasks"]
    return task["score"], task["annotators"], task["items"]


def test_a_file_for_each_person_in_a_folder_a_zip_or_a_pattern(project):
    with zipfile.ZipFile("doccano.zip", "w") as archive:
        for name in PANEL:
            archive.write(write_lines(f"in/{name}.jsonl", [{"id": g["item"], "label": [g["gold"]]} for g in GOLDS]))
    write_csv("in/gold.csv", GOLDS)
    Path("in/~$open.xlsx").write_bytes(b"lock")
    for paths in (["in"], ["in/*.jsonl"], ["doccano.zip"], [f"in/{name}.jsonl" for name in PANEL]):
        assert scored(project, "--answers", *paths, "--gold", "in/gold.csv") == (100, 3, 3)


def test_a_study_from_a_folder_without_headers_has_each_file_as_a_tag(project):
    Path("subjects").mkdir()
    for name, rows in (("甲", reviews(6)[:3]), ("乙", reviews(6)[3:])):
        Path(f"subjects/{name}.tsv").write_text("".join(f"{r['评论']}\t{r['标签']}\n" for r in rows), encoding="utf-8")
    project.run("init", "--data", "subjects", "--header", "评论,标签", *OWN, "--write-protocol", "p.toml")
    project.run("init", "--protocol", "p.toml", "--annotators", "a", "--study", "again.db")
    assert len(project.items()) == 6 and project.items() == project.items("--study", "again.db")
    project.give_golds(panel="a")
    tags = project.json("aggregate", "--detail")["tasks"][0]["detail"]["tags"]
    assert {(each["tag"], each["value"], each["items"]) for each in tags} == {("file", "甲", 3), ("file", "乙", 3)}


def test_each_file_can_have_its_own_encoding(project):
    write_csv("a.csv", answers({"好评": "对", "差评": "错"}.get), "gbk")
    write_csv("g.csv", [each | {"gold": {"好评": "對", "差评": "錯"}[each["gold"]]} for each in GOLDS], "cp950")
    files = ("--answers", "a.csv", "--gold", "g.csv")
    assert scored(project, *files, "--encoding", "gbk", "--encoding", "g.csv=cp950") == (100, 3, 3)


def test_a_small_file_is_read_in_its_own_encoding_and_a_mixed_one_is_refused(project):
    files = ("--answers", write_csv("a.csv", answers()), "--gold", write_csv("g.csv", GOLDS, "gbk"))
    assert scored(project, *files) == (100, 3, 3)
    Path("a.csv").write_bytes(Path("a.csv").read_bytes() + "0,wu,好评".encode("gbk"))
    assert "UTF-8" in project.refusal("aggregate", *files)


def test_people_whose_files_have_one_name_are_told_apart_by_folder(project):
    for name in PANEL:
        write_lines(f"in/{name}/labels.jsonl", [{"id": each["item"], "label": each["gold"]} for each in GOLDS])
    assert scored(project, "--answers", "in", "--gold", write_csv("g.csv", GOLDS)) == (100, 3, 3)


def test_names_that_nearly_match_are_pointed_out(project):
    rows = [*answers(), {"item": 0, "annotator": "m-ei", "answer": "好评"}]
    assert (
        "Counted as different people: 'mei' and 'm-ei'."
        in project.json("aggregate", "--answers", write_csv("a.csv", rows))["notes"]
    )


def test_two_sheets_that_fit_are_asked_about(project):
    book = openpyxl.Workbook()
    for name, label in (("初稿", lambda _: "好评"), ("定稿", str)):
        sheet = book.create_sheet(name)
        for row in [["item", "annotator", "answer"], *(list(each.values()) for each in answers(label))]:
            sheet.append(row)
    book.save("a.xlsx")
    files = ("--answers", "a.xlsx", "--gold", write_csv("g.csv", GOLDS))
    assert "--sheet" in project.refusal("aggregate", *files)
    assert scored(project, *files, "--sheet", "定稿") == (100, 3, 3)


@pytest.mark.parametrize("spelling", ["好\u200b评", "好評", " 好评\ufeff"])
def test_a_label_that_differs_only_in_script_or_invisibly_is_the_same_label(project, spelling):
    project.init(training=0, validation=9)
    project.give(lambda item, *_: spelling if item["gold"] == "好评" else item["gold"])
    assert project.json("aggregate")["score"] == 100


def test_na_is_a_label_only_where_it_is_listed(project):
    write_csv("a.csv", answers(lambda gold: gold.replace("差评", "NA")))
    write_csv("g.csv", [each | {"gold": each["gold"].replace("差评", "NA")} for each in GOLDS])
    files = ("--answers", "a.csv", "--gold", "g.csv")
    assert "--labels" in project.refusal("aggregate", *files)
    assert scored(project, *files, "--labels", "好评,NA") == (100, 3, 3)
    assert scored(project, *files, "--labels", "好评,差评") == (100, 3, 2)
    write_csv("d.csv", reviews(30, ["NA", "父子", "夫妻"]))
    assert "--labels" in project.refusal("init", "--data", "d.csv", *OWN)
    project.run("init", "--data", "d.csv", *OWN, "--labels", "NA,父子,夫妻")
    assert len(project.items()) == 30


def test_lists_and_scales_are_named_and_an_apostrophe_stays(project):
    rows = [{"评论": f"'@小王' 你好{n}", "标签": label} for n, label in enumerate([*"12345", '["1", "2"]'])]
    assert "its kind must be named" in project.refusal("init", "--data", write_csv("d.csv", rows), *OWN)
    told = " ".join(project.run("init", "--data", "d.csv", *OWN, "--kind", "choice").split())
    assert "0 of 5" in told and "Any one of its answers counts" in told and "scored as unordered" in told
    assert {each["fields"]["评论"] for each in project.items()} == {row["评论"] for row in rows}
    rows[-1]["标签"] = "1、2"
    assert "several labels" in project.refusal("init", "--data", write_csv("d.csv", rows), *OWN, "--study", "b.db")


@pytest.mark.parametrize(
    ("given", "way"), [("ABC", ""), (["苹果", "白菜", "梨"], ""), ("012", ""), ("123", "position"), ("123", None)]
)
def test_options_are_read_one_way_for_the_whole_file(project, given, way):
    rows = [{"q": f"题{n}", "o": ["苹果", "白菜", "梨", "米"], "key": n} for n in range(3)]
    project.init_task('fields = "q"\n[data]\noptions = "o"\ngold = "key"', rows, panel="a")
    write_csv(
        "a.csv", [{"item": e["item"], "annotator": "a", "answer": given[int(e["gold"])]} for e in project.items()]
    )
    if way is None:
        assert "--options-as" in project.refusal("import", "a.csv")
    else:
        project.run("import", "a.csv", *(["--options-as", way] if way else []))
        assert project.json("aggregate")["score"] == 100


def test_an_option_given_twice_and_a_tag_that_is_no_column_are_refused(project):
    project.init_task(
        'fields = "评论"\nlabels = ["好评", "差评", "中评"]\n[data]\ngold = "标签"\nid = "id"', reviews(3)
    )
    assert "given 2 times" in project.refusal("compare", "p.csv", "--name", "a", "--name", "b")
    with Path("own.toml").open("a", encoding="utf-8") as toml:
        toml.write('tags = "topic"')
    assert "'topic', which is no column" in project.refusal("check", "own.toml", "--training", 0, "--validation", 1)

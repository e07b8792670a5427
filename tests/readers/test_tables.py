import codecs
import json
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from tests.support.project import read_lines, write_csv, write_lines

ROWS = [
    {"評論": text, "標籤": label}
    for text, label in [
        ("這家餐廳很好吃，服務也不錯", "Good"),
        ('等了很久, 而且"招牌菜"是冷的', "Bad"),
        ("環境乾淨；\n價錢合理", "Good"),
        ("不會再來了", "Bad"),
        ("還可以，會再來", "Good"),
    ]
]
OPTIONS = ("--text", "評論", "--gold", "標籤", "--annotators", "a", "--training", 0, "--validation", "all")


def csv_text(**dialect):
    return write_csv("scratch", ROWS, **dialect).read_bytes().decode()


def workbook(path):
    book = openpyxl.Workbook()
    book.active.append(["說明"])
    sheet = book.create_sheet("資料")
    for row in [["食評一覽"], [], [None, *ROWS[0]], *([None, *row.values()] for row in ROWS)]:
        sheet.append(row)
    book.save(path)


def parquet(path):
    names = ["Bad", "Good"]
    table = pyarrow.Table.from_pylist([row | {"標籤": names.index(row["標籤"])} for row in ROWS])
    features = {"info": {"features": {"標籤": {"names": names, "_type": "ClassLabel"}}}}
    pyarrow.parquet.write_table(table.replace_schema_metadata({"huggingface": json.dumps(features)}), path)


SAVED = {
    "bom.csv": lambda: csv_text().encode("utf-8-sig"),
    "utf-16.txt": lambda: csv_text(delimiter="\t").encode("utf-16"),
    "gbk.csv": lambda: csv_text().encode("gbk"),
    "big5.csv": lambda: csv_text().encode("big5"),
    "semicolons.csv": lambda: ("sep=;\r\n" + csv_text(delimiter=";")).encode(),
    "title.csv": lambda: ("食評一覽,\r\n,\r\n" + csv_text().replace("\r\n", "\r\n,\r\n\r\n")).encode(),
    "spaces.csv": lambda: csv_text().replace("評論,標籤", " 評論 , 標籤 ").replace(",Good", ", good ", 1).encode(),
    "list.json": lambda: json.dumps(ROWS, indent=1).encode(),
    "wrapped.json": lambda: json.dumps({"version": 1, "data": ROWS}).encode(),
    "lines.json": lambda: "\r\n\r\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS).encode("gbk"),
    "book.xlsx": workbook,
    "hub.parquet": parquet,
}


def study_of(project, path, *options):
    project.run("init", "--data", path, *OPTIONS, *options, "--study", f"{path}.db")
    return [(item["item"][-12:], item["fields"], item["gold"]) for item in project.items("--study", f"{path}.db")]


@pytest.mark.parametrize("name", SAVED)
def test_a_table_as_people_save_it_gives_the_same_study(project, name):
    if name.endswith(("xlsx", "parquet")):
        SAVED[name](name)
    else:
        Path(name).write_bytes(SAVED[name]())
    clean = study_of(project, write_csv("clean.csv", ROWS))
    assert len(clean) == 5 and study_of(project, name) == clean


def test_a_whole_number_is_one_label_however_it_is_written(project):
    write_csv("n.csv", [{"評論": f"句{n}", "標籤": label} for n, label in enumerate(["1", "1.0", " 0", "0.0"])])
    assert sorted(gold for _, _, gold in study_of(project, "n.csv")) == ["0", "0", "1", "1"]


def test_a_stated_encoding_overrides_and_is_checked(project):
    write_csv("w.csv", [{"評論": "好～", "標籤": "a"}, {"評論": "差", "標籤": "b"}], "cp950")
    assert {"評論": "好～"} in [fields for _, fields, _ in study_of(project, "w.csv", "--encoding", "cp950")]
    assert "line 1: this is not utf-8" in project.refusal("init", "--data", "w.csv", *OPTIONS, "--encoding", "utf-8")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.jsonl",
            '{"評論": "好", "標籤": "a"}\n{"評論": "壞", "標籤": \n',
            "a.jsonl, line 2: this is not valid JSON",
        ),
        (
            "a.jsonl",
            '{"評論": "好", "標籤": "a"}\n{"評論": "\\ud83d", "標籤": "b"}\n',
            "line 2: \\ud83d is half of a character",
        ),
        ("a.json", '[\n{"評論": "好", "標籤": "a"},\n{"評論": "\\udc00"}]', "line 3: \\udc00"),
        ("a.jsonl", '{"評論": "好", "標籤": "a"}\n{"標籤": "b"}\n', "line 2: the field '評論' is missing"),
        ("a.csv", '評論,標籤\n好,a\n"壞,b\n還行,a\n', "line 3: this row cannot be read"),
        ("a.csv", "評論,標籤\n好,a\n壞,很壞,b\n", "line 3: 3 cells under a header of 2"),
        ("a.csv", "評論,標籤,標籤\n好,a,b\n", "2 columns named '標籤'"),
        ("a.csv", "評論文,標籤\n好,a\n", "Did you mean '評論文'?"),
        ("a.csv", "", "has no rows"),
        ("a.xlsx", "PK\x03\x04 broken", "is not a spreadsheet"),
        ("a.parquet", "PAR1 broken", "is not a whole Parquet file"),
    ],
)
def test_a_broken_table_is_refused_with_its_place(project, name, content, message):
    Path(name).write_text(content, encoding="utf-8")
    assert message in project.refusal("init", "--data", name, *OPTIONS)


def test_a_formula_stays_text_in_excel_and_survives_our_own_import(project):
    labels = ("=1+1", "@打车", "-1")
    rows = [{"id": n, "评论": f"句{n}", "标签": labels[n % 3]} for n in range(9)]
    for study in ("study.db", "again.db"):
        project.init("--study", study, rows=rows, training=0, validation=9)
    project.give_golds()
    project.run("export", "--format", "answers", "--out", "answers.csv")
    written = Path("answers.csv").read_bytes()
    assert written.startswith(codecs.BOM_UTF8) and all(
        f",{cell},".encode() in written for cell in ("'=1+1", "'@打车", "-1")
    )
    project.run("import", "answers.csv", "--study", "again.db")
    assert project.json("aggregate", "--study", "again.db")["score"] == 100


def test_line_separators_inside_text_end_no_row(project):
    write_lines("u.jsonl", [{"評論": "上\u2028下\x85", "標籤": "a"}, {"評論": "二", "標籤": "b"}])
    assert {"評論": "上\u2028下"} in [fields for _, fields, _ in study_of(project, "u.jsonl")]


def test_both_cmrc_layouts_and_clues_zip_give_the_same_items(project, shared):
    import zipfile

    folder = shared / "data/clue/cmrc2018"
    with zipfile.ZipFile("cmrc2018_public.zip", "w") as archive:
        archive.write(folder / "original-layout/cmrc2018_trial.json", "trial.json")
    options = (
        "--protocol",
        "clue",
        "--task",
        "cmrc2018",
        "--split",
        "trial",
        "--annotators",
        "a",
        "--training",
        0,
        "--validation",
        9,
    )
    project.run("init", *options, "--data", ".")
    project.run("init", *options, "--data", folder, "--study", "folder.db")
    assert project.items() == project.items("--study", "folder.db")


def test_digit_answers_in_the_knowledge_set_count_from_one(project, shared):
    options = (
        "--task",
        "knowledge",
        "--split",
        "arc",
        "--training",
        0,
        "--validation",
        "all",
        "--data",
        shared / "data/cantonese",
    )
    project.run("init", "--protocol", "cantonese", "--annotators", "a", *options)
    source = json.loads((shared / "data/cantonese/yue-benchmark/Yue-ARC-C.json").read_text(encoding="utf-8"))
    digits = {row["id"]: str(int(row["answer"]) - 1) for row in source if row["answer"].isdecimal()}
    project.run("export", "--format", "items", "--out", "items.jsonl")
    assert (
        len(digits) == 12
        and digits.items() <= {row["source_id"]: row["gold"] for row in read_lines("items.jsonl")}.items()
    )


def test_stray_quotes_in_a_tsv_file_join_no_rows(project):
    Path("q.tsv").write_text('評論\t標籤\n"好食到癲\tpos\n服務好差\tneg\n個pizza有12"\tpos\n', encoding="utf-8")
    assert sorted(fields["評論"] for _, fields, _ in study_of(project, "q.tsv")) == [
        '"好食到癲',
        '個pizza有12"',
        "服務好差",
    ]

import html
import shutil
import subprocess
import zipfile
from pathlib import Path

import openpyxl
import pytest

from annotator.core.records import Response
from annotator.readers.sources import Source
from annotator.readers.workbooks import sheets
from annotator.study.workbooks import sorting
from tests.support.project import LABELS, PANEL, answer_all, reviews, right


def column(sheet, ending):
    return next(cell.column for cell in sheet[1] if str(cell.value).endswith(ending))


def filled(answer, task="reviews", source="mei.xlsx", out="back.xlsx", change=lambda sheet: None):
    """`answer(item id, row)` may give None to leave the cell as it is."""
    book = openpyxl.load_workbook(source)
    sheet = book[task]
    for row in range(2, sheet.max_row + 1):
        if (given := answer(sheet.cell(row, column(sheet, "item")).value, row)) is not None:
            sheet.cell(row, column(sheet, "answer"), given)
    change(sheet)
    book.save(out)
    return out


def reverse(sheet, columns=None):
    for index in columns or range(1, sheet.max_column + 1):
        [cells] = sheet.iter_cols(index, index, 2)
        for cell, value in zip(cells, [each.value for each in cells][::-1], strict=True):
            cell.value = value


def given(project):
    return {row["item"]: row["answer"] for row in project.answers()}


@pytest.fixture
def golds(project):
    project.init()
    project.run("pack", "--as", "mei", "--out", "mei.xlsx")
    return {item["item"]: right(item) for item in project.items()}


def test_it_has_the_guidelines_the_examples_and_their_own_order_and_no_validation_gold(project):
    rows = [{"text": f"=第{n}句", "gold": f"GOLD{n}."} for n in range(9)]
    project.init_task(
        'kind = "text"\nguidelines = "看清再答"\nfields = ["text"]\n[data]\ngold = "gold"', rows, training=2
    )
    project.give(lambda item, n, name: "COLLEAGUE", panel=["jun"])
    project.run("pack", "--as", "mei", "--out", "mei.xlsx")
    with zipfile.ZipFile("mei.xlsx") as archive:
        content = html.unescape(b"".join(map(archive.read, archive.namelist())).decode())
    assert "看清再答" in content and "COLLEAGUE" not in content and "<f>第" not in content
    assert [right(item) in content for item in project.items(phase=None)] == [True] * 2 + [False] * 7
    project.run("advance")
    with project.work("mei") as work:
        for position in range(2):
            work.answer("training", position, Response("x", 1))
        order = [card.item.id for card in work.cards("validation", 0, 7)]
    assert [cell.value for cell in openpyxl.load_workbook("mei.xlsx")["own"]["B"][1:]] == order
    assert "never overwritten" in project.refusal("pack", "--as", "mei", "--out", "mei.xlsx")


def test_it_merges_when_sorted_filtered_renamed_and_partly_filled(project, golds):
    def muddle(sheet):
        assert sheet.data_validations.dataValidation[0].formula1 == f'"{",".join(sorted(LABELS))},（弃答）"'
        sheet.cell(2, column(sheet, "comment"), "看不懂")
        reverse(sheet)
        sheet.row_dimensions[10].hidden, sheet.title = True, "我的"
        sheet.insert_cols(1)
        sheet.insert_rows(1)

    said = project.run(
        "merge", filled(lambda item, row: f" {golds[item]}" if row < 8 else "弃答" if row == 8 else None, change=muddle)
    )
    assert "Merged 7 answers of mei" in said and "3 rows empty" in said
    assert sorted(answer == golds[item] for item, answer in given(project).items()) == [False] + [True] * 6
    assert list(given(project).values()).count("") == 1 and project.json("status")["flags"][0]["comment"] == "看不懂"
    assert "merged before" in project.run("merge", "back.xlsx")
    assert project.json("status")["tasks"][0]["waiting_for"] == ["jun", "lan"]
    assert "mei,7,0.0,0.0,0.0,0.0,0.0,False,7" in project.run("export", "--format", "timesheet")


def test_each_bad_cell_is_named_and_nothing_is_merged(project, golds):
    said = project.refusal("merge", filled(lambda item, row: {3: "好", 7: 5}.get(row, golds[item])))
    assert "2 faults. reviews!E3: '好' is not a label" in said and "reviews!E7: '5'" in said
    for change, fault in (
        (lambda sheet: reverse(sheet, [1, 4, 5]), "sorting only some columns"),
        (lambda sheet: sheet.delete_cols(2), "a hidden column, was changed or deleted"),
        (lambda sheet: sheet.append([cell.value for cell in sheet[2][:4]] + ["弃答"]), "another answer in reviews!E2"),
        (lambda sheet: sheet.parent.remove(sheet.parent["annotate"]), "lost its hidden sheet"),
        (lambda sheet: sheet.parent["annotate"].cell(1, 3, "jun"), "not made for jun"),
    ):
        assert fault in project.refusal("merge", filled(lambda item, row: golds[item], change=change))
    for stray in (4, 6, 7):
        misplaced = filled(lambda item, row: None, change=lambda sheet, stray=stray: sheet.cell(3, stray, "好评"))
        assert "reviews!E3: it is empty, but '好评' is in another column" in project.refusal("merge", misplaced)
    project.init("--study", "other.db")
    assert "another study" in project.refusal("merge", "mei.xlsx", "--study", "other.db")


def test_a_sheet_is_protected_against_sorting_and_shifting_but_can_be_filled_in(project, golds):
    book = openpyxl.load_workbook("mei.xlsx")
    sheet, forbidden = book["reviews"], book["reviews"].protection
    assert forbidden.sheet and forbidden.sort and forbidden.insertRows and forbidden.deleteRows
    assert not (forbidden.password or forbidden.autoFilter or forbidden.formatColumns or forbidden.formatRows)
    assert [cell.protection.locked for cell in sheet[2]] == [True] * 3 + [False] * 3
    assert book.active.title == "说明"


def test_answers_that_were_sorted_without_their_rows_are_refused_and_with_them_are_merged(project):
    project.init(validation=50)
    project.run("pack", "--as", "mei", "--out", "mei.xlsx")
    golds = {item["item"]: right(item) for item in project.items()}

    def sort(sheet, first, last):
        rows = list(sheet.iter_rows(2, sheet.max_row, first, last))
        values = sorted(([cell.value for cell in row] for row in rows), key=lambda row: row[-1])
        for row, own in zip(rows, values, strict=True):
            for cell, value in zip(row, own, strict=True):
                cell.value = value

    alone = filled(lambda item, row: golds[item], change=lambda sheet: sort(sheet, 5, 5))
    assert "the answers to reviews were sorted without their rows" in project.refusal("merge", alone)
    whole = filled(lambda item, row: golds[item], change=lambda sheet: sort(sheet, 1, 5))
    assert "Warning" not in project.run("merge", whole) and given(project) == golds


def test_a_few_answers_in_order_or_a_shifted_column_may_be_honest_and_get_a_warning(project, golds):
    said = project.run("merge", filled(lambda item, row: sorted(LABELS * 4)[row - 1]))
    assert "Merged 10 answers" in said and "look as if they were sorted" in said

    def as_after_deleting_a_cell(sheet):
        formula = sheet.parent["annotate"]["D2"]
        assert formula.value == "=ROW('reviews'!$E$1010)-ROW('reviews'!$B$1010)"
        formula.value = -1

    said = project.run("merge", filled(lambda item, row: "好评", change=as_after_deleting_a_cell))
    assert "deleted in the answer column of reviews, which moved those below up by 1 row" in said
    assert "sorted" not in said


@pytest.mark.parametrize(
    ("answers", "is_sorted"),
    [
        ("A" * 20 + "B" * 20 + "C" * 20 + "ABCCBA", True),
        ("啊吧才的饿发个好就看了吗你哦怕去人是他我想要在", True),
        (range(120, 0, -7), True),
        ("A" * 200, False),
        ("B" + "A" * 99, False),
        ("ABC" * 50, False),
        ("", False),
    ],
)
def test_sorting_shows_in_labels_typed_words_and_numbers(answers, is_sorted):
    chance = sorting.chance_of_order(list(map(str, answers)))
    assert chance < sorting.CERTAIN if is_sorted else chance > sorting.DOUBTFUL


def test_merge_names_replaced_items_and_answers_under_earlier_guidelines(project):
    project.init(training=0, validation=4)
    project.run("pack", "--as", "mei", "--out", "mei.xlsx")
    project.run("pack", "--as", "jun", "--out", "jun.db")
    assert "guidelines" not in project.run("merge", filled(lambda item, row: "好评" if row < 4 else None))
    with project.work("jun", "jun.db") as work:
        answer_all(work, "validation")
    Path("new.txt").write_text("反讽算差评。", encoding="utf-8")
    project.run("amend", "guidelines", "new.txt")
    said = project.run("merge", filled(lambda item, row: {2: "好评", 3: "差评", 4: "好评"}.get(row)))
    assert f"Replaced: {openpyxl.load_workbook('mei.xlsx')['reviews']['B3'].value}\n" in said
    assert "2 answers to reviews came under other guidelines" in said
    assert "4 answers to reviews came under other guidelines" in project.run("merge", "jun.db")
    project.run("pack", "--as", "mei", "--out", "new.xlsx")
    assert "guidelines" not in project.run("merge", filled(lambda item, row: "中评", source="new.xlsx"))
    assert "At least 6 answers to reviews that arrived later" in project.run("export", "--format", "report")


def test_a_later_workbook_has_the_answers_so_far_and_changes_only_what_was_changed(project, golds):
    project.run("merge", filled(lambda item, row: "好评"))
    project.run("pack", "--as", "mei", "--out", "later.xlsx")
    first, second, *_ = (cell.value for cell in openpyxl.load_workbook("later.xlsx")["reviews"]["B"][1:])
    project.give(lambda item, n, name: "中评" if item["item"] == first else None, panel=["mei"])
    assert "Merged 1 answer" in project.run(
        "merge", filled(lambda item, row: "弃答" if row == 3 else None, source="later.xlsx")
    )
    assert (given(project)[first], given(project)[second]) == ("中评", "")
    project.run("merge", "later.xlsx")
    assert (given(project)[first], given(project)[second]) == ("中评", "好评")
    project.run("merge", "back.xlsx")
    assert given(project)[second] == ""


def test_saving_a_merged_workbook_again_undoes_no_later_correction(project, golds):
    project.run("merge", filled(lambda item, row: "好评"))
    project.give(lambda *_: "差评", panel=["mei"])
    project.run("merge", filled(lambda item, row: "中评" if row == 2 else None, source="back.xlsx", out="again.xlsx"))
    assert sorted(given(project).values()) == ["中评"] + ["差评"] * 9


def test_consent_is_asked_for_in_the_workbook(project):
    project.init("--consent")
    project.run("pack", "--as", "mei", "--out", "mei.xlsx", "--lang", "en")
    assert "Read me!B2: mei has not agreed" in project.refusal("merge", filled(lambda item, row: "好评"))
    project.run(
        "merge", filled(lambda item, row: "好评", change=lambda sheet: sheet.parent["Read me"].cell(2, 2, "I agree"))
    )
    assert "1 of 3 agreed" in project.run("export", "--format", "report")
    refusing = filled(lambda item, row: "差评", change=lambda sheet: sheet.parent["Read me"].cell(2, 2, "我不同意"))
    assert "but wrote '我不同意'" in project.refusal("merge", refusing)


def test_every_sort_of_answer_scores_and_the_report_says_what_was_not_enforced(project, benchmarks):
    for protocol, task in (("fewclue", "iflytek"), ("fewclue", "chid"), ("fewclue", "cluewsc"), ("clue", "cmrc2018")):
        options = ("--task", task, "--data", benchmarks / protocol, "--training", 2, "--validation", 9)
        Path("study.db").unlink(missing_ok=True)
        project.run("init", "--protocol", protocol, "--annotators", ",".join(PANEL), *options)
        with project.work("mei") as work:
            names = {label.value: label.shown("zh-Hans") for label in work.spec.labels} or dict(
                zip("0123456", "ABCDEFG", strict=True)
            )
            tab = work.spec.title["zh-Hans"]
        cells = {item["item"]: names.get(right(item), right(item)) for item in project.items()}
        for name in PANEL:
            project.run("pack", "--as", name, "--out", f"{task}-{name}.xlsx")
            filled(lambda item, row, cells=cells: cells[item], tab, f"{task}-{name}.xlsx", f"{name}.xlsx")
        assert openpyxl.load_workbook("mei.xlsx").sheetnames == ["说明", f"练习 {tab}", tab, "annotate"]
        project.run("merge", *(f"{name}.xlsx" for name in PANEL))
        assert project.json("aggregate")["score"] == 100, task
    report = project.run("export", "--format", "report")
    assert "27 were given in a spreadsheet" in report and "were not enforced" in report and "In the app" not in report


CODED = 'labels = [{value = "3", name = "租车", aliases = ["1", "租赁"]}, {value = "0", name = "打车"}, "其他"]'


def packed(project, settings, gold, count):
    rows = [{"text": f"张三在北\u200b京{n}", "a": "條", "b": "發", "c": "髮", "gold": gold} for n in range(count)]
    project.init_task(
        f'fields = ["text"]\n{settings}' + ("" if "[data]" in settings else "\n[data]") + '\ngold = "gold"', rows
    )
    project.run("pack", "--as", "mei", "--out", "mei.xlsx")
    return lambda cells: filled(lambda item, row: dict(enumerate(cells, 2)).get(row), "own")


@pytest.mark.parametrize(
    ("settings", "gold", "refused", "read"),
    [
        (CODED, "3", [3, "３", "1"], {"租車。": "3", "租赁": "3", "其他": "其他", "弃答。": ""}),
        (f'kind = "multi-label"\n{CODED}', ["3"], ["打车、3"], {"打车、租车": '["3","0"]', "都没有": "[]"}),
        (f'kind = "rating"\n{CODED}', "3", ["0"], {"3。": "3", "1": "1", "2 打车": "2"}),
        (
            '[data]\noptions = ["a", "b", "c"]\ngold_form = "text"',
            "條",
            ["发", "1"],
            {"B。": "1", "条": "0", "髮。": "2"},
        ),
        ('kind = "text"\nmetric = "jyutping"', "mou4 dik1", ["。"], {"mou4dik6。": "mou4 dik6"}),
    ],
)
def test_a_cell_is_read_by_what_was_shown_where_it_has_one_reading(project, settings, gold, refused, read):
    fill = packed(project, settings, gold, 4)
    assert f"has {len(refused)} fault" in project.refusal("merge", fill(refused))
    project.run("merge", fill(read))
    assert sorted(given(project).values()) == sorted(read.values())


def test_every_fault_of_an_entities_cell_is_named(project):
    fill = packed(project, f'kind = "entities"\n{CODED}', [], 1)
    said = project.refusal("merge", fill(["张三（3）、李四（租车）、北京（城市）、上海（打车）"]))
    assert all(each in said for each in ("4 faults", "'3' is a code", "'李四' is not in", "'城市' is not a", "'上海'"))
    project.run("merge", fill(["北京（租车）"]))
    assert '"start":3,"end":6' in project.answers()[0]["answer"]


def write_table_with_formats(path):
    """Gives its cells as they are shown. OpenDocument stores the like rows and cells once."""
    book = openpyxl.Workbook()
    for row in (["q", "a", "b"], *[["一", 0.18, 0.18]] * 2, ["二", "=1/0", "合"], ["三", 18], ["四", 0.5, "=NA()"]):
        book.active.append(row)
    for cell in ("B2", "C2", "B3", "C3", "B6"):
        book.active[cell].number_format = "0.0%"
    book.active.merge_cells("C4:C5")
    book.save(path)
    return [
        ["q", "a", "b"],
        *[["一", "18%", "18%"]] * 2,
        ["二", "#DIV/0!", "合"],
        ["三", 18, "合"],
        ["四", "50%", "#N/A"],
    ]


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_workbook_and_a_table_read_the_same_however_libreoffice_has_saved_them(project):
    project.init(rows=reviews(60, ("001", "1/2", "TRUE")))
    project.run("pack", "--as", "mei", "--out", "mei.xlsx")
    golds = {item["item"]: right(item) for item in project.items()}
    shutil.copy("study.db", "before.db")
    shown = write_table_with_formats("table.xlsx")
    for ending in ("xlsx", "ods", "xls"):
        profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", ending, "--outdir", "saved"]
        subprocess.run([*command, filled(lambda item, row: golds[item]), "table.xlsx"], check=True, capture_output=True)
        [sheet] = sheets(Source(Path(f"saved/table.{ending}"))).values()
        assert [row for _, rows in sheet.rows() for row in rows] == shown, ending
        shutil.copy("before.db", "study.db")
        assert "Warning: cells" not in project.run("merge", f"saved/back.{ending}")
        assert given(project) == golds, ending

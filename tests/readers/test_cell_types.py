"""Cells whose stored value is not what their owner sees."""

import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet

from annotator.readers.sources import Source
from annotator.readers.tables import open_table


def column(path):
    return [row[1] for _, row in open_table(Source(Path(path)), ["q", "a"]).cells()]


def test_percents_and_errors_are_read_as_a_workbook_shows_them(project):
    book = openpyxl.Workbook()
    book.create_sheet("empty")
    cells = [
        (0.18, "0%"),
        (0.07, "0.0%"),
        (1, "0.00%"),
        (18, '0"%"'),
        (0.5, "General"),
        ("#DIV/0!", "0%"),
        ("25%", "@"),
    ]
    book.active["B2"], book.active["C2"] = "q", "a"
    for row, (value, form) in enumerate(cells, 4):
        book.active.cell(row, 2, "题")
        book.active.cell(row, 3, value).number_format = form
    book.save("a.xlsx")
    rows = open_table(Source(Path("a.xlsx")), ["q", "a"]).rows()
    assert [row.values["a"] for row in rows] == ["18%", "7%", "100%", 18, 0.5, "#DIV/0!", "25%"]


def test_a_single_precision_number_keeps_its_digits(project):
    table = pyarrow.table({"q": ["一", "二", "三"], "a": pyarrow.array([18.3, 0, None], pyarrow.float32())})
    pyarrow.parquet.write_table(table, "a.parquet")
    assert column("a.parquet") == [18.3, 0, None]


def test_a_damaged_parquet_footer_gets_our_message_alone(project):
    Path("a.parquet").write_bytes(b"PAR1" + b"\xff" * 40 + (20).to_bytes(4, "little") + b"PAR1")
    command = [sys.executable, "-m", "annotator", "aggregate", "--answers", "a.parquet"]
    told = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    assert "is not a whole Parquet file" in told and "panic" not in told


def test_an_opendocument_sheet_is_read(project):
    rows = "".join(
        "<table:table-row>"
        + "".join(
            f'<table:table-cell office:value-type="string"><text:p>{each}</text:p></table:table-cell>' for each in row
        )
        + "</table:table-row>"
        for row in ("qa", "问答")
    )
    with zipfile.ZipFile("a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f'<office:spreadsheet><table:table table:name="s">{rows}</table:table></office:spreadsheet>'
        )
    assert column("a.ods") == ["答"]

import random

import pytest

from annotator.core.errors import UserError
from annotator.readers import arrow_csv
from annotator.readers.answer_tables import Headers, read_answers
from annotator.readers.sources import Source

ODD_ROWS = [
    "",
    ",,,",
    "item,annotator,answer,note",
    "合计,,3,",
    "9,mei",
    "9,mei,好,x,y",
    '9,mei,"好,坏",x',
    "9, mei,好,x",
]
ODD_ROWS += [
    " 9,mei,好,x",
    "\ufeff9,mei,好,x",
    " ,mei,好,x",
    "9,mei ,'=好,x",
    "9,mei,好\u2028坏,x",
    "9,mei,好,x\r8,jun,坏,y",
]


def read(path):
    try:
        table = read_answers([Source(path)], Headers())
    except UserError as error:
        return str(error)
    return table.account(), list(table.lines), {role: list(table.values(role)) for role in table.by_role}


@pytest.mark.parametrize(
    "separator, end, encoding", [(",", "\n", "utf-8"), ("\t", "\r\n", "utf-16"), (";", "\n", "gbk")]
)
def test_a_large_file_reads_as_a_small_one_would(tmp_path, monkeypatch, separator, end, encoding):
    dice, path, taken_whole = random.Random(1), tmp_path / "answers.csv", []
    coded = arrow_csv._coded
    monkeypatch.setattr(arrow_csv, "_coded", lambda column: taken_whole.append(1) or coded(column))
    for odd in [None, *ODD_ROWS]:
        for place in (0, 1, 7, 13):
            rows = [f"{n // 2},{'mei' if n % 2 else 'jun'},{dice.choice(['好评', '差评', ''])},x" for n in range(12)]
            rows.insert(0, "item,annotator,answer,note")
            if odd is not None:
                rows.insert(place, odd)
            text = end.join(rows).replace(",", separator) + end * dice.randrange(3)
            path.write_bytes(text.encode(encoding, "ignore"))
            monkeypatch.setattr(arrow_csv, "WORTH_IT_FROM", 10**9)
            by_rows = read(path)
            monkeypatch.setattr(arrow_csv, "WORTH_IT_FROM", 0)
            assert read(path) == by_rows, text
        assert taken_whole

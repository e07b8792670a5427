"""Whole columns of a large CSV file, through Arrow, which is four times quicker than reading its rows."""

import io
from array import array
from collections.abc import Collection
from typing import Any

from annotator.core.lazy import lazy_module
from annotator.readers.table import Column

arrow, arrow_io = lazy_module("arro3.core"), lazy_module("arro3.io")
WORTH_IT_FROM = 500_000  # bytes


def columns(text: str, separator: str, width: int, wanted: Collection[int]) -> dict[int, Column] | None:
    """Those below the first line. None unless each line is a full row, which `delimited` would split alike."""
    if not separator.isascii() or '"' in text or "\ufeff" in text:
        return None
    content = text.encode().rstrip(b"\r\n")
    rows, string = content.count(b"\n"), arrow.DataType.string()
    if rows * width > len(content):  # too short for such rows, yet Arrow would make room for them
        return None
    coded = arrow.DataType.dictionary(arrow.DataType.int32(), string)
    schema = arrow.Schema([arrow.Field(str(index), coded if index in wanted else string) for index in range(width)])
    try:
        [batch] = arrow_io.read_csv(
            io.BytesIO(content), schema, has_header=True, batch_size=rows + 1, delimiter=separator
        )
    except Exception:  # arro3 has no class of its own for a row of another width
        return None
    if batch.num_rows != rows:
        return None
    found = {index: _coded(batch.column(index)) for index in wanted}
    is_padded = any("\n " in "\n".join(["", *column.cells]) for column in found.values())
    return None if is_padded else found


def _coded(column: Any) -> Column:
    cells, codes = arrow.dictionary_dictionary(column).to_pylist(), arrow.dictionary_indices(column)
    if not codes.null_count:
        return Column(cells, array("i", codes.to_numpy().tobytes()))
    return Column([*cells, ""], array("i", [len(cells) if code is None else code for code in codes.to_pylist()]))

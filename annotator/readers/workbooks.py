"""Cells out of a workbook's sheets."""

import io
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import Any

from annotator.core import files
from annotator.core.errors import UserError
from annotator.core.lazy import lazy_module
from annotator.readers.batches import BATCH_SIZE, Batch, Batches
from annotator.readers.sources import Source

calamine = lazy_module("python_calamine")


def sheets(source: Source) -> dict[str, Batches]:
    def cells(rows: list[list[Any]]) -> Iterator[Batch]:
        for start in range(0, len(rows), BATCH_SIZE):
            batch = rows[start : start + BATCH_SIZE]
            whole = [[int(c) if isinstance(c, float) and c.is_integer() else c for c in row] for row in batch]
            yield range(start + 1, start + 1 + len(batch)), whole

    try:
        if source.raw.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(source.raw)) as archive:
                files.check_size(f"{source.name}, unpacked,", sum(each.file_size for each in archive.infolist()))
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(source.raw))
        return {
            name: partial(cells, book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False))
            for name in book.sheet_names
        }
    except (calamine.CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError) as error:
        raise UserError(
            f"{source.name} is not a spreadsheet that can be read ({error}).",
            "Save it again as .xlsx or .csv.",
        ) from None

"""The one reader of tables: CSV, TSV, Excel, JSON, JSON Lines and Parquet."""

from collections.abc import Collection

from annotator.readers import delimited, grids, parquet, records, workbooks
from annotator.readers.sources import Source
from annotator.readers.table import Needed, Table


def open_table(source: Source, needed: Needed = (), *, unwanted: Collection[str] = (), scan: bool = True) -> Table:
    """`needed` tells the header from a title above it, and the right sheet from one that has an `unwanted` column.

    Without `scan`, the columns of JSON are taken from its first records only.
    """
    if source.raw.startswith(b"PAR1"):
        return records.table_of(source.name, "row", lambda: parquet.records(source), needed, scan=False)
    if source.raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return grids.of_sheets(source, workbooks.sheets(source), needed, unwanted)
    if source.file_name.lower().endswith((".json", ".jsonl", ".ndjson")):
        return records.of_json(source, needed, scan=scan)
    return grids.of_text(source, delimited.splits(source), needed)

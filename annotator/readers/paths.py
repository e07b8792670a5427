"""The tables that a path stands for: a file, or those in a folder, a zip or a pattern."""

import glob
from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath

from annotator.core.errors import UserError
from annotator.core.text import listed
from annotator.readers.options import FileOptions
from annotator.readers.sources import Source, open_zip

TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".json", ".jsonl", ".ndjson", ".parquet", ".eval")


def sources_at(paths: Sequence[Path], options: FileOptions, apart_from: Collection[Path] = ()) -> list[Source]:
    """Each file once. Those of `apart_from` are taken only where they are named outright."""
    others = {each.resolve() for each in apart_from}
    found: dict[tuple[Path, str], Source] = {}
    for path in paths:
        sources = [each for each in _sources(path, options) if each.path == path or each.path.resolve() not in others]
        if not sources and _sources(path, options):
            raise UserError(f"The tables in {path} are all given to another option too.", "Name different files.")
        if not sources:
            raise UserError(f"{path} has no table in it.", "Give CSV, Excel, JSON or Parquet files.")
        for source in sources:
            found.setdefault((source.path.resolve(), source.member), source)
    return list(found.values())


def _sources(path: Path, options: FileOptions) -> list[Source]:
    if path.is_dir():
        inside = (each for each in path.rglob("*") if each.is_file())
        tables = [each for each in inside if _is_table(each.relative_to(path).as_posix())]
        sources = [Source(each, options=options) for each in sorted(tables, key=Path.as_posix)]
        if sources and (skipped := _may_hold_tables(path)):
            sources[0].note(f"skipped {listed(skipped, 4)}, which must be named to be read")
        return sources
    if not path.exists() and set("*?[") & set(str(path)):
        matches = sorted(map(Path, glob.glob(str(path))), key=Path.as_posix)  # noqa: PTH207 - it may be absolute
        return [source for each in matches if not each.name.startswith("~$") for source in _sources(each, options)]
    if path.suffix.lower() == ".zip" and path.is_file():
        with open_zip(path) as archive:
            return [Source(path, name, options) for name in sorted(archive.namelist()) if _is_table(name)]
    return [Source(path, options=options)]


def _may_hold_tables(folder: Path) -> list[str]:
    """Text files, zips and linked folders."""
    inside = (each for each in folder.rglob("[!.]*") if not each.stem.lower().startswith(("readme", "licen")))
    others = (
        each for each in inside if each.suffix.lower() in (".txt", ".zip") or (each.is_symlink() and each.is_dir())
    )
    return sorted(each.relative_to(folder).as_posix() for each in others)


def _is_table(name: str) -> bool:
    """Not a hidden file, nor the lock file that Excel keeps beside an open workbook."""
    path = PurePosixPath(name)
    return path.suffix.lower() in TABLE_ENDINGS and not any(
        part.startswith((".", "~$", "__MACOSX")) for part in path.parts
    )

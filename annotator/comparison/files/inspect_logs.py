"""Inspect AI's logs, as .eval archives or as JSON."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from annotator.comparison.predictions import Prediction, Predictions, all_text, own_score
from annotator.core import files
from annotator.core.errors import UserError
from annotator.core.lazy import lazy_module
from annotator.core.text import cell_text, counted
from annotator.readers import jsontext
from annotator.readers.sources import Source

# Inspect packs its logs with Zstandard, which zipfile lacks before Python 3.14.
zstd_zipfile = lazy_module("backports.zstd.zipfile" if not hasattr(zipfile, "ZIP_ZSTANDARD") else "zipfile")


def of_archive(source: Source) -> Predictions:
    return _of_samples(_samples_in(source), source)


def _samples_in(source: Source) -> Iterator[Any]:
    try:
        with zstd_zipfile.ZipFile(io.BytesIO(source.raw)) as archive:
            # A sample that was run again is in the archive twice, and the later one counts.
            members = {each.filename: each for each in archive.infolist() if each.filename.startswith("samples/")}
            files.check_size(f"{source.name}, unpacked,", sum(each.file_size for each in members.values()))
            for member in members.values():
                yield jsontext.parse(archive.read(member).decode(), source.name)
    except UserError:
        raise
    except Exception:  # each way of packing has an error of its own
        raise UserError(f"{source.name} is not a whole Inspect log.", "Copy it again once the run has ended.") from None


def of_document(document: dict[str, Any], source: Source) -> Predictions | None:
    return _of_samples(document.get("samples") or [], source) if {"eval", "status"} <= document.keys() else None


def _of_samples(samples: Iterable[Any], source: Source) -> Predictions:
    records, later, failed = [], 0, 0
    try:
        for sample in samples:
            if sample["epoch"] != 1:
                later += 1
            elif sample.get("error"):
                failed += 1
            else:
                records.append(_prediction(sample, source.name))
    except (LookupError, TypeError, AttributeError):
        raise UserError(f"{source.name} has a sample that Inspect would not write.", "Check the file.") from None
    if later:
        source.note(f"the first epoch; skipped {counted(later, 'sample')} of later ones")
    if failed:
        source.note(f"skipped {counted(failed, 'sample')} that failed")
    return Predictions(form="Inspect's log", keyed_by="row", records=records, are_replies=True)


def _prediction(sample: dict[str, Any], name: str) -> Prediction:
    output, asked, target = sample["output"], sample["input"], sample["target"]
    said = output.get("completion") or (output["choices"][0]["message"]["content"] if output.get("choices") else "")
    scores = (own_score(each["value"]) for each in (sample.get("scores") or {}).values())
    if isinstance(asked, list):
        asked = [_text_of(message["content"]) for message in asked]
    return Prediction(
        place=f"{name}, sample {sample['id']}",
        key=str(sample["id"] - 1 if isinstance(sample["id"], int) else sample["id"]),
        value=_text_of(said),
        texts={"input": all_text([asked, sample.get("choices")])},
        gold=cell_text(target[0] if isinstance(target, list) and len(target) == 1 else target) or None,
        model=cell_text(output.get("model")),
        own_score=next(scores, None),
    )


def _text_of(content: Any) -> str:
    """Without the parts that are reasoning."""
    return (
        content if isinstance(content, str) else "\n".join(each["text"] for each in content if each["type"] == "text")
    )

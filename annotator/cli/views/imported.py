"""What became of the rows of an import or a workbook."""

from collections.abc import Iterator

from annotator.core.text import counted, printable
from annotator.study.import_table import Fate
from annotator.study.importing import Imported

_FATES: dict[Fate, str] = {
    "imported_before": "imported before (--again applies them anew)",
    "training": "of the training phase, which is never imported",
    "empty_skipped": "empty, and skipped",
    "repeated": "repeating an item, of which the later row counts",
    "known": "already in the study",
    "empty_kept_earlier": "empty, where the earlier answer is kept",
    "revised_since": "that {name} has since revised, which stands (--again overrides)",
    "set_aside": "kept but set aside, as {name} has handed in {task} (--again overrides)",
    "overruled": "changing what {name} handed in",
    "replaced": "replacing an earlier answer of {name}",
    "abstained": "empty, stored as abstaining",
}
_OF_WORKBOOK: dict[Fate, str] = {
    "imported_before": "as this workbook had them when it was merged before",
    "revised_since": "that {name} has since revised in the app, which stands",
    "set_aside": "kept but set aside, as {name} has handed in {task}",
    "abstained": "abstaining",
}


def fates(imported: Imported, *, of_workbook: bool = False) -> Iterator[str]:
    words = _FATES | _OF_WORKBOOK if of_workbook else _FATES
    for (fate, name, task), count in imported.outcomes.items():
        if count:
            yield printable(f"  {counted(count, 'row')} {words[fate].format(name=name, task=task)}")

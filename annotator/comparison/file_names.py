"""What a file's name and folder say of its task and its model, where its rows do not."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePath

from annotator.core.errors import UserError
from annotator.core.spec import Task
from annotator.readers.sources import Source

_EDGE = r"[\s._-]"
_USUAL = r"pred(?:ict(?:ion)?)?s?|outputs?|results?|repl(?:y|ies)|samples|runs?|models?|dev|test|预测|預測"
_USUAL_AT_ENDS = re.compile(rf"^(?:(?:{_USUAL})(?:{_EDGE}+|$))+|(?:{_EDGE}+(?:{_USUAL}))+$", re.I)
_ONLY_USUAL = re.compile(rf"(?:(?:{_USUAL})?{_EDGE}*)", re.I)


class FileNames:
    """For the files of one command."""

    def __init__(self, sources: Sequence[Source], tasks: Iterable[Task]) -> None:
        self._spellings = {
            spelling.lower(): task.name
            for task in tasks
            for spelling in (task.name, *(task.submission.stems.values() if task.submission else ()))
        }
        longest_first = "|".join(map(re.escape, sorted(self._spellings, key=len, reverse=True)))
        self._task = re.compile(rf"(?:^|{_EDGE})({longest_first})(?=$|{_EDGE})", re.I | re.A)
        self._folders: dict[str, set[str]] = {}
        for source in sources:
            self._folders.setdefault(self._own_name(source), set()).add(self._folder(source))

    def tasks(self, source: Source) -> list[str]:
        """One at most: that in its name, or else its folder's."""
        named = {self._spellings[each.lower()] for each in self._task.findall(source.stem)}
        folder = self._spellings.get(PurePath(source.name).parent.name.lower())
        return list(named) if len(named) == 1 else [folder] if folder and not named else []

    def model(self, source: Source, *, by_folder: bool) -> str:
        """A harness keeps a folder for each model. So does whoever has files of one name in several folders."""
        own, folder = self._own_name(source), self._folder(source)
        is_in_own_folder = by_folder and PurePath(source.name).parent.name == folder
        name = folder if folder and (is_in_own_folder or len(self._folders[own]) > 1 or not own) else own
        if not name:
            raise UserError(f"Nothing says which model {source.name} is from.", "Pass --name, or add a `model` column.")
        return name

    def _own_name(self, source: Source) -> str:
        """As gpt4 in gpt4_tnews_predictions.csv, and in tnews_gpt4.csv."""
        if not self._task.search(source.stem):
            return "" if _ONLY_USUAL.fullmatch(source.stem) else source.stem
        return _USUAL_AT_ENDS.sub("", self._task.sub("", source.stem).strip(" ._-"))

    def _folder(self, source: Source) -> str:
        """The nearest in the path as it was typed that could be a model's."""
        names = (each.name for each in PurePath(source.name).parents[:2])
        usable = (name for name in names if name.lower() not in self._spellings and not _ONLY_USUAL.fullmatch(name))
        return next(usable, "")

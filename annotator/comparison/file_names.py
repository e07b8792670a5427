"""What a file's name and folder say of its task and its model, where its rows do not."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from annotator.core.errors import UserError
from annotator.core.spec import Task
from annotator.readers.sources import Source

_EDGES = " ._-"
_USUAL = r"pred(?:ict(?:ion)?)?s?|outputs?|results?|repl(?:y|ies)|samples|runs?|models?|generated|dev|test|预测|預測"
# These tell one model's runs apart, but name no model.
_SETTINGS = r"(?:[0-9]+|zero|few)[_-]?shot|seed[_-]?[0-9]+|20[0-9]{2}[0-9_t.-]*"
_USUAL_AT_ENDS = re.compile(rf"^(?:(?:{_USUAL})[{_EDGES}]+)+|(?:[{_EDGES}]+(?:{_USUAL}))+$", re.I)


class Guess(NamedTuple):
    """A model's name, and the folder whose name or files gave it."""

    name: str
    home: Path


class FileNames:
    """For the files of one command."""

    def __init__(self, sources: Sequence[Source], tasks: Iterable[Task], protocol: str) -> None:
        self._spellings = {
            spelling.lower(): task.name
            for task in tasks
            for spelling in (task.name, *(task.submission.stems.values() if task.submission else ()))
        }
        any_task = "|".join(map(re.escape, sorted(self._spellings, key=len, reverse=True)))
        self._task = re.compile(rf"(?:[{_EDGES}]|(?<![a-z0-9]))({any_task})(?![a-z0-9])", re.I | re.A)
        self._no_model = re.compile(rf"(?:{any_task}|{_USUAL}|{_SETTINGS}|{re.escape(protocol)}|[{_EDGES}])*+", re.I)
        self._inside: dict[Path, list[Source]] = defaultdict(list)
        self._folders_with: dict[str, set[Path]] = defaultdict(set)
        for source in sources:
            self._inside[self._folder(source)].append(source)
            self._folders_with[self._own_name(source)].add(self._folder(source))

    def tasks(self, source: Source) -> list[str]:
        """One at most: that in its name, or else its folder's."""
        named = {self._spellings[each.lower()] for each in self._task.findall(source.stem)}
        folder = self._spellings.get(Path(source.name).parent.name.lower())
        return list(named) if len(named) == 1 else [folder] if folder and not named else []

    def model(self, source: Source, column: str, *, by_folder: bool) -> Guess:
        """A harness keeps a folder for each model. So does whoever has files of one name in several folders."""
        own, folder = self._own_name(source), self._folder(source)
        if column and not self._no_model.fullmatch(column):
            return Guess(column, folder)
        is_in_own_folder = (by_folder and Path(source.name).parent == folder) or self._holds_one_model(folder)
        if folder.name and (is_in_own_folder or len(self._folders_with[own]) > 1 or not own):
            namesakes = {other for other in self._inside if other.name == folder.name}
            return Guess("/".join(folder.parts[-2:]) if len(namesakes) > 1 else folder.name, folder)
        if not own:
            raise UserError(f"Nothing says which model {source.name} is from.", "Pass --name, or add a `model` column.")
        return Guess(own, folder)

    def _holds_one_model(self, folder: Path) -> bool:
        """As does one with tnews.csv and ocnli_fixed.csv."""
        inside = self._inside[folder]
        tasks = [task for each in inside for task in self.tasks(each)]
        return len(set(tasks)) == len(inside) and "" in map(self._own_name, inside)

    def _own_name(self, source: Source) -> str:
        """As gpt4 in gpt4_tnews_predictions.csv, and in tnews_gpt4.csv."""
        if self._no_model.fullmatch(source.stem):
            return ""
        if not self._task.search(source.stem):
            return source.stem
        return _USUAL_AT_ENDS.sub("", self._task.sub("", source.stem).strip(_EDGES))

    def _folder(self, source: Source) -> Path:
        """The nearest in the path, as it was typed, that could be a model's."""
        return next((each for each in Path(source.name).parents[:3] if not self._no_model.fullmatch(each.name)), Path())

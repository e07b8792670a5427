"""What answers that are sets of labelled things share. The gold is one set, and the empty set is an answer."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

import msgspec
from msgspec import structs

from annotator.core.errors import UserError
from annotator.core.languages import Language, Wording, is_chinese, worded
from annotator.core.records import Item
from annotator.core.spec import Label, Task
from annotator.core.text import cell_text, fold, json_text, label_form
from annotator.kinds import labels
from annotator.kinds.inputs import Difference

Part = TypeVar("Part")
NONE: Wording = {"en": "(none)", "zh-Hans": "（无）", "zh-Hant": "（無）"}
WORDS_FOR_NONE = {"[]", "{}", "none", "无", "無", "没有", "沒有", "冇", "都不是", "都没有", "都沒有"}


class Sets(labels.Labelled[tuple[Part, ...]]):
    empty_answer = "[]"

    @abstractmethod
    def spellings_in(self, cell: str) -> Iterable[str]:
        """Its labels as they are written, whether or not the task has them."""

    @abstractmethod
    def part_text(self, part: Part, language: Language) -> str: ...

    def means_none(self, cell: object) -> bool:
        is_word = isinstance(cell, str) and label_form(cell).strip("()") in WORDS_FOR_NONE
        return cell in ([], {}) or (is_word and not self.labels.spelled(cell))

    def cell(self, value: tuple[Part, ...]) -> str:
        return json_text(value)

    def exported(self, value: tuple[Part, ...]) -> object:
        return msgspec.to_builtins(list(value))

    def label(self, value: tuple[Part, ...], options: Sequence[str]) -> Label:
        """In Chinese alone, as a second list in English would be too long."""
        names: Wording = {language: self.joined(value, language) for language in ("zh-Hans", "zh-Hant")}
        return Label(self.cell(value), names if value else NONE)

    def written(self, value: tuple[Part, ...], item: Item, language: Language) -> str:
        return self.joined(value, language)

    def joined(
        self, parts: Iterable[Part], language: Language, text: Callable[[Part, Language], str] | None = None
    ) -> str:
        texts = [(text or self.part_text)(part, language) for part in parts]
        return ("、" if is_chinese(language) else ", ").join(texts) or worded(NONE, language)

    def difference(self, sort: str, gold: Part | None, given: Part | None) -> Difference:
        return Difference(sort, *(None if part is None else self.label((part,), ()) for part in (gold, given)))

    def check_settings(self) -> None:
        if self.task.data.options or self.task.scale:
            raise UserError(f"the {self.task.kind} kind takes no options or scale.", "List its labels.")
        if not self.task.labels:
            raise UserError(
                "there is no label to choose from.", "List them with --labels, or name a --gold column that has them."
            )

    def _counted(self, cells: Mapping[str, int]) -> Counter[str]:
        counts: Counter[str] = Counter()
        for cell, count in cells.items():
            for spelling in () if self.means_none(cell) else self.spellings_in(cell):
                counts[spelling] += count
        return counts

    def implied_task(self, cells: Mapping[str, int]) -> Task:
        return structs.replace(self.task, labels=list(map(Label, labels.implied_labels(self._counted(cells)))))

    def account(self, cells: Mapping[str, int]) -> list[str]:
        empty = sum(count for cell, count in cells.items() if self.means_none(cell))
        return [*self.labels.account(self._counted(cells)), f"Rows with none of them: {empty:,}."]

    def read_gold(self, raw: object, options: Sequence[str]) -> tuple[tuple[Part, ...], ...]:
        return () if self.is_no_gold(raw) else (self.parse(raw if cell_text(raw) else [], options),)

    def is_no_gold(self, raw: object) -> bool:
        data = self.task.data
        if isinstance(raw, list | dict):
            return False
        return fold(raw) in map(fold, data.no_gold) if cell_text(raw) else data.empty_gold == "skip"

    def confusions(
        self, answer: tuple[Part, ...], gold: tuple[tuple[Part, ...], ...]
    ) -> Iterator[tuple[str, str, str]]:
        for sort, wanted, given in self.departures(answer, gold[0]):
            first, second = (
                "–" if part is None else self.labels.label(self.labels_in((part,))[0]).shown("zh-Hans")
                for part in (wanted, given)
            )
            yield sort.removeprefix("part_").replace("_", " "), first, second

    def differences(self, answer: tuple[Part, ...], gold: tuple[tuple[Part, ...], ...]) -> list[Difference]:
        return [self.difference(*each) for each in self.departures(answer, gold[0])]

    def departures(
        self, answer: tuple[Part, ...], gold: tuple[Part, ...]
    ) -> Iterator[tuple[str, Part | None, Part | None]]:
        """Each with its sort, the gold's part and the answer's."""
        yield from (("part_missed", part, None) for part in gold if part not in answer)
        yield from (("part_extra", None, part) for part in answer if part not in gold)

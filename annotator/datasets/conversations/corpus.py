"""The corpus as turns of words, and the excerpts that items are shown in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pycantonese

BLANK = "#blank#"
_WIDE = {".": "。", ",": "，", "?": "？", "!": "！", "-": "…", "...": "…", '"': "", "'": ""}
_LATIN = re.compile("[A-Za-z]")
_LONGEST_EXCERPT = 220


class Word(NamedTuple):
    text: str
    tag: str
    syllables: tuple[str, ...]


class Turn(NamedTuple):
    conversation: str
    speaker: str
    words: list[Word]


class Spot(NamedTuple):
    """A word's place: its turn in the whole corpus, and its index there."""

    turn: int
    word: int


class Excerpt(NamedTuple):
    """The conversation before and after a word."""

    spot: Spot
    turns: range
    before: str
    after: str

    @property
    def context(self) -> str:
        return f"{self.before} {self.after}"


@dataclass
class Corpus:
    turns: list[Turn]

    def __post_init__(self) -> None:
        self._lengths = [sum(len(word.text) for word in turn.words if word.tag) for turn in self.turns]
        self._shown: set[int] = set()
        self._asked: set[int] = set()

    def words(self) -> Iterator[tuple[Spot, Word]]:
        for number, turn in enumerate(self.turns):
            for index, word in enumerate(turn.words):
                yield Spot(number, index), word

    def word(self, spot: Spot, step: int = 0) -> Word:
        words = self.turns[spot.turn].words
        return words[spot.word + step] if 0 <= spot.word + step < len(words) else Word("", "", ())

    def place(self, spot: Spot) -> str:
        return f"{self.turns[spot.turn].conversation}:{spot.turn}:{spot.word}"

    def excerpt(self, spot: Spot, before: int, after: int) -> Excerpt | None:
        """Whole turns around a word, with so many characters on each side where the conversation has them.

        None if it would show the turn that another item asks about, or ask about one that another shows.
        """
        if spot.turn in self._shown:
            return None
        own = self.turns[spot.turn]
        lead = sum(len(word.text) for word in own.words[: spot.word] if word.tag)
        first = self._reach(spot.turn, -1, before - lead)
        last = self._reach(spot.turn, 1, after - (self._lengths[spot.turn] - lead))
        turns = range(first, last + 1)
        if not self._asked.isdisjoint(turns):
            return None
        start, end = self._written(turns, spot).split("\0")
        usable = len(start + end) <= _LONGEST_EXCERPT and "○" not in self._written(
            range(spot.turn, spot.turn + 1), spot
        )
        return Excerpt(spot, turns, start, end) if usable else None

    def claim(self, excerpt: Excerpt) -> None:
        self._shown.update(excerpt.turns)
        self._asked.add(excerpt.spot.turn)

    def _reach(self, turn: int, step: int, wanted: int) -> int:
        conversation = self.turns[turn].conversation
        while (
            wanted > 0 and 0 <= turn + step < len(self.turns) and self.turns[turn + step].conversation == conversation
        ):
            turn += step
            wanted -= self._lengths[turn]
        return turn

    def _written(self, turns: range, gap: Spot) -> str:
        """A line for each change of speaker, with NUL in the place of the word at `gap`."""
        text, speakers, last = "", dict[str, str](), ""
        for number in turns:
            turn = self.turns[number]
            if turn.speaker != last:
                text += f"\n{speakers.setdefault(turn.speaker, '甲乙丙丁戊己庚辛'[len(speakers) % 8])}："
                last = turn.speaker
            for index, word in enumerate(turn.words):
                piece = "\0" if (number, index) == gap else _WIDE.get(word.text, word.text.replace("_", " "))
                text += f" {piece}" if _LATIN.match(piece) and _LATIN.match(text[-1]) else piece
        return text[1:]


def read_corpus() -> Corpus:
    reader = pycantonese.hkcancor()
    conversations = sorted(
        zip((Path(path).stem for path in reader.file_paths), reader.utterances(by_file=True), strict=True),
        key=lambda each: each[0],
    )
    syllables = re.compile(r"[a-z]+[1-6]").findall
    return Corpus(
        [
            Turn(
                name,
                each.participant,
                [Word(t.word, t.pos or "", tuple(syllables(t.jyutping or ""))) for t in each.tokens],
            )
            for name, utterances in conversations
            for each in utterances
            if each.tokens
        ]
    )

"""Items that ask how a marked word or character was said."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from annotator.chinese.jyutping import syllables
from annotator.chinese.traits import HAN
from annotator.core.text import digest
from annotator.datasets.conversations.corpus import Corpus, Excerpt, Spot, Word

# Readings that the word or its sense decides. Free variation, as in 來 lai4 and lei4, has no one answer.
_POLYPHONES = {
    "行": "haang4 hang4 hong4", "平": "peng4 ping4", "要": "jiu1 jiu3", "聽": "teng1 ting1", "話": "waa2 waa6",
    "好": "hou2 hou3", "幾": "gei1 gei2", "度": "dok6 dou2 dou6", "覺": "gaau3 gok3", "假": "gaa2 gaa3",
    "企": "kei2 kei5", "為": "wai4 wai6", "會": "wui2 wui5 wui6", "重": "cung4 cung5 zung6", "長": "coeng4 zoeng2",
    "差": "caa1 caai1", "上": "soeng5 soeng6", "中": "zung1 zung3", "樣": "joeng2 joeng6", "分": "fan1 fan6",
    "間": "gaan1 gaan3", "興": "hing1 hing3", "應": "jing1 jing3", "着": "zoek3 zoek6", "試": "si3 si5",
    "少": "siu2 siu3", "數": "sou2 sou3", "當": "dong1 dong3", "計": "gai2 gai3", "難": "naan4 naan6",
    "彈": "daan2 daan6", "相": "soeng1 soeng2", "樂": "lok6 ngok6", "調": "diu6 tiu4",
    "正": "zeng3 zing3", "命": "meng6 ming6", "請": "ceng2 cing2", "爭": "zaang1 zang1",
    "錢": "cin2 cin4", "件": "gin2 gin6", "士": "si2 si6", "女": "neoi2 neoi5",
    "頭": "tau2 tau4", "人": "jan2 jan4", "門": "mun2 mun4", "下": "haa2 haa6", "帶": "daai2 daai3",
}  # fmt: skip
# Of these, the ones whose sense as a word on its own is plain from the sentence.
_CLEAR_ALONE = set("行平度覺假重長中着數相正企彈間")
# Characters and words that speakers say in more ways than the corpus happens to record.
_VARYING = re.compile("[來年晚邊聞啱五沸成生近位名處]|正話|核突")
_EACH_READING = 5
_CONTENT_TAGS = {"n", "v", "a", "d", "t", "vn", "b", "f"}
_MOST_WORDS = 600
_ALL_HAN = re.compile(f"[{HAN}]+")


def _read_in_full(word: Word) -> bool:
    """Particles and interjections follow the corpus's own spelling, and names are anyone's guess."""
    plain = word.tag in _CONTENT_TAGS or word.tag in ("q", "c", "r", "vu", "m")
    return plain and len(word.syllables) == len(word.text) and bool(_ALL_HAN.fullmatch(word.text))


def _readings(corpus: Corpus) -> tuple[dict[str, Counter[tuple[str, ...]]], list[tuple[Spot, Word]]]:
    """How often each word was said each way, and its occurrences in an order that favours no conversation."""
    said: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    spots = [(spot, word) for spot, word in corpus.words() if _read_in_full(word) and not _VARYING.search(word.text)]
    for _, word in spots:
        said[word.text][word.syllables] += 1
    return said, sorted(spots, key=lambda each: digest(*each[0]))


def reading_rows(corpus: Corpus) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The polyphone rows and the Jyutping rows."""
    said, spots = _readings(corpus)
    polyphones = list(_polyphone_rows(corpus, said, spots))
    return polyphones, list(_jyutping_rows(corpus, said, spots))


def _polyphone_rows(
    corpus: Corpus, said: dict[str, Counter[tuple[str, ...]]], spots: list[tuple[Spot, Word]]
) -> Iterator[dict[str, Any]]:
    """Each reading of a character is the gold equally often."""
    uses: dict[tuple[str, str], list[Spot]] = defaultdict(list)
    for spot, word in spots:
        settled = word.text in _CLEAR_ALONE if len(word.text) == 1 else len(said[word.text]) == 1
        for character, sound in zip(word.text, word.syllables, strict=True):
            if settled and character in _POLYPHONES and word.text.count(character) == 1:
                uses[character, sound].append(spot)
    for character, listed in _POLYPHONES.items():
        options = listed.split()
        offers = [_excerpts(corpus, uses[character, sound]) for sound in options]
        for _, excerpts in zip(range(_EACH_READING), zip(*offers, strict=False), strict=False):
            for sound, excerpt in zip(options, excerpts, strict=True):
                text = corpus.word(excerpt.spot).text
                yield _row(corpus, excerpt, text.index(character), character) | {"options": options, "answer": sound}


def _excerpts(corpus: Corpus, spots: list[Spot]) -> Iterator[Excerpt]:
    """Different words first, so that one common word does not fill a reading's share."""
    met: Counter[str] = Counter()
    turns = []
    for spot in spots:
        met[corpus.word(spot).text] += 1
        turns.append(met[corpus.word(spot).text])
    for _, spot in sorted(zip(turns, spots, strict=True), key=lambda each: each[0]):
        if excerpt := corpus.excerpt(spot, 15, 5):
            corpus.claim(excerpt)
            yield excerpt


def _jyutping_rows(
    corpus: Corpus, said: dict[str, Counter[tuple[str, ...]]], spots: list[tuple[Spot, Word]]
) -> Iterator[dict[str, Any]]:
    """Each word once. It must occur three times, as a lone transcription may be a slip."""
    asked: set[str] = set()
    for spot, word in spots:
        ways = said[word.text]
        wanted = word.tag in _CONTENT_TAGS and 2 <= len(word.text) <= 4 and ways[word.syllables] >= 3
        if not wanted or word.text in asked or len(asked) == _MOST_WORDS:
            continue
        variants = [word.syllables, *sorted(way for way in ways if way != word.syllables)]
        readings = [" ".join(way) for way in variants]
        if not any(each.fault for each in syllables(" ".join(readings))) and (excerpt := corpus.excerpt(spot, 15, 5)):
            corpus.claim(excerpt)
            asked.add(word.text)
            yield _row(corpus, excerpt, 0, word.text) | {"answer": readings}


def _row(corpus: Corpus, excerpt: Excerpt, offset: int, marked: str) -> dict[str, Any]:
    text = excerpt.before + corpus.word(excerpt.spot).text + excerpt.after
    return {"id": corpus.place(excerpt.spot), "text": text, "start": len(excerpt.before) + offset, "word": marked}

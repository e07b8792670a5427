"""Items in which a word is taken out: the measure word, or the English word, that the speaker used."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from annotator.datasets.conversations.corpus import BLANK, Corpus, Excerpt, Spot
from annotator.datasets.distractors import Distractors

_MOST_REPEATS = 9
# Measure words of one group can often stand for each other, so none is a distractor for another.
# 個, 啲, 種 and the like go with almost any noun, and are never used.
_MEASURE_GROUPS = (
    "張份本封套塊", "部架隻套", "部套本隻餅場", "班位條隻件隊", "粒嚿塊件隻條", "條支隻", "間笪",
    "杯支份", "句段首條", "場餐", "對隻套件條", "份餐件", "隻張", "隻首支", "條張", "份條段", "部本",
)  # fmt: skip
_MEASURES = set("".join(_MEASURE_GROUPS))
# Nouns that take nearly any measure word, or that follow one without being counted by it.
_VAGUE_NOUNS = {"嘢", "時", "時間", "時候", "錢", "問題", "人哋", "名", "樣", "價錢", "方面", "陣", "嗰陣時", "度"}
# 隻 also means "kind", before any noun at all. It is asked only where it counts a creature, a limb or a disc.
_COUNTED_BY_ZEK = re.compile("[狗貓魚雀龜鳥雞豬牛羊馬鼠兔蟲蟹蝦鴨鬼手腳眼耳牙指碟蛋船錶]仔?$|CD")
_ENGLISH_TAGS = {"xn", "xv", "xa"}
# Clipped or mistagged, so that they would stand out among the options.
_ODD_WORDS = {"con", "wise", "personally", "practical", "total", "waiting", "current", "linguistic", "the", "and"}
_NEAR_SYNONYMS = (
    {"project", "paper", "essay", "report", "assignment", "proposal", "presentation", "topic", "thesis"},
    {"job", "post", "position", "offer", "career", "field", "title", "grade"},
    {"course", "subject", "programme", "program", "lecture", "tutorial", "class", "major", "degree"},
    {"sem", "semester", "term", "year"},
    {"department", "office", "faculty", "company", "firm", "section", "team", "group"},
    {"check", "test", "search", "confirm", "try", "exam", "interview"},
    {"feel", "feeling", "mood", "sense", "idea", "concept", "point"},
    {"happy", "enjoy", "nice", "good", "fine", "friendly", "friend"},
    {"call", "contact", "send", "fax", "email", "mail", "page"},
    {"join", "apply", "take", "book", "order"},
    {"expect", "predict", "prepare", "plan"},
    {"ball", "party", "lunch", "dinner", "function", "show", "workshop"},
    {"pamphlet", "catalog", "notes", "manual", "menu", "paper", "chapter", "fax", "sample"},
    {"friend", "fans", "sir", "tutor", "supervisor", "translator", "interviewer", "staff", "crew", "agent", "postgrad"},
)


def classifier_rows(corpus: Corpus) -> Iterator[dict[str, Any]]:
    attested: dict[str, set[str]] = defaultdict(set)
    spots = []
    for spot, word in corpus.words():
        if word.tag == "q" and word.text in _MEASURES:
            noun = corpus.word(spot, 1)
            if noun.tag in ("n", "xn") and noun.text not in _VAGUE_NOUNS:
                attested[noun.text[-1]].add(word.text)
                if word.text != "隻" or _COUNTED_BY_ZEK.search(noun.text):
                    spots.append(spot)
    excerpts = _claimed(corpus, spots, (20, 8), lambda spot: corpus.word(spot).text + corpus.word(spot, 1).text)
    golds = [corpus.word(each.spot).text for each in excerpts]
    distractors = Distractors(golds)
    for excerpt, gold in zip(excerpts, golds, strict=True):
        fitting = attested[corpus.word(excerpt.spot, 1).text[-1]]
        ruled_out = fitting.union(*(group for group in _MEASURE_GROUPS if gold in group))
        yield from _row(corpus, excerpt, distractors, _MEASURES - ruled_out)


def code_switch_rows(corpus: Corpus) -> Iterator[dict[str, Any]]:
    def stands_alone(spot: Spot) -> bool:
        nearby = "".join(corpus.word(spot, step).text for step in (-1, 1))
        return not re.search("[A-Za-z]", nearby) and len(corpus.turns[spot.turn].words) >= 6

    spots = [
        spot
        for spot, word in corpus.words()
        if word.tag in _ENGLISH_TAGS
        and re.fullmatch("[a-z]{3,}", word.text)
        and word.text not in _ODD_WORDS
        and stands_alone(spot)
    ]
    excerpts = _claimed(corpus, spots, (40, 15), lambda spot: corpus.word(spot).text)
    spoken_in: dict[str, set[str]] = defaultdict(set)
    for spot in spots:
        spoken_in[corpus.word(spot).text].add(corpus.turns[spot.turn].conversation)
    words = [corpus.word(each.spot) for each in excerpts]
    distractors = Distractors(word.text for word in words)
    for excerpt, word in zip(excerpts, words, strict=True):
        alike = set[str]().union(*(group for group in _NEAR_SYNONYMS if word.text in group))
        # Words of the same class from conversations on other subjects.
        others = {
            other.text
            for other in words
            if other.tag == word.tag
            and other.text not in alike
            and other.text[:4] != word.text[:4]
            and spoken_in[other.text].isdisjoint(spoken_in[word.text])
        }
        yield from _row(corpus, excerpt, distractors, others)


def _not_given_away(excerpt: Excerpt, answer: str) -> bool:
    return answer[:4] not in excerpt.context.lower()


def _claimed(
    corpus: Corpus,
    spots: list[Spot],
    context: tuple[int, int],
    subject: Callable[[Spot], str],
) -> list[Excerpt]:
    """Excerpts for as many spots as can have one, with no subject asked about too often."""
    asked: Counter[str] = Counter()
    found = []
    for spot in spots:
        excerpt = corpus.excerpt(spot, *context) if asked[subject(spot)] < _MOST_REPEATS else None
        if excerpt and _not_given_away(excerpt, corpus.word(spot).text):
            corpus.claim(excerpt)
            asked[subject(spot)] += 1
            found.append(excerpt)
    return found


def _row(corpus: Corpus, excerpt: Excerpt, distractors: Distractors, allowed: set[str]) -> Iterator[dict[str, Any]]:
    place, gold = corpus.place(excerpt.spot), corpus.word(excerpt.spot).text
    if options := distractors.options(place, gold, lambda each: each in allowed and _not_given_away(excerpt, each)):
        yield {"id": place, "text": f"{excerpt.before}{BLANK}{excerpt.after}", "options": options, "answer": gold}

"""Quick tests of what kind of Chinese a text is, by characters that only one variety writes."""

import re

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"

_HAN = re.compile(f"[{HAN}]")
_ENGLISH = re.compile(r"[A-Za-zＡ-Ｚａ-ｚ]{2,}")
_CANTONESE = re.compile(
    "[嘅嗰啲咗佢喺咁噉冇啩哋畀俾嚟諗惗乜嘢睇攞搵揾啱㗎喎囖嘞咩唔瞓𨋢𠝹]|(?<![關关聯联維维])係|點解|点解|邊度|而家|依家|鍾意"
)
_MANDARIN = re.compile(
    "[這这哪們们嗎吗沒没她]|(?<![目的])的(?![士確确])|(?<![但於于或還还總总凡])是(?![否非但])|[什甚怎那][麼么]|了(?![解結结])"
)
_PARTICLE = re.compile(f"[呀啊啦喇喎囉囖咯嘞咩㗎啩啫嘛喔噃吖呢𠺢𠻺](?![{HAN}])")


def variety_of(text: str) -> str | None:
    """The variety whose markers are the more frequent; None where the text shows neither."""
    cantonese, mandarin = len(_CANTONESE.findall(text)), len(_MANDARIN.findall(text))
    if cantonese == mandarin:
        return None
    return "cantonese" if cantonese > mandarin else "mandarin"


def is_code_switched(text: str) -> bool:
    return bool(_ENGLISH.search(text) and _HAN.search(text))


def has_particles(text: str) -> bool:
    """Whether a clause ends in a sentence-final particle."""
    return bool(_PARTICLE.search(text))

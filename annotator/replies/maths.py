"""A reply's LaTeX and signs as plain numbers, so that no part of an expression passes for the whole."""

import re
from contextlib import suppress
from fractions import Fraction

# Stands after a number that cannot be read exactly.
UNREAD = "\ufffc"
_GROUP = r"\{(?:[^{}]|\{[^{}]{0,40}\}){0,40}\}"
_NOISE = re.compile(r"\\(?=[$%])|\\[,!;]|\\(?:left|right)\b|(?<=\d)\{(?=,\})|(?<=\d\{,)\}|<<[^<>\n]{0,80}>>")
_FRACTION = re.compile(rf"(\d?) ?\\[dt]?frac ?({_GROUP}) ?({_GROUP})")
_PLAIN_NUMBER = re.compile(r"-?\d{1,12}(?:\.\d{1,12})?")
_NOT_RATIONAL = re.compile(
    rf"\.?\d{{0,9}}\\(?:overline|dot|bar) ?{_GROUP}|(?:\\sqrt(?:\[\d\])?|√|根号) ?(?:{_GROUP}|\d{{0,9}})"
    r"|(?:\\pi\b|π)(?: ?/ ?\d{1,9})?|(?<=\d)\^(?:\{-?\d{1,3}\}|\d{1,3})"
)
_MINUS = re.compile(
    r"(?:[−–](?<!\d.)|负|零下|\b(?:negative|minus) (?<!\d \w{5} )|(?<=[{=:$]) ?- )(?=[$¥]?\d)", re.IGNORECASE
)
_PERCENT_SIGN = re.compile(r"(?<=\d)([ ${}]{0,4})(?:%|per ?cent\b)", re.IGNORECASE)


def _fraction(found: re.Match[str]) -> str:
    whole = found[1] and f"{found[1]} "
    above, below = (re.sub(r"[{}, ]", "", each) for each in found.groups()[1:])
    if _PLAIN_NUMBER.fullmatch(above) and _PLAIN_NUMBER.fullmatch(below):
        with suppress(ZeroDivisionError):
            value = Fraction(above) / Fraction(below)
            is_as_written = above.isdecimal() and below.isdecimal()
            return whole + (f"{above}/{below}" if is_as_written else f"{value.numerator}/{value.denominator}")
    return f"{whole}0{UNREAD}"


def as_plain_numbers(text: str) -> str:
    text = _NOT_RATIONAL.sub(f" 0{UNREAD}", _FRACTION.sub(_fraction, _NOISE.sub("", text)))
    return _PERCENT_SIGN.sub(r"%\1", _MINUS.sub("-", text))

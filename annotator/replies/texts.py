"""Which text a reply gives. Unlike a choice or a number, it is kept as it was written."""

import re

_LEAD = (
    r"答案|回答|回[应應]|答|answer|翻[译譯](?:[结結]果)?|[译譯]文"
    r"|[粤粵][语語拼]|[广廣][东東][话話]|普通[话話]|translation|jyutping"
)
_CUE = re.compile(
    rf"(?:(?<![^\s，。,.*])(?:{_LEAD})[* ]{{0,3}}[:：]|答案(?:[应應][该該])?[是为為係]|\banswer is\b)[*:：\s]{{0,8}}",
    re.I,
)
_MARKED = re.compile(
    r"<answer>([^<]{1,2000})</answer>|\\boxed\{(?:\\text\{)?([^{}]{1,2000})\}"
    r"|\"(?:answer|答案)\" ?: ?\"([^\"]{1,2000})\""
)
_NOT_MEANT = re.compile("(?:以[为為]|如果|也[许許]|有人[^，。]{0,4})$")
_REMARK = re.compile(
    r"[(（*\s]{0,4}(?:[注註]意?|[备備][注註]|解[释釋析]|[说說]明|理由|原因|依[据據]|note|explanation|reason)\**[:：]"
    r"|希望[^。！]{0,8}[帮幫]|I hope|let me know",
    re.I,
)
_QUOTES = {"“": "”", '"': '"', "「": "」", "『": "』", "**": "**", "`": "`"}
_EXPLAINS = re.compile(r"[。；]|\.(?: |$)|[，,] ?(?:因[为為]|because)")
_BECAUSE = re.compile(r"\W{1,3}(?:因[为為]|理由|原因|because)", re.I)
_ASIDE = re.compile(r"[（(]|, (?:as|since|which)\b")
_INTRODUCES = re.compile(
    rf"[^:：\n]{{0,24}}(?:翻[译譯]|[译譯]文|translation)[^:：\n]{{0,12}}[:：]\**\s*|(?:{_LEAD})\**[:：]\**\s*", re.I
)
_GLOSS = re.compile(r"(?<=[。！？.!?])\s*[（(][^（()）]{1,200}[)）]$")
_QUOTED = re.compile('[“"「]([^”"」\n]{1,200})[”"」]')
_FENCED = re.compile(r"```\w*\s*(.{1,20000}?)\s*```", re.S)
_JSON_BLOCK = re.compile(r"([\[{]\n.{1,20000}?\n[\]}])", re.S)
_BULLET = re.compile(r"^ *(?:[-*•]|\d{1,2}[.)]) +", re.M)
_LONGEST_LIST = 20_000


def _unquoted(text: str) -> str:
    for opening, closing in _QUOTES.items():
        inner = text.rstrip("。.").removeprefix(opening).removesuffix(closing)
        is_wrapped = len(inner) + len(opening + closing) == len(text.rstrip("。."))
        if is_wrapped and inner and opening not in inner and closing not in inner:
            return inner.strip()
    return text


def _marked(reply: str) -> list[str]:
    return ["".join(found).strip() for found in _MARKED.findall(reply)]


def _meant_cues(reply: str) -> list[re.Match[str]]:
    return [cue for cue in _CUE.finditer(reply) if not _NOT_MEANT.search(reply[max(cue.start() - 8, 0) : cue.start()])]


def _announced(reply: str, longest: int) -> list[str]:
    """The rest of the line after each announcement."""
    lines = (reply[cue.end() : cue.end() + longest].partition("\n")[0].strip() for cue in _meant_cues(reply))
    return _marked(reply) or list(filter(None, lines))


def _paragraphs(reply: str) -> list[str]:
    """Without a line that only introduces the answer, or remarks after it."""
    lines = [line.strip() for line in reply.split("\n") if line.strip()]
    remark = next((number for number, line in enumerate(lines) if number and _REMARK.match(line)), len(lines))
    return lines[1:remark] if remark > 1 and lines[0].rstrip("*").endswith((":", "：")) else lines[:remark]


def short_answers(reply: str, passage: str = "") -> set[str]:
    """A few words. `passage` is the text that they should come from, if there is one."""

    def answer_in(line: str, *, announced: bool = True) -> str:
        whole = line.rstrip("。.") or line
        if whole in passage:
            return whole
        if quoted := _QUOTED.match(line):
            rest = line[quoted.end() :]
            if not rest or _EXPLAINS.match(rest) or rest[0] in "，,":
                return quoted[1]
        first = _EXPLAINS.split(line)[0].strip() or line
        if announced and first not in passage and (head := _ASIDE.split(first)[0].strip()) and head in passage:
            return head
        is_cut = announced or first in passage or _BECAUSE.match(line, len(first))
        return _unquoted(first if is_cut else line)

    if reply.rstrip("。") in passage:
        return {answer_in(reply)}
    if said := {answer_in(line) for line in _announced(reply, 1000) if not re.search("[吗嗎][？?]", line[:40])}:
        either = [part for each in said if each not in passage for part in re.split("或者?|还是", each)]
        return set(either) if all(part in passage for part in either) and either else said
    lines = _paragraphs(reply)
    if len(lines) > 1 and lines[0].rstrip("。") in passage and lines[1].rstrip("。") not in passage:
        return {answer_in(lines[0])}
    if len(lines) != 1:
        return set()
    # A sentence that quotes the passage may give the quotation as its answer, or all of itself.
    return {answer_in(lines[0], announced=False), *(each for each in _QUOTED.findall(lines[0]) if each in passage)}


def long_answers(reply: str, source: str) -> set[str]:
    """A translation, which has no more lines than its source."""
    lines = _paragraphs(reply)
    if lines and (cue := _INTRODUCES.match(lines[0].lstrip("* "))) and not _INTRODUCES.match(source):
        lines[0] = lines[0].lstrip("* ")[cue.end() :]
    elif len(lines) > 1 and _INTRODUCES.match(lines[1]) and not _CUE.search(source) and lines[0] != source:
        del lines[1:]  # an invented next sentence
    lines = list(dict.fromkeys(filter(None, lines)))
    if len(lines) > source.count("\n") + 1:
        return (set(_announced(reply, 2000)) if len(lines) < 20 else set()) or set(lines)
    text = "\n".join(lines)
    quoted = _QUOTED.findall(text)
    if len(quoted) == 2 and quoted[0].rstrip("。") == source.rstrip("。"):
        return {quoted[1]}
    text = text if re.search("[（(]", source) else _GLOSS.sub("", text)
    return {text if _unquoted(source) != source else _unquoted(text)} - {""}


def without_list_marks(text: str) -> str:
    """Without a fence around it, emphasis, or the bullets of its lines."""
    fenced = _FENCED.fullmatch(text.strip())
    return fenced[1] if fenced else _BULLET.sub("", text.replace("**", "")).strip()


def announced_lists(reply: str) -> set[str]:
    """What each announcement gives: the rest of its line, or the list or the block that starts under it."""
    if marked := _marked(reply):
        return set(marked)
    found = set()
    for cue in _meant_cues(reply):
        rest = reply[cue.end() : cue.end() + _LONGEST_LIST]
        if block := _FENCED.match(rest) or _JSON_BLOCK.match(rest):
            text = block[1]
        elif "\n" in cue[0] or _BULLET.match(rest):
            text = "\n".join(_paragraphs(rest.partition("\n\n")[0]))
        else:
            text = rest.partition("\n")[0]
        found.add(without_list_marks(text).rstrip("。"))
    return found - {""} or set(_FENCED.findall(reply))

"""A system's Markdown as blocks. Only its formatting is taken out: HTML, links and images stay as they were written."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from annotator.core.blocks import Block, Blocks, Run, Sort, Style, walk
from annotator.core.text import printable

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["inline", "reference", "lheading"])
_SORTS: dict[str, Sort] = {
    "p": "paragraph", "blockquote": "quote", "ul": "list", "ol": "list", "li": "item", "table": "table", "tr": "row",
    "th": "cell", "td": "cell",
}  # fmt: skip
# CommonMark's own emphasis would take the signs out of 2*3*4, 长*宽*高 and __init__, and miss **注意：**这样.
_INLINE = re.compile(
    r"""(?=[`*])(?:
      (?<![`\\]) (?P<ticks>`++) (?P<code>.+?) (?<!`) (?P=ticks) (?!`)
    | (?<![A-Za-z0-9*\\/)\]]) (?P<stars>\*{2,3}+) (?![\s/]) (?P<strong>(?:[^*]|\*(?!\*))++) (?<![\s\\/])
      (?P=stars) (?![*0-9])
    | (?<![\w*\\/)\]）]) \* (?![\s.]) (?P<emphasis>[^*\n]++) (?<![\s\\/]) \* (?![\w*(（])
    )""",
    re.VERBOSE,
)
_FORMATTING = re.compile(r"[\s#*`~>|:_\\•-]+")


def parse(text: str) -> Blocks:
    source = printable(text.replace("\r\n", "\n").replace("\r", "\n").expandtabs(4))
    lines, blocks, done = source.split("\n"), list[Block](), 0
    tokens = iter(_PARSER.parse(source))
    for token in tokens:
        end = token.map[1] if token.map else done
        blocks += _whole(tuple(_read(token, tokens)), "\n".join(lines[done:end]))
        done = end
    blocks += _whole((), "\n".join(lines[done:]))
    return tuple(blocks) if any(each.runs or each.marker for each in walk(blocks)) else (_verbatim(source),)


def _whole(blocks: Blocks, source: str) -> Blocks:
    """Markdown drops a row's extra cells, and whatever is nested too deep. Such a part is shown as it was written."""
    shown = "".join([each.marker + each.text for each in walk(blocks)])
    return blocks if _FORMATTING.sub("", shown) == _FORMATTING.sub("", source) else (_verbatim(source),)


def _verbatim(source: str) -> Block:
    return Block("paragraph", (Run(source.strip("\n")),))


def _read(token: Token, rest: Iterator[Token]) -> Iterator[Block]:
    """What this token opens, taking from `rest` up to its end."""
    if token.type == "hr":
        yield Block("rule")
    elif not token.nesting:
        yield Block("code", (Run(token.content.removesuffix("\n")),), marker=token.info.strip())
    else:
        runs, children = list[Run](), list[Block]()
        while (inner := next(rest)).nesting >= 0:
            if inner.type == "inline":
                runs += _runs(inner.content, ())
            else:
                children += _read(inner, rest)
        if token.tag in ("thead", "tbody"):
            yield from children
            return
        is_bullet = children and token.markup in ("-", "*")
        marker = ("•" if is_bullet else token.info + token.markup) if token.tag == "li" else ""
        yield Block(_SORTS.get(token.tag, "heading"), tuple(runs), tuple(children), marker)


def _runs(text: str, styles: tuple[Style, ...]) -> Iterator[Run]:
    done = 0
    for found in _INLINE.finditer(text):
        if found.start() > done:
            yield Run(text[done : found.start()], styles)
        if found["code"]:
            yield Run(found["code"], (*styles, "code"))
        elif found["emphasis"]:
            yield from _runs(found["emphasis"], (*styles, "emphasis"))
        else:
            both = len(found["stars"]) == 3
            yield from _runs(found["strong"], (*styles, "strong", "emphasis") if both else (*styles, "strong"))
        done = found.end()
    if done < len(text):
        yield Run(text[done:], styles)

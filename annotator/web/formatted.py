"""Formatted text as HTML. Every tag is one of ours, and all that an output says is escaped."""

from functools import lru_cache
from html import escape

from markupsafe import Markup

from annotator.core.blocks import Block, Blocks, Run

_STYLES = {"strong": "strong", "emphasis": "em", "code": "code", "differs": "mark"}
_TAGS = {"paragraph": "p", "heading": "h3", "quote": "blockquote", "list": "ul", "row": "tr", "cell": "td"}


@lru_cache(maxsize=64)
def formatted(blocks: Blocks) -> Markup:
    return Markup("".join(map(_block, blocks)))


def _block(block: Block) -> str:
    if block.sort == "table":
        titles = "".join(
            _inside(cell).join(("<th>", "</th>") if cell.runs else ("<td>", "</td>"))
            for cell in block.children[0].children
        )
        rows = "".join(map(_block, block.children[1:]))
        return f'<div class="table" tabindex="0"><table><tr>{titles}</tr>{rows}</table></div>'
    inside, marker = _inside(block), escape(block.marker)
    match block.sort:
        case "rule":
            return "<hr>"
        case "code":
            return f"<pre><small>{marker}</small>{inside}</pre>"
        case "item":
            return f"<li><span>{marker}</span><div>{inside}</div></li>"
    return f"<{_TAGS[block.sort]}>{inside}</{_TAGS[block.sort]}>" if inside or block.sort != "heading" else ""


def _inside(block: Block) -> str:
    return "".join([*map(_run, block.runs), *map(_block, block.children)])


def _run(run: Run) -> str:
    html = escape(run.text)
    for style in run.styles:
        html = f"<{_STYLES[style]}>{html}</{_STYLES[style]}>"
    return html

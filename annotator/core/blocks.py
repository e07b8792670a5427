"""Formatted text as plain records, which a front end draws without parsing anything."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

Style = Literal["strong", "emphasis", "code", "differs"]
Sort = Literal["paragraph", "heading", "code", "rule", "quote", "list", "item", "table", "row", "cell"]


class Run(Struct, frozen=True, gc=False):
    text: str
    styles: tuple[Style, ...] = ()


class Block(Struct, frozen=True, cache_hash=True, gc=False):
    """It has text or other blocks. `marker` is a list item's number or bullet, or the language of code."""

    sort: Sort
    runs: tuple[Run, ...] = ()
    children: tuple["Block", ...] = ()
    marker: str = ""

    @property
    def text(self) -> str:
        return "".join([run.text for run in self.runs])


Blocks = tuple[Block, ...]


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """In the order of reading."""
    for block in blocks:
        yield block
        if block.children:
            yield from walk(block.children)

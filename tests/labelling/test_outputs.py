import random
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.core import alignment
from annotator.core.blocks import walk
from annotator.core.markdown import parse
from annotator.labelling.differences import marked
from annotator.tui.toolkit.formatted import formatted
from annotator.tui.toolkit.typeset import width_of

PIECES = [*"\n\n *`#>|-_\\[]()<&甲乙a1", "**", "```", "1. ", "- ", "\n|-|-|\n", "    ", "> " * 25, "\r", "\t"]


def styled(blocks, style):
    return [run.text for block in walk(blocks) for run in block.runs if style in run.styles]


@pytest.mark.parametrize(
    ("text", "style", "words"),
    [
        ("**注意：**这里和**那里**", "strong", ["注意：", "那里"]),
        ("a *b* c `*d*`", "emphasis", ["b"]),
        ("``a`b`` **`c`**", "code", ["a`b", "c"]),
        ("2**3**4, f(**a, **b) and **/*.py", "strong", []),
        (r"2*3*4, (a)*b*(c), /*d*/, *.py or *.md, \*e\*", "emphasis", []),
    ],
)
def test_only_signs_that_format_are_taken_out(text, style, words):
    assert styled(parse(text), style) == words


@settings(max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.integers(10, 40))
def test_no_word_is_lost_and_no_line_is_too_wide(text, width):
    blocks = parse(text)
    assert re.findall(r"[^\W_]", "".join(each.marker + each.text for each in walk(blocks))) == re.findall(
        r"[^\W_]", text
    )
    assert all(width_of(line) <= width for line in formatted(blocks, width))


def test_differences_are_whole_words_whatever_the_order_or_the_formatting():
    outputs = [parse("我们今天去**图书馆**看书"), parse("- 我们明天去图书馆看书"), parse("我们今天去公园看书")]
    assert [styled(each, "differs") for each in marked(outputs[:2])] == [["今天"], ["明天"]]
    assert styled(marked(outputs)[0], "differs") == ["今天", "图书馆"]
    swapped = [parse("苹果，香蕉"), parse("香蕉，苹果")]
    assert marked(swapped) == marked(swapped[::-1])[::-1]


def test_long_texts_are_aligned_past_an_insertion():
    words = list(map(str, random.Random(0).choices(range(500), k=12_000)))
    longer = [*words[:100], *["new"] * 900, *words[100:]]
    assert len(alignment.shared(words, longer)) == len(words)


def test_the_app_starts_without_the_parser():
    code = "import sys, annotator.tui.app, annotator.web.screens; sys.exit('annotator.core.markdown' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

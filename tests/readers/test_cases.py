"""Files that were once misread or refused. Each folder of fixtures/cases has its commands and what they should give."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

CASES = Path(__file__).parent.parent / "fixtures" / "cases"
PERFECT = r"Overall +100\.0"
# What the commands print, or the message with which they stop.
RESULTS = {
    "big5-euro": [r"\(Big5\): 3 rows", "這本書賣€20，很貴"],
    "book-with-gold-sheet": [PERFECT, r"sheet answers\): 6 rows", r"sheet gold\): 2 rows"],
    "csv-quote-swallows-rows": ["5 usable", "the quotes on lines 2 to 5 are text"],
    "doccano-one-label-list": [PERFECT],
    "fewclue-split-1": [r"train_1\.json", r"dev_1\.json"],
    "gbk-answers-refused": [r"a 6 3 0 1\.00", r"\(GBK\)", r"好评 \(9\)"],
    "gbk-answers-utf8-gold": [PERFECT],
    "gbk-euro": ["5 usable", "只要€20很便宜"],
    "gold-dash-as-label": ["0 of 2 3 ", "Read - as no gold"],
    "gold-two-candidates": [PERFECT],
    "hidden-sheet-wins": [PERFECT, "sheet 定稿"],
    "joined-bom": ["a 2 3 0 ", ": 6 rows"],
    "json-late-column": ["3 usable"],
    "jyutping-slash-variants": [PERFECT],
    "label-studio-json": [PERFECT, ": 9 rows"],
    "labels-case-merged": ["Read 'ng' as 'Ng', 'vg' as 'Vg'"],
    "merged-gold": ["6 usable"],
    "merged-item": ["a 2 3 0 ", ": 6 rows"],
    "mturk-rejected": [PERFECT, "skipped 6 rows marked Rejected"],
    "name-with-dot": ["a 2 2 0 "],
    "nested-text-column": ["3 usable", "快递很快"],
    "one-column-ascii-comma": ["3 usable", "快递很快,包装结实"],
    "pandas-to-json": ["a 2 3 0 "],
    "r-na-missing": [r"a 6 3 0 1\.00", "Read NA as empty"],
    "repeated-answers-option": [PERFECT, r"mei\.csv, jun\.csv, lan\.csv \(UTF-8\): 6 rows"],
    "reply-think": [r"m 100\.0 person"],
    "simp-trad": [r"a 4 3 0 1\.00", "'好評' as '好评'"],
    "totals-data": ["0 of 2 4 ", "skipped the totals on row 6"],
}
# The message, and the options that then give a result.
REFUSALS = {
    "headerless-answers": ("no header row", ("--header item,annotator,answer --header item,gold", r"a 2 100\.0")),
    "headerless-numbers": ("no header row", ("--header 1,2,3", '"answers": 6')),
    "ids-excel-sci": ("rounded by a spreadsheet", None),
    "import-numeric-option-text": ("--options-as text", ("--options-as text", PERFECT)),
    "label-is-gold-column": ("--answer-column", ("--answer-column response", r"Overall 50\.0")),
    "span-lists-as-labels": ("the gold holds spans", None),
    "unquoted-comma-spare-column": ("d.csv, line 2: 3 cells", None),
    "wide-one-column-per-rater": ("--answer-columns 'mei..lan'", ("--answer-columns mei..lan", PERFECT)),
    "wide-one-row-per-person": (
        "--answer-columns '1、快递很快..3、味道不错'",
        ("--answer-columns 1、快递很快..3、味道不错 --gold g.csv", r"a 3 100\.0"),
    ),
}


def run_case(project, name, more=""):
    """Whether every command worked, and all that they printed. `more` goes to the command that was refused."""
    shutil.copytree(CASES / name, ".", dirs_exist_ok=True)
    printed = ""
    for command in re.findall(r"annotate ([^;&|>\n]+)", Path("cmd").read_text(encoding="utf-8")):
        arguments = shlex.split(command.replace("--out i.jsonl", ""))
        outcome = project.attempt(*arguments)
        if outcome.status and more:
            outcome = project.attempt(*arguments, *more.split())
        printed += outcome.out + outcome.err
        if outcome.status:
            return False, printed
    return True, " ".join(printed.split())


def test_every_case_is_listed():
    assert {each.name for each in CASES.iterdir() if each.is_dir()} == {*RESULTS, *REFUSALS}


@pytest.mark.parametrize("name", RESULTS)
def test_it_is_read_right(project, name):
    worked, printed = run_case(project, name)
    assert worked and [each for each in RESULTS[name] if not re.search(each, printed)] == [], printed


@pytest.mark.parametrize("name", REFUSALS)
def test_it_is_refused_with_the_option_that_settles_it(project, name):
    message, remedy = REFUSALS[name]
    worked, printed = run_case(project, name)
    assert not worked and message in printed
    if remedy:
        Path("s.db").unlink(missing_ok=True)
        worked, printed = run_case(project, name, remedy[0])
        assert worked and re.search(remedy[1], printed), printed

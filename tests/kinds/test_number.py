from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.core.errors import UserError
from annotator.core.spec import Field, Task
from annotator.kinds import kind_of
from tests.support.project import PANEL
from tests.support.screens import seated

NUMBER = kind_of(Task("sums", [Field("question")], kind="number")).answer
SPELLINGS = {
    "2125": [
        "2,125",
        "２１２５",
        "２，１２５",
        "2125.0",
        2125,
        2125.0,
        "二千一百二十五",
        "兩千一百廿五",
        "2.125e3",
        "2125。",
    ],
    "18": ["$18", "18蚊", "十八", "HK$ 18", "十八蚊", "￥18.00", "18 元", "+18", "018", "18個鐘"],
    "3.5": ["３。５", "3又1/2", "三又二分之一"],
    "18%": ["18%", "百分之十八", "１８％"],
    "0.5": ["1/2", ".5", "0.50", "½", "二分之一", "零点五", "一半", "2 / 4", "0．5"],
    "1.5": ["1 1/2", "1½", "3/2", "一點五"],
    "-3": ["−3", "負三", "-$3", "$-3", "－３"],
    "11500": ["1.15万", "一万一千五", "1萬1千5", "11.5千"],
    "250000000": ["兩億五千萬", "2.5亿"],
    "1/3": ["三分之一", "2/6", 1 / 3],
    "435": [4.35 * 100, "434.99999999999994"],
    "12.34567": [12.34567 * 3 / 3 + 2e-15],
    "0.001": ["千分之一", 0.001, "1e-3"],
    "0": ["零", "-0", 0, "0.0"],
    "12345678901234567890123": ["12,345,678,901,234,567,890,123"],
}


@pytest.mark.parametrize("value", SPELLINGS)
def test_a_number_is_read_by_its_value(value):
    assert {each: NUMBER.cell(NUMBER.parse(each, ())) for each in SPELLINGS[value]} == dict.fromkeys(
        SPELLINGS[value], value
    )


NOT_EXACT = (
    "1,5 0,125 1.234,5 3-5 18或19 约18 十几 18多 三四 一两 二十两 三个半 3打 18蚊5毫 两千克 10² 1/0 --3 负负三 "
    "1e99 nan inf 1_000 $ 蚊 万 一亿五 五十五亿五千四百六十八"
)


@pytest.mark.parametrize("text", [*NOT_EXACT.split(), "12 34", pytest.param("9" * 5000, id="long"), True])
def test_what_is_not_one_exact_number_is_refused(text):
    with pytest.raises(UserError, match="is not one number"):
        NUMBER.parse(text, ())


@given(st.fractions(-(10**9), 10**9, max_denominator=10**9))
def test_what_is_written_out_is_read_back(value):
    answer = NUMBER.parse(str(value), ())
    assert Fraction(NUMBER.cell(answer)) == value and NUMBER.parse(NUMBER.cell(answer), ()) == answer


@settings(max_examples=500)
@given(st.text("0159.,/e- $%零一两三十百千万亿点分之半负蚊廿", min_size=1, max_size=7))
def test_any_text_is_a_number_or_a_clear_refusal(text):
    try:
        answer = NUMBER.parse(text, ())
    except UserError:
        return
    assert NUMBER.parse(NUMBER.cell(answer), ()) == answer


def test_people_who_write_one_value_differently_agree(project):
    project.init_task(
        'kind = "number"\nfields = ["q"]\n[data]\ngold = "a"', [{"q": "一半", "a": "1/2"}, {"q": "钱", "a": 18}]
    )
    ways = {"0.5": ["0.5", "二分之一", "1/2"], "18": ["$18", "18蚊", "十八"]}
    project.give(lambda item, n, name: ways[item["gold"]][PANEL.index(name)])
    [task] = project.json("aggregate")["tasks"]
    assert (task["score"], task["mean_individual"], task["alpha"]) == (100, 100, 1)


async def test_the_screen_shows_how_it_is_read_and_takes_nothing_else(project):
    project.init_task('kind = "number"\nfields = ["q"]\n[data]', [{"q": "几多钱？"}])
    async with seated("mei", "own") as seat:
        await seat.press("enter", *"十几", "enter")
        assert "“十几” cannot be read" in seat.text and project.answers() == []
        await seat.press("backspace", *"八蚊")
        assert "= 18" in seat.text
        await seat.press("enter")
    assert project.answers()[0]["answer"] == "18"

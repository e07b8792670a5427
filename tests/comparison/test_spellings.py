"""A label after its letter, and a percentage, from people and from models alike."""

import pytest

from annotator.api import aggregate
from annotator.comparison.answers import read_reply
from annotator.core.errors import UserError
from annotator.core.records import Item
from annotator.core.spec import Data, Field, Label, Scale, Task
from annotator.kinds import kind_of
from tests.support.project import LABELS, right, write_csv


def kind(name="choice", **settings):
    return kind_of(Task("t", [Field("q")], kind=name, **settings))


def lettered(label):
    return f"{'ABC'[LABELS.index(label)]}.{label}"


def test_a_label_after_its_letter_is_that_label(project):
    project.init()
    project.give(lambda item, *_: lettered(right(item)))
    rows = [{"item": item["item"], "prediction": lettered(right(item))} for item in project.items()]
    overall = project.json("compare", write_csv("m.csv", rows))["overall"]
    assert (overall["human"], overall["model"]) == (100, 100)


def test_a_surveys_letters_make_no_labels_of_their_own(project):
    def tables(answer, gold):
        write_csv("a.csv", [{"item": n, "annotator": "mei", "answer": answer(each)} for n, each in enumerate(LABELS)])
        write_csv("g.csv", [{"item": n, "gold": gold(each)} for n, each in enumerate(LABELS)])
        return "aggregate", "--answers", "a.csv", "--gold", "g.csv"

    assert project.json(*tables(lettered, str))["score"] == project.json(*tables(str, lettered))["score"] == 100
    assert "may be one label" in project.refusal(*tables(lettered, lambda each: lettered(each)[0]))
    assert "may be one label" in project.refusal(*tables("1.{}".format, str))


def test_a_letter_must_not_name_another_label():
    named = kind(labels=[Label("A", "好评"), Label("B", "差评")]).answer
    listed = kind(labels=[Label("A.好评"), Label("B.差评")]).answer
    assert (named.parse("（Ｂ）差評", ()), listed.parse("差评", ())) == ("B", "B.差评")
    for answer_type in (named, listed):
        with pytest.raises(UserError, match="is not a label"):
            answer_type.parse("B.好评", ())


@pytest.mark.parametrize(
    ("reply", "read"),
    {
        "A.好评": ("0", False),
        "好评(A)": ("0", False),
        "答案：A.好评 B.差评不对": ("0", False),
        "B.好评": (None, True),
        "好评(B)": (None, True),
        "A.好评 B.差评 C.中评": (None, False),
    }.items(),
)
def test_a_reply_with_a_letter_and_a_text(reply, read):
    assert read_reply(kind(data=Data(options=["o"])), reply, Item("", {}, list(LABELS)), {}) == read


@pytest.mark.parametrize(
    ("question", "gold", "answer", "score"),
    [
        ("增长率是多少？", "0.18", "18%", 100),
        ("增长率是多少？", "18", "18%", 100),
        ("多少？", "18%", "0.18", 100),
        ("增长率是多少？", "18", "0.18", 0),
        ("本金10元，年利率5%，一年的利息是多少元？", "0.5", "50元", 0),
        ("占百分之几？", "25%", "0.25%", 0),
        ("占百分之几？", "25%", "百分之二十五", 100),
    ],
)
def test_a_percentage_scores_the_same_for_people_and_models(project, question, gold, answer, score):
    project.init_task('kind = "number"\nfields = ["q"]\n[data]\ngold = "a"', [{"q": question, "a": gold}])
    project.give(lambda *_: answer)
    [item] = project.items()
    for column, cell in (("prediction", answer), ("reply", f"答案是{answer}。")):
        overall = project.json("compare", write_csv("m.csv", [{"item": item["item"], column: cell}]))["overall"]
        assert (overall["human"], overall["model"]) == (score, score)


@pytest.mark.parametrize(
    ("question", "reply", "read"),
    [
        ("18除以100是多少？", "所以答案是18%", "18%"),
        ("多少？", "答案是18‰", None),
        ("多少？", r"答案：\boxed{3\frac{1}{2}}", "3.5"),
        ("三个半是多少？", "答案：3 1/2", "3.5"),
        ("三个半是多少？", "答案：三又二分之一", None),
        ("多少？", r"\boxed{\frac{-1}{4}}", "-0.25"),
        ("多少？", r"答案：$\dfrac{-1}{4}$", "-0.25"),
        ("多少？", r"\boxed{- \frac{1}{4}}", "-0.25"),
        ("多少？", "答案：- 3", "-3"),
        ("多少？", r"答案：\frac{ 1.5 }{ 2.5 }", "0.6"),
        ("多少？", r"答案：\frac{1}{1,000}", "0.001"),
        *(
            ("多少？", form.format(each), None)
            for form in ("答案：{}", r"所以得到 \boxed{{{}}}")
            for each in (r"\sqrt{3}", r"\frac{\pi}{3}", r"2\pi", r"\frac{1}{\sqrt{2}}", r"0.\overline{3}", "2^{10}")
        ),
        *(
            ("多少？", f"答案：{each}", "25%")
            for each in (r"$\boxed{25}\%$", "**25**%", "$25$%", r"$25\text{\%}$", "25 percent", "百分之 25")
        ),
        ("多少？", r"答案：33\frac{1}{3}\%", "100/3%"),
        ("多少？", "答案：五成", None),
        ("找回多少元？", "答案：5角", None),
        ("找回多少角？", "答案：5角", "5"),
    ],
)
def test_a_number_in_a_reply_is_read_whole_or_not_at_all(question, reply, read):
    number = kind("number")
    value, is_unclear = read_reply(number, reply, Item("", {"q": question}), {})[:2]
    assert (value and number.answer.cell(value), is_unclear) == (read, read is None)


@pytest.mark.parametrize(
    ("options", "reply", "read"),
    [
        (["ab", "a", "b", "c"], "答案：B.a", "1"),
        *(
            (["甲", "乙", "丙"], reply, "1")
            for reply in ("答案：B。C是干扰项。", "B。C为另一个概念。", "答案:B.C是干扰项", "答案：B。C不符合题意。")
        ),
        (["父亲", "不能确定"], "B. 不能确定：错误\nA. 父亲：正确", "0"),
        (["春风", "夏雨"], "A. “春 风”：错误\nB. 夏雨：正确", "1"),
        (["AB", "O", "A", "B"], "C.A", "2"),
        (["CO", "Co", "Cu", "C"], "B.Co", "1"),
        (["1840年", "1895年", "1900年"], "B.1895年", "1"),
        (["1840年", "1895年", "1900年"], "答案：A.1895年", None),
    ],
)
def test_a_letter_may_touch_its_options_text(options, reply, read):
    assert read_reply(kind(data=Data(options=["o"])), reply, Item("", {}, options), {})[0] == read


def test_a_percentage_is_a_rating_only_on_a_scale_that_has_it():
    scales = Scale(0, 1, 0.1), Scale(0, 100), Scale(0, 5)
    assert [kind("rating", scale=each).answer.prediction_for("80%", Item("", {})) for each in scales] == [0.8, 80, None]


@pytest.mark.parametrize(
    ("gold", "answers", "score"),
    [("0.5", ["50%", "1/2", "50"], 100), ("18%", ["0.18", "18%", "20%"], 100), ("0.18", ["18", "18", "18%"], 0)],
)
def test_a_percentage_votes_with_both_its_readings(gold, answers, score):
    result = aggregate([(1, name, each) for name, each in enumerate(answers)], {1: gold}, kind="number")
    assert (result.score, result.tasks[0].ties) == (score, 0)

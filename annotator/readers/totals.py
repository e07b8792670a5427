"""The words that name a row of totals."""

from annotator.core.text import fold

_WORDS = {
    "合计", "合計", "小计", "小計", "总计", "總計", "总数", "總數", "共计", "共計", "汇总", "匯總",
    "平均", "平均值", "平均分", "total", "totals", "subtotal", "grand total", "sum", "average", "mean",
}  # fmt: skip


def is_total(cell: object) -> bool:
    return fold(cell).rstrip(":") in _WORDS

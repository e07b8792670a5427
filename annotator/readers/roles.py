"""Which column of an answer or gold table is which."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import islice

from annotator.core.errors import UserError
from annotator.core.text import cell_text, fold, listed
from annotator.readers import records
from annotator.readers.answer_layouts import QUESTION_NUMBER
from annotator.readers.table import Table

ROW_NUMBERS = ("id", "编号", "編號")
_PLAIN_GOLDS = ("gold", "truth", "true_label", "gold_label", "标准答案", "標準答案")
HEADERS = {
    "item": ("item", "item_id", "question_id", "question", "q", "题目", "題目", *ROW_NUMBERS),
    "annotator": (
        "annotator", "annotator_id", "worker", "worker_id", "workerid", "rater", "coder", "标注员", "標註員",
        "annotations.completed_by", "judge",
    ),
    "answer": ("answer", "label", "response", "答案", "标签", "標籤", "annotations.result"),
    "gold": (*_PLAIN_GOLDS, "label", "answer", "标签", "標籤"),
    "task": ("task",),
    "phase": ("phase",),
    "excluded": ("excluded",),
    "stratum": ("stratum",),
    "shared": ("shared_answer",),
    "seconds": ("seconds", "lead_time"),
    "left": ("left", "model_a", "system_a", "system_1", "左"),
    "right": ("right", "model_b", "system_b", "system_2", "右"),
    "system": ("system", "system_id", "系统", "系統", "model", "模型"),
    "prompt": ("prompt", "prompt_id", "question_id", "document", "doc_id", "提示"),
    "criterion": ("criterion", "criteria", "aspect", "dimension", "维度", "維度"),
}  # fmt: skip
# These are the answer where no column has one of its usual names.
VERDICTS = ("winner", "preference", "rating", "score", "评分", "評分", "胜者", "prediction")
Found = dict[str, str | None]
# A column of one of these names has its role, whatever else the table has.
_PLAIN_NAMES = {"answer": ("answer",), "gold": _PLAIN_GOLDS}


def find_roles(
    table: Table, roles: Sequence[str], named: Mapping[str, str | None], *, task_is_item: bool, taken: str = ""
) -> Found:
    """`named` gives the user's own header for a role. `taken` is a column that has another role already."""
    found: Found = {}
    for role in roles:
        if own := named.get(role):
            # The gold table may call its items by a usual name while the answers do not.
            found[role] = table.find(own, *HEADERS[role]) if role == "item" and "gold" in roles else table.require(own)
        else:
            found[role] = _usual(table, role, taken)
    if task_is_item and "item" in roles:
        found["item"] = found["item"] or table.find("task")  # crowd-kit's word for an item
        if "annotator" in roles and not named.get("item"):
            found["item"] = _item_column(table, found)
    if found.get("task") == found.get("item"):
        found.pop("task", None)
    return found


def _usual(table: Table, role: str, taken: str) -> str | None:
    if role not in _PLAIN_NAMES:
        return table.find(*HEADERS[role])
    if plain := table.find(*_PLAIN_NAMES[role]):
        return plain
    fitting = [column for name in HEADERS[role] if (column := table.find(name)) and column != taken]
    if len(fitting) > 1:
        raise UserError(
            f"{table.name} has {len(fitting)} columns that could be the {role}: {listed(fitting)}.",
            f"Name it with --{role}-column.",
        )
    if fitting:
        return fitting[0]
    return table.find(*VERDICTS) if role == "answer" else None


def _item_column(table: Table, found: Found) -> str | None:
    """A column called id may number the items, or only the rows."""
    own_id, first = table.find(*ROW_NUMBERS), found["item"]
    rivals = [name for name in table.columns if name and name not in (own_id, *found.values())]
    other = first if first != own_id else found.get("task")
    if own_id is None or not (rivals or other) or fold(first) == "item" or not found["annotator"]:
        return first
    ids, others = table.columns.index(own_id), table.columns.index(other or own_id)
    pairs = Counter((cell_text(row[ids]), cell_text(row[others])) for _, row in table.cells())
    distinct_ids, distinct_others = (len(set(side)) for side in zip(*pairs, ("", ""), strict=True))
    numbers_rows = distinct_ids - 1 == pairs.total()
    if numbers_rows and other:
        return other
    if not numbers_rows and (first == own_id or distinct_ids == distinct_others):
        return own_id
    raise UserError(
        f"{table.name} does not show which column is the item; it has {listed(filter(None, table.columns))}.",
        "Name it with --item-column.",
    )


def column_with_ids(table: Table, ids: Collection[str], first: str) -> str:
    """Of the columns that could be a gold table's items, the one that holds the most of these."""
    fitting = list(dict.fromkeys([first, *filter(None, map(table.find, HEADERS["item"]))]))
    if len(fitting) == 1:
        return first
    wanted, held = set(map(fold, ids)), {name: set[str]() for name in fitting}
    for _, record in table.records():
        for name in fitting:
            held[name].add(fold(record.get(name)))
    return max(fitting, key=lambda name: len(held[name] & wanted))


def lacking(table: Table, role: str, required: Sequence[str], *, can_name: bool) -> UserError:
    inner = [path for _, record in islice(table.records(), 1) for path, _ in records.nested(record)]
    problem = (
        f"{table.name} has no column for the {role}; its columns are {listed(filter(None, table.columns + inner))}."
    )
    if table.has_header and not any(table.find(*names) for names in HEADERS.values()) and _starts_with_data(table):
        return UserError(
            f"{table.name} seems to have no header row, as it starts with {listed(table.columns, 4)}.",
            f"Name its columns in order, as in --header {','.join(required)}.",
        )
    if table.find(*HEADERS["left"]) and table.find("winner") and "left" not in required:
        return UserError(problem, "If it holds preferences between systems, pass --kind preference.")
    if "gold" not in required and len(alike := _sharing_answers(table)) > 1:
        return UserError(
            problem,
            f"If each annotator or each item has a column, pass --answer-columns '{alike[0]}..{alike[-1]}'. "
            f"Otherwise give one row for each answer, and name the column with --{role}-column.",
        )
    return UserError(problem, f"Call that column '{role}'{f', or name it with --{role}-column' if can_name else ''}.")


def _first_values(table: Table) -> list[set[str]]:
    rows = [row for _, row in islice(table.cells(), 200)]
    return [{fold(row[column]) for row in rows} - {""} for column in range(len(table.columns))]


def _starts_with_data(table: Table) -> bool:
    columns = zip(table.columns, _first_values(table), strict=True)
    return any(fold(name) in values or name.isdecimal() for name, values in columns)


def _sharing_answers(table: Table) -> list[str]:
    """A survey's numbered questions, or else the last run of columns that have values in common."""
    values = _first_values(table)
    shared = Counter(value for own in values for value in own)
    if len(numbered := [name for name in table.columns if QUESTION_NUMBER.match(name)]) > 1:
        return numbered
    run: list[str] = []
    for name, own in reversed(list(zip(table.columns, values, strict=True))):
        if any(shared[value] > 1 for value in own) and name and fold(name) not in _PLAIN_GOLDS:
            run.insert(0, name)
        elif run:
            break
    return run

"""Other tools' layouts of answers, turned into one row for each answer."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from annotator.core.errors import UserError
from annotator.core.text import cell_text, counted, fold, json_list, json_text, seconds_in
from annotator.readers import records
from annotator.readers.batches import batched
from annotator.readers.label_columns import marked_columns
from annotator.readers.sources import Source
from annotator.readers.table import Table
from annotator.readers.tables import open_table

_Rows = Callable[[], Iterator[tuple[int, Sequence[Any]]]]
QUESTION_NUMBER = re.compile(r"[Qq]?(\d+)\s*[、.．:：)）](?!\d)")
_APPRAISE = ["annotator", "system", "item", "type", "from", "to", "score", "document", "flag", "spans", "start", "end"]
_APPRAISE_ROW = re.compile(rb"[^,\n]+,[^,\n]+,\d+,(?:TGT|BAD),\w+,\w+,\d+,[^,\n]+,(?:True|False),\"?\[")
_WINNERS = ("model_a", "model_b", "tie")
_NOT_SCORED = re.compile("tutorial|#| canary$")
_LABEL_STUDIO_VALUES = ("choices", "rating", "number", "text")


def _with_rows(table: Table, columns: list[str], rows: _Rows) -> Table:
    return replace(
        table,
        columns=columns,
        whole_columns=None,
        batches=lambda: batched(rows()),
        records=lambda: ((line, dict(zip(columns, row, strict=True))) for line, row in rows()),
    )


def of_known_tool(source: Source, table: Table, *, lists: bool) -> Table:
    if {"annotations", "data"} <= set(table.columns):
        return _label_studio(source, table, lists)
    if status := table.find("AssignmentStatus"):
        return _without_rejected(source, table, table.columns.index(status))
    return table


def of_appraise(source: Source) -> Table | None:
    """Its export, as WMT publishes it: with no header, and with rows of tutorials, checks and fillers."""
    if not _APPRAISE_ROW.match(source.raw):
        return None
    table = open_table(replace(source, options=replace(source.options, headers=[_APPRAISE])), _APPRAISE)

    rows = list(table.cells())
    scored = [(n, row) for n, row in rows if row[3] == "TGT" and not _NOT_SCORED.search(f"{row[1]} {row[7]}")]
    by_time = sorted(scored, key=lambda each: seconds_in(each[1][11]) or 0)
    latest = sorted({tuple(row[:3]): (line, row) for line, row in by_time}.values())
    skipped = counted(len(rows) - len(latest), "row")
    source.note(f"Appraise's export, without {skipped} of tutorials, checks, fillers and ratings that were revised")
    return _with_rows(table, table.columns, lambda: iter(latest))


def of_arenas(table: Table) -> Table:
    """Chatbot Arena's has a column for each winner, and MT-Bench's a row for each turn of a question."""
    if all(marks := [table.find(f"winner_{name}") for name in _WINNERS]) and not table.find("winner"):
        places = [table.columns.index(each or "") for each in marks]

        def winner(row: Sequence[Any]) -> str:
            return " ".join(name for name, n in zip(_WINNERS, places, strict=True) if fold(row[n]) in ("1", "true"))

        table = _with_worked_out(table, "winner", winner)
    if (question := table.find("question_id")) and (turn := table.find("turn")) and not table.find("item"):
        both = table.columns.index(question), table.columns.index(turn)
        table = _with_worked_out(table, "item", lambda row: "/".join(cell_text(row[n]) for n in both))
    return table


def _with_worked_out(table: Table, name: str, cell: Callable[[Sequence[Any]], str]) -> Table:
    return _with_rows(table, [*table.columns, name], lambda: ((line, [*row, cell(row)]) for line, row in table.cells()))


def _without_rejected(source: Source, table: Table, status: int) -> Table:
    """Mechanical Turk's results keep the work that was rejected."""
    if rejected := sum(fold(row[status]) == "rejected" for _, row in table.cells()):
        source.note(f"skipped {counted(rejected, 'row')} marked Rejected")
    return _with_rows(
        table, table.columns, lambda: (row for row in table.cells() if fold(row[1][status]) != "rejected")
    )


def _label_studio(source: Source, table: Table, lists: bool) -> Table:
    """Its full JSON export. Each question of the form is a task, and a cancelled annotation is no answer.

    Where answers are `lists`, an annotation's regions make one answer, as does an annotation with nothing in it.
    """
    rows: list[tuple[int, dict[str, Any]]] = []
    skipped: Counter[str] = Counter()
    for line, task in table.records():
        shown = {"id": task.get("id"), **dict(records.nested({"data": task.get("data")}))}
        try:
            for annotation in task.get("annotations") or ():
                who, results = annotation["completed_by"], annotation["result"]
                if lists and all("start" in each["value"] for each in results):
                    results = [{"from_name": "", "value": {"choices": results}}]
                if annotation.get("was_cancelled") or not results:
                    skipped["cancelled or empty annotation"] += 1
                    continue
                own = shown | {
                    "annotations.completed_by": who.get("email") or who["id"] if isinstance(who, dict) else who,
                    "lead_time": annotation.get("lead_time") if len(results) == 1 else None,
                }
                rows += [
                    (line, own | {"task": each["from_name"], "annotations.result": _value(each)}) for each in results
                ]
        except (LookupError, TypeError, AttributeError):
            raise UserError(
                f"{table.place(line)}: this is not a Label Studio choice, rating, number or text.",
                "Export those questions alone. For marked regions, pass --kind entities.",
            ) from None
    source.note("Label Studio's export", *(f"skipped {counted(count, what)}" for what, count in skipped.items()))
    columns = list(dict.fromkeys(["id", *(key for _, row in rows for key in row)]))
    if len({row["task"] for _, row in rows} - {""}) <= 1 and rows:
        columns.remove("task")
    return _with_rows(table, columns, lambda: ((line, list(map(row.get, columns))) for line, row in rows))


def _value(result: dict[str, Any]) -> Any:
    """Raises IndexError for any other sort, such as a marked region."""
    value = result["value"]
    return [value[key] for key in _LABEL_STUDIO_VALUES if key in value and "start" not in value][0]  # noqa: RUF015


def chosen_columns(table: Table, names: str) -> list[str]:
    """From names with commas between them. FIRST..LAST stands for those two and all between."""
    if not table.find(names) and all(map(table.find, ends := names.split(".."))):
        parts = [ends]
    else:
        parts = [[part] if table.find(part) else part.split("..") for part in re.split("[,，]", names)]
    spans = [[table.columns.index(table.require(end)) for end in part] for part in parts]
    return list(dict.fromkeys(name for span in spans for name in table.columns[min(span) : max(span) + 1] if name))


def one_row_an_answer(table: Table, answers: list[str], across: str, *, keep_empty: bool) -> Table:
    """`across` says what the headers of the `answers` columns are: items or annotators."""
    if repeated := [name for name in answers if table.columns.count(name) > 1]:
        raise UserError(f"{table.name} has several columns named '{repeated[0]}'.", "Rename all but one.")
    numbers = [found[1] for name in answers if (found := QUESTION_NUMBER.match(name))]
    names = numbers if across == "item" and len(set(numbers)) == len(answers) else answers
    places = list(map(table.columns.index, answers))
    kept = [n for n, name in enumerate(table.columns) if name not in answers and fold(name) not in (across, "answer")]

    def rows() -> Iterator[tuple[int, Sequence[Any]]]:
        for line, row in table.cells():
            rest = [row[n] for n in kept]
            yield from (
                (line, [name, row[n], *rest])
                for name, n in zip(names, places, strict=True)
                if keep_empty or cell_text(row[n])
            )

    return _with_rows(table, [across, "answer", *(table.columns[n] for n in kept)], rows)


def one_row_an_entry(table: Table, column: str) -> Table:
    """Each cell of the column lists several people's answers, and a person is known by their place in it."""
    place = table.columns.index(column)
    kept = [n for n, name in enumerate(table.columns) if name != column and fold(name) not in ("annotator", "answer")]

    def rows() -> Iterator[tuple[int, Sequence[Any]]]:
        for line, row in table.cells():
            rest, given = [row[n] for n in kept], json_list(row[place])
            if cell_text(given) and not isinstance(given, list):
                raise UserError(f"{table.place(line)}: '{column}' is not a list.", "Name a column for each annotator.")
            yield from ((line, [n, each, *rest]) for n, each in enumerate(given or (), 1) if each is not None)

    return _with_rows(table, ["annotator", "answer", *(table.columns[n] for n in kept)], rows)


def with_label_columns(table: Table, names: str) -> Table:
    """With one more column, called `names`, that lists which of those columns are marked."""
    places = {name: table.columns.index(name) for name in chosen_columns(table, names)}

    def rows() -> Iterator[tuple[int, Sequence[Any]]]:
        for line, row in table.cells():
            try:
                marked = marked_columns({name: row[place] for name, place in places.items()})
            except UserError as error:
                raise error.at(table.place(line)) from None
            yield line, [*row, None if marked is None else json_text(marked)]

    return _with_rows(table, [*table.columns, names], rows)


def with_column(table: Table, name: str, value: str) -> Table:
    return _with_worked_out(table, name, lambda _: value)

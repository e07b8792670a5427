"""A coordinator's folder, in which commands run in this process."""

import csv
import io
import json
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from annotator.cli import run
from annotator.core.records import Response
from annotator.labelling.worklist import Worklist
from annotator.store.study_file import Store

PANEL = ("mei", "jun", "lan")
LABELS = ("好评", "差评", "中评")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def reviews(count, labels=LABELS):
    return [{"id": n, "评论": f"第{n}条评论，东西还行", "标签": labels[n % len(labels)]} for n in range(count)]


def write_csv(path, rows, encoding="utf-8", **dialect):
    with Path(path).open("w", encoding=encoding, newline="") as out:
        writer = csv.DictWriter(out, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return Path(path)


def write_lines(path, rows):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return Path(path)


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_bytes().split(b"\n") if line.strip()]


class Project:
    """The current folder must be the project's."""

    def attempt(self, *arguments):
        out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", newline=""), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err):
            status = run(list(map(str, arguments)))
        out.flush()
        return Outcome(status, out.buffer.getvalue().decode(), err.getvalue())

    def run(self, *arguments):
        outcome = self.attempt(*arguments)
        assert outcome.status == 0, outcome.err
        return outcome.out

    def refusal(self, *arguments):
        """The message of a command that must fail in two lines at most, and change no file."""
        before = self.files()
        outcome = self.attempt(*arguments)
        assert outcome.status != 0, outcome.out
        assert 1 <= len(outcome.err.splitlines()) <= 2, outcome.err
        assert self.files() == before
        return outcome.err

    def files(self):
        return {path: path.stat().st_size > 10**7 or path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json"))

    def init(self, *options, rows=None, training=3, validation=10, panel=PANEL):
        """A study of made-up reviews."""
        write_csv("reviews.csv", rows or reviews(60))
        counts = ("--training", training, "--validation", validation)
        return self.run(
            "init",
            "--data",
            "reviews.csv",
            "--text",
            "评论",
            "--gold",
            "标签",
            "--annotators",
            ",".join(panel),
            *counts,
            *options,
        )

    def init_task(self, toml, rows, *options, training=0, validation="all", panel=PANEL):
        """A study of one task, given its TOML above `[data]`, then the keys of `[data]`."""
        write_lines("rows.jsonl", rows)
        Path("own.toml").write_text(toml + '\nsplits = { all = ["rows.jsonl"] }\n', encoding="utf-8")
        counts = ("--training", training, "--validation", validation)
        return self.run("init", "--protocol", "own.toml", "--annotators", ",".join(panel), *counts, *options)

    def items(self, *options, phase="validation"):
        rows = map(json.loads, self.run("export", "--format", "items", *options).splitlines())
        return [row for row in rows if phase in (None, row["phase"])]

    def answers(self, *options, phase="validation"):
        rows = csv.DictReader(io.StringIO(self.run("export", "--format", "answers", *options), newline=""))
        return [row for row in rows if phase in (None, row["phase"])]

    def give(self, answer, *options, panel=PANEL, way=None):
        """Import `answer(item, its number in the task, annotator)`. None gives no row, and "" abstains."""
        rows, seen = [], {}
        for item in self.items(*options):
            number = seen[item["task"]] = seen.get(item["task"], -1) + 1
            given = {name: answer(item, number, name) for name in panel}
            rows += [
                {"task": item["task"], "item": item["item"], "annotator": n, "answer": a}
                for n, a in given.items()
                if a is not None
            ]
        return self.run("import", write_csv("given.csv", rows), *options, *(["--options-as", way] if way else []))

    def give_golds(self, *options, wrong_on=0, panel=PANEL):
        return self.give(
            lambda item, number, _: wrong(item) if number < wrong_on else right(item),
            *options,
            panel=panel,
            way="index",
        )

    @contextmanager
    def work(self, name, study="study.db", task=None):
        with Store.open(Path(study)) as store:
            worklist = Worklist(store, name)
            yield worklist.task(task) if task else worklist.tasks[0]

    def train(self, *names, ready=False, study="study.db"):
        for name in names:
            with self.work(name, study) as work:
                answer_all(work, "training")
                if ready:
                    work.say_ready()


def answer_all(work, phase, answer=lambda card: None, most=None, seconds=2.0):
    """`answer` may return None for the first option."""
    for _ in range(most if most is not None else 10**9):
        if (position := work.position(phase)) is None:
            return
        card = work.card(phase, position)
        work.answer(
            phase, position, Response(answer(card) or work.kind.answer.choices(card.item.options)[0].value, seconds)
        )


def right(item):
    """Of a task's several right answers the first, and a set of entities as JSON."""
    gold = item["gold"]
    return gold if not isinstance(gold, list) else json.dumps(gold) if isinstance(gold[0], dict) else gold[0]


def wrong(item, step=1):
    return LABELS[(LABELS.index(item["gold"]) + step) % len(LABELS)]

"""Made-up rows in the layouts of the built-in benchmarks, so that a plain checkout can run every protocol."""

import json
from pathlib import Path

from annotator.core.spec import file_names
from annotator.protocol.load import load_protocol
from tests.support.project import write_csv, write_lines

# The benchmarks of one task, each with its folder.
LONE_TASKS = {
    "cmmlu": "exams/cmmlu", "ceval": "exams/ceval", "yue-mmlu": "cantonese/yue-benchmark",
    "yue-gsm8k": "exams/yue-gsm8k", "cold": "cold",
}  # fmt: skip
_IDIOMS = [f"成语{name}" for name in "甲乙丙丁戊己庚辛壬癸"]
_CHARACTERS = "天地玄黃宇宙洪荒日月盈昃辰宿列張寒來暑往秋收冬藏閏餘成歲律呂調陽雲騰致雨露結為霜"


def _row(task, number):
    labels = [label.value for label in task.labels]
    row = {field.name: f"佢哋嘅{field.name}第{number}句" for field in task.fields}
    row |= {"id": number, task.data.gold: labels[number % len(labels)] if labels else number % 4}
    if task.name == "chid":
        row |= {"content": f"第{number}段，#idiom#。", "candidates": _IDIOMS[:7]}
    elif task.name == "knowledge":
        row |= {letter: f"选项{letter}{number}" for letter in "ABCD"} | {"answer": "ABCD"[number % 4]}
    elif task.name == "cluener":
        row |= {
            "text": f"张三在北京第{number}次开会",
            "label": {"name": {"张三": [[0, 1]]}, "address": {"北京": [[3, 4]]}},
        }
    elif task.name == "yue-gsm8k":
        row |= {"answer": f"1000 + {number} = {1000 + number}\n#### {1000 + number:,}"}
    elif task.fields[0].marks:
        target = {"span1_index": 0, "span1_text": "小明", "span2_index": 3, "span2_text": "他"}
        row |= {"text": f"小明说他有{number}本书。", "target": target}
    return row


def _table(task, path, numbers):
    rows = [_row(task, number) for number in numbers]
    if path.suffix in (".csv", ".tsv"):
        write_csv(path, rows, delimiter="," if path.suffix == ".csv" else "\t")
    else:
        write_lines(path, rows)


def exam_rows(subject, numbers):
    options = [{letter: f"选项{letter}{n}" for letter in "ABCD"} for n in numbers]
    return [
        {"question": f"{subject}第{n}题", **own, "answer": "ABCD"[n % 4]}
        for n, own in zip(numbers, options, strict=True)
    ]


def _exam(task, path, numbers):
    for subject in list(task.data.subjects)[:3]:
        write = write_csv if path.suffix == ".csv" else write_lines
        write(path.with_name(path.name.replace("*", subject)), exam_rows(subject, numbers))


def _aspects(task, path, numbers):
    ratings = [dict.fromkeys(task.data.settings, n % 3 - 1) for n in numbers]
    write_csv(path, [{"id": n, "reviewbody": f"第{n}条评论"} | own for n, own in zip(numbers, ratings, strict=True)])


def _squad(task, path, numbers):
    questions = ({"id": f"Q{n}", "question": "在哪里？", "answers": [{"text": "海淀区"}]} for n in numbers)
    paragraphs = [{"context": f"{each['id']}大学位于海淀区。", "qas": [each]} for each in questions]
    write_lines(path, [{"data": [{"paragraphs": paragraphs}]}])


def _c3(task, path, numbers):
    question = {"question": "男的是什么意思？", "choice": ["同意", "不同意"], "answer": "同意"}
    write_lines(path, [[[[f"{path.stem}第{n}段对话"], [question], str(n)] for n in numbers]])


def _chid(task, path, numbers):
    if "answer" in path.name:
        write_lines(path, [{f"#idiom{n}#": n % 10 for n in numbers}])
    else:
        write_lines(path, [{"content": [f"第{n}段，#idiom{n}#。"], "candidates": _IDIOMS} for n in numbers])


def _parallel(task, path, numbers):
    ending = "喺邊度呀" if path.name.startswith("yue") else "在哪裡啊"
    path.write_text("".join(f"# parallel_id = {n}\n# text = 第{n}個人{ending}\n\n" for n in numbers), encoding="utf-8")


def _sayings(task, path, numbers):
    for number in numbers[: len(_CHARACTERS) // 2]:
        entry = {"id": number, "term": f"第{number}句上半", "answer": _CHARACTERS[2 * number : 2 * number + 2]}
        text = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in entry.items())
        path.with_name(f"{number}.md").write_text(f"---\n{text}---\n", encoding="utf-8")


_LAYOUTS = {
    "table": _table, "aspects": _aspects, "squad": _squad, "c3": _c3, "chid": _chid, "parallel": _parallel,
    "sayings": _sayings, "exam": _exam,
}  # fmt: skip


def write_benchmarks(root):
    """As `data/` of the real data is laid out: 130 rows to validate on, and 35 others to train on."""
    for protocol in ("fewclue", "clue", "cantonese", *LONE_TASKS):
        for task in (each for each in load_protocol(protocol).tasks if each.data.splits):
            folder = Path(root, LONE_TASKS.get(protocol) or Path(protocol, task.data.folders[0]))
            first_split = next(iter(task.data.splits.values()))
            for choices, numbers in ((first_split, range(130)), (task.data.training, range(1000, 1035))):
                for name in file_names(choices[0]) if choices else ():
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    _LAYOUTS[task.data.layout](task, folder / name, numbers)
    return root

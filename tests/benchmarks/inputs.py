"""Every input on real data: python -m tests.benchmarks.inputs [BENCHMARK]...

They are keys, page_keys, page_screens, judging_keys, entity_keys and page_size.
"""

import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import mean, median

from annotator.labelling.assist import Assist
from tests.benchmarks.browsers import counting_bytes
from tests.benchmarks.measure import data_folder, key_time, milliseconds, scratch, until
from tests.benchmarks.stopwatch import key_times, stopwatch
from tests.support.project import read_lines, write_lines
from tests.support.serving import Server, chromium, invite
from tests.support.terminal import BACKSPACE, ENTER, RIGHT, SHIFT_RIGHT, Terminal, ctrl

DATA = data_folder()
_ITEMS = 41
_CLUENER = ("--protocol", "clue", "--task", "cluener", "--data", DATA / "clue")
_EMOTIONS = ("--data", DATA / "ratings/brighter-chn/track_a_dev.csv", "--text", "text", "--gold", "anger..surprise")
_PAIRS = ("--data", DATA / "ratings/usts/ustsc_test.json", "--text", "s1", "--text", "s2", "--gold", "mean_score")
_MORE = "时间,日期,金额,比例,产品,事件,语言,法律,疾病,药物,食物,动物,植物,颜色,歌曲,地名,货币,数量,节日"
_MANY = ("--data", DATA / "ratings/brighter-chn/track_a_dev.csv", "--text", "text", "--labels", _MORE)
# For each input: its study, the keys that make an answer, and the key that sends it.
_INPUTS = {
    "Lettered options (CMMLU)": (("--protocol", "cmmlu", "--data", DATA / "exams/cmmlu"), [], "b"),
    "A rating by digit (USTS)": ((*_PAIRS, "--scale", "0:5"), [], "3"),
    "A typed rating (USTS)": ((*_PAIRS, "--scale", "0:5:0.1"), [*"3.5"], ENTER),
    "Any of 6 labels (BRIGHTER)": ((*_EMOTIONS, "--kind", "multi-label"), [*"131"], ENTER),
    "Any of 19 labels": ((*_MANY, "--kind", "multi-label"), [*"dm12"], ENTER),
    "Entities, 10 labels (CLUENER)": (_CLUENER, ["z", BACKSPACE, RIGHT, "1", RIGHT, SHIFT_RIGHT, "2"], ENTER),
    "Entities, 19 labels": ((*_MANY, "--kind", "entities"), [RIGHT, SHIFT_RIGHT, *" dm1"], ENTER),
    "A span (CMRC 2018)": (("--protocol", "clue", "--task", "cmrc2018", "--data", DATA / "clue"), [RIGHT] * 2, ENTER),
}
_TRANSLATIONS = ("--outputs", DATA / "replies/yue-trans")
_SIDE_BY_SIDE = ("--kind", "rating", "--scale", "1:5", "--criteria", "準確,流暢", "--side-by-side")
_JUDGING = {
    "A preference between two translations": (("--kind", "preference", *_TRANSLATIONS), [], "2"),
    "Translations rated side by side": ((*_SIDE_BY_SIDE, *_TRANSLATIONS), [], "2"),
}
_IN_A_BROWSER = {ENTER: "Enter", BACKSPACE: "Backspace", RIGHT: "ArrowRight", SHIFT_RIGHT: "Shift+ArrowRight"}
_PAGE_DOWN = "\x1b[6~"


def start(project, *options, items=_ITEMS):
    Path("study.db").unlink(missing_ok=True)
    project.run("init", *options, "--annotators", "a", "--training", 0, "--validation", items)


def edit_time(app, key):
    """Until the frame that the key causes, at a typist's pace."""
    app.pump(0.11)
    began = time.perf_counter()
    app.send(key)
    return until(app, "\x1b[", began)


def keys(project):
    for name, (options, making, sending) in _INPUTS.items():
        start(project, *options)
        edits, answers = [], []
        with Terminal("label") as app:
            app.wait_for("F1 Help")
            app.press(ENTER, then="Enter Continue")
            app.press(ENTER, then=f" 1/{_ITEMS}")
            for number in range(2, _ITEMS + 1):
                edits += [edit_time(app, key) for key in making]
                answers.append(key_time(app, sending, f" {number}/{_ITEMS}"))
        print(f"| {name} | {milliseconds(edits) if edits else ''} | {milliseconds(answers)} |", flush=True)


@contextmanager
def first_item_in_browser(project, watched):
    """With a stopwatch that stops when the text of `watched` changes."""
    with Server() as server, chromium() as browser:
        page = browser.new_page()
        page.add_init_script(stopwatch("keydown", f"document.querySelector('{watched}')?.textContent", watched))
        page.goto(f"{server.url}/#{invite(project, 'a')}")
        page.click("[data-do=task]")
        page.click("[data-do=start]")
        yield page


def press_all(page, keys):
    for key in keys:
        page.keyboard.press(_IN_A_BROWSER.get(key, key))
        page.wait_for_timeout(60)


def page_keys(project):
    """The key that sends, in Chromium."""
    for name, (options, making, sending) in (_INPUTS | _JUDGING).items():
        start(project, *options)
        with first_item_in_browser(project, "#count") as page:
            times = key_times(page, _IN_A_BROWSER.get(sending, sending), 20, partial(press_all, page, making))
        print(f"| {name} | {milliseconds(times)} |", flush=True)


def page_screens(project):
    """From an item to each other screen, with 100 items and with 1,000."""
    for items in (100, 1000):
        start(project, *_CLUENER, items=items)
        with first_item_in_browser(project, "#screen") as page:
            for name, key in {"guidelines": "g", "notes": "d", "overview": "o", "flag": "]", "pause": "s"}.items():
                times = []
                for _ in range(4):
                    page.wait_for_selector("#item")
                    times += key_times(page, f"Control+{key}", 1)
                    page.keyboard.press("Control+s" if name == "pause" else "Escape")
                print(f"| {items:,} items, {name} | {1000 * median(times):.0f} ms |", flush=True)


def long_outputs(length):
    """LLMFAO's answers, joined under headings up to this many characters."""
    answers = [row["result"] for row in read_lines(DATA / "judging/llmfao/results.jsonl") if row["result"]]

    def joined(first):
        return "".join(f"## Part {n}\n\n{text}\n\n" for n, text in enumerate(answers[first : first + 200]))[:length]

    rows = [{"prompt": f"Question {n}", "sysA": joined(20 * n), "sysB": joined(20 * n + 3)} for n in range(_ITEMS)]
    return "--data", write_lines(f"long-{length}.jsonl", rows), "--text", "prompt", "--outputs", "sysA,sysB"


def judging_keys(project):
    """Half of the answers are given with the differences marked. The first column is for scrolling."""
    sources = {"translations": _TRANSLATIONS} | {f"Markdown of {n:,}": long_outputs(n) for n in (3000, 20_000)}
    for source, outputs in sources.items():
        for name, options in {"Preference": ("--kind", "preference"), "Side by side": _SIDE_BY_SIDE}.items():
            start(project, *options, *outputs)
            scrolls, answers = [], []
            with Terminal("label") as app:
                app.wait_for("F1 Help")
                app.press(ENTER, then="Enter Continue")
                app.press(ENTER, then=" 1/")
                for number in range(2, _ITEMS):
                    if number == _ITEMS // 2:
                        app.press(ctrl("e"), then="Hide differences")
                    if outputs is not _TRANSLATIONS:
                        app.pump(0.3)
                        scrolls.append(edit_time(app, _PAGE_DOWN))
                    answers.append(key_time(app, "2", f" {number}/"))
            print(
                f"| {name}, {source} | {milliseconds(scrolls) if scrolls else ''} | {milliseconds(answers)} |",
                flush=True,
            )


def fewest_keys(assist, field, initials, entity, marked):
    """Its first initials, then ↓ to its place, then its label's digit. None if no search finds it."""
    wanted = entity.start, entity.end
    searches = ["".join(initials[entity.start : end]) for end in range(entity.start + 1, entity.end + 1)]
    found = ((query, assist.entity_places(field, query, marked, by_word=True)) for query in searches)
    return min((len(query) + places.index(wanted) + 1 for query, places in found if wanted in places), default=None)


def entity_keys(project):
    start(project, *_CLUENER, items="all")
    golds, counts = {item["item"]: item["gold"] for item in project.items()}, defaultdict(list)
    with project.work("a") as work:
        field = work.spec.fields[0].name
        for position in range(len(golds)):
            item = work.card("validation", position).item
            assist, text, marked = Assist(work.kind, item), item.fields[field], []
            edges = sorted({0, *assist.word_starts(field), len(text)})
            initials = [(sound or glyph)[0] for sound, glyph in zip(item.analyses[field].readings, text, strict=True)]
            for entity in sorted(work.kind.answer.parse(golds[item.id], ())):
                is_word = [each for each in edges if entity.start <= each <= entity.end] == [entity.start, entity.end]
                counts["One word" if is_word else "Others"].append(fewest_keys(assist, field, initials, entity, marked))
                marked.append(entity)
    for sort, own in counts.items():
        found = [each for each in own if each]
        print(
            f"| {sort}: {len(own):,} entities, {len(found):,} found by search | median {median(found):.0f} keys,"
            f" mean {mean(found):.2f}; {sum(each <= 3 for each in found) / len(own):.1%} in three at most |"
        )


def page_size(project):
    _page_size(project, "entities", _CLUENER, "#labels .digit")
    _page_size(project, "side by side", (*_SIDE_BY_SIDE, *_TRANSLATIONS), ".output")


def _page_size(project, name, options, drawn):
    start(project, *options)
    with Server() as server, chromium() as browser:
        page = browser.new_page()
        sizes = counting_bytes(page)
        page.goto(f"{server.url}/#{invite(project, 'a')}")
        page.click("[data-do=task]")
        page.click("[data-do=start]")
        page.wait_for_selector(drawn)
        print(f"| Loaded up to the first item, {name} | {sum(sizes) / 1e3:.1f} kB |")


if __name__ == "__main__":
    for benchmark in (keys, page_keys, page_screens, judging_keys, entity_keys, page_size):
        if benchmark.__name__ in sys.argv or len(sys.argv) == 1:
            with scratch() as folder:
                benchmark(folder)

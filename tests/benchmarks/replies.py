"""The reply reader's time on texts made to slow it, at two lengths: python -m tests.benchmarks.replies"""

import time
from itertools import product

from tests.replies.test_reading import PIECES, TASKS, reading


def seconds(reply, task):
    began = time.perf_counter()
    reading(reply, **task)
    return time.perf_counter() - began


if __name__ == "__main__":
    for task in TASKS:
        reading("答案是十八", **task)
        units = [*PIECES, *("".join(pair) for pair in product(("答案是", "A", "1", "\n", "因此"), PIECES))]
        slowest = sorted(units, key=lambda unit: seconds(unit * (2000 // len(unit)), task))[-3:]
        short, long = (max(seconds(unit * (size // len(unit)), task) for unit in slowest) for size in (10**4, 10**5))
        print(f"| {task} | {1000 * short:.0f} ms | {1000 * long:.0f} ms | {long / short:.0f}x |")

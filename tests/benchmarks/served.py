"""Many annotators on one server, on loopback, for a minute: python -m tests.benchmarks.served page|ssh PEOPLE

Through the page's socket each answers every ten seconds, and pings every second as the page does. Over SSH each
answers every two seconds.
"""

import asyncio
import random
import re
import resource
import sys
import time
from contextlib import AsyncExitStack

import asyncssh
import psutil

from tests.benchmarks.measure import data_folder, memory_of, milliseconds, scratch
from tests.support.serving import Server
from tests.support.tabs import socket_to
from tests.support.terminal import READING_TIME

_SECONDS = 60


class OverSsh:
    pace = 2

    async def start(self, stack, server, secret):
        options = {"known_hosts": None, "client_keys": None, "config": None, "agent_path": None}
        connection = await stack.enter_async_context(
            asyncssh.connect("127.0.0.1", server.ssh_port, username="x", password=secret, **options)
        )
        self._app = await connection.create_process(term_type="xterm", term_size=(80, 24), errors="replace")
        for marker in ("Open", "Continue"):
            await self._app.stdout.readuntil(marker)
            await asyncio.sleep(READING_TIME)
            self._app.stdin.write("\r")
        await self._app.stdout.readuntil(" 1/100")

    async def idle(self, until):
        await asyncio.sleep(max(until - time.perf_counter(), READING_TIME))

    async def answer(self, number):
        self._app.stdin.write("1")
        await self._app.stdout.readuntil(f" {number + 1}/100")


class OnPage:
    pace = 10

    async def start(self, stack, server, secret):
        self._page = await stack.enter_async_context(socket_to(server, secret))
        await self._page.start("eprstmt")

    async def idle(self, until):
        await asyncio.sleep(max(until - time.perf_counter(), 0) % 1)
        while until - time.perf_counter() > 0.5:
            await self._page.exchange("")
            await asyncio.sleep(min(until - time.perf_counter(), 1))

    async def answer(self, number):
        assert f"Item {number} saved" in (await self._page.do("answer", "Positive", worked=self.pace))["message"]


async def work(client, dice):
    """Each answer falls anywhere in its own stretch of time, so that they bunch as people's do."""
    times, began = [], time.perf_counter() + 1
    for number in range(_SECONDS // client.pace):
        await client.idle(began + client.pace * (number + dice.random()))
        pressed = time.perf_counter()
        await client.answer(number + 1)
        times.append(time.perf_counter() - pressed)
    return times


async def main(project, way, people):
    options = ("--task", "eprstmt", "--data", data_folder() / "fewclue", "--training", 0)
    project.run("init", "--protocol", "fewclue", "--annotators", ",".join(f"p{n}" for n in range(people)), *options)
    secrets = re.findall(r"#(\w+)", project.run("invite"))
    with Server("--max-connections", people) as server:
        process, clients = psutil.Process(server.process.pid), [way() for _ in secrets]
        async with AsyncExitStack() as stack:
            for client, secret in zip(clients, secrets, strict=True):
                await client.start(stack, server, secret)
            process.cpu_percent()
            each = await asyncio.gather(*(work(client, random.Random(n)) for n, client in enumerate(clients)))
            busy, memory = process.cpu_percent(), sum(memory_of(own.pid) for own in (process, *server.apps()))
            server.process.kill()
    times = [one for own in each for one in own]
    stored = f"{len(project.answers()):,} of {len(times):,}"
    print(f"| {people:,} | {stored} | {milliseconds(times)} | {memory:,.0f} MB | {busy:.0f}% |")


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with scratch() as folder:
        asyncio.run(main(folder, {"page": OnPage, "ssh": OverSsh}[sys.argv[1]], int(sys.argv[2])))

"""Many annotators on one server, on loopback, for a bounded time: python -m tests.benchmarks.served [PEOPLE]

Half come in over SSH and half over the browser's WebSocket. Each answers every two seconds.
"""

import asyncio
import random
import sys
import time
from contextlib import AsyncExitStack

import aiohttp
import asyncssh
import psutil

from tests.benchmarks.measure import data_folder, memory_of, milliseconds, scratch
from tests.support.serving import Server, invite
from tests.support.terminal import READING_TIME

_ANSWERS, _PACE_SECONDS = 30, 2


class Client:
    def __init__(self, send, receive):
        self.send, self._receive = send, receive

    async def until(self, marker):
        received = b""
        async with asyncio.timeout(60):
            while marker.encode() not in received:
                received += await self._receive()


async def over_ssh(stack, server, secret):
    options = {"known_hosts": None, "client_keys": None, "config": None, "agent_path": None}
    connection = await stack.enter_async_context(
        asyncssh.connect("127.0.0.1", server.ssh_port, username="x", password=secret, **options)
    )
    process = await connection.create_process(term_type="xterm", term_size=(80, 24), encoding=None)

    async def send(keys):
        process.stdin.write(keys.encode())

    return Client(send, lambda: process.stdout.read(1 << 16))


async def over_websocket(stack, server, secret):
    session = await stack.enter_async_context(aiohttp.ClientSession())
    socket = await session.ws_connect(f"{server.url}/ws", protocols=["annotate", secret], origin=server.url)
    frames = asyncio.Queue()

    async def keep_reading():  # which also answers the server's pings
        async for message in socket:
            frames.put_nowait(message.data)

    stack.callback(asyncio.create_task(keep_reading()).cancel)
    return Client(lambda keys: socket.send_json(["stdin", keys]), frames.get)


async def answer(client, dice):
    times, due = [], time.perf_counter() + READING_TIME + dice.random() * _PACE_SECONDS
    for number in range(2, _ANSWERS + 2):
        await asyncio.sleep(max(due - time.perf_counter(), READING_TIME))
        due += _PACE_SECONDS
        began = time.perf_counter()
        await client.send(dice.choice("12"))
        await client.until(f" {number}/100")
        times.append(time.perf_counter() - began)
    return times


async def main(project, people):
    names = [f"p{number}" for number in range(people)]
    options = ("--task", "eprstmt", "--data", data_folder() / "fewclue", "--training", 0)
    project.run("init", "--protocol", "fewclue", "--annotators", ",".join(names), *options)
    with Server("--max-connections", people) as server:
        async with AsyncExitStack() as stack:
            clients = []
            for number, name in enumerate(names):
                client = await (over_ssh, over_websocket)[number % 2](stack, server, invite(project, name))
                for marker, keys in (("Open", "\r"), ("Continue", "\r"), (" 1/100", "")):
                    await client.until(marker)
                    await asyncio.sleep(READING_TIME if keys else 0)
                    await client.send(keys)
                clients.append(client)
            psutil.cpu_percent()
            each = await asyncio.gather(*(answer(client, random.Random(n)) for n, client in enumerate(clients)))
            busy, most = psutil.cpu_percent(), max(memory_of(app.pid) for app in server.apps())
        await asyncio.sleep(10)
        assert server.apps() == []
    times = [one for own in each for one in own]
    print(
        f"| {people} | {len(project.answers()):,} of {len(times):,} | "
        f"{milliseconds(times)} | {most:.0f} MB | {busy:.0f}% |"
    )


if __name__ == "__main__":
    with scratch() as folder:
        asyncio.run(main(folder, min(int(sys.argv[1]) if sys.argv[1:] else 50, 200)))

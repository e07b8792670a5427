"""A bad link on loopback: it delays traffic, delivers it in bunches, or stalls."""

import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue


@dataclass
class Direction:
    delay: float = 0.0
    bunch: float = 0.0
    stalled_until: float = 0.0

    def stall(self, seconds):
        self.stalled_until = time.monotonic() + seconds

    def due(self):
        at = max(time.monotonic() + self.delay, self.stalled_until)
        return at + (-at % self.bunch if self.bunch else 0)


class Relay:
    """`up` leads to the server, and `down` back. `edit` may change what passes, as a proxy changes headers."""

    def __init__(self, port, edit=lambda data: data):
        self._edit = edit
        self.up, self.down = Direction(), Direction()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._sockets = [self._listener]
        self.is_cut = False
        _start(self._accept, port)

    def cut(self):
        """Drop every connection, and refuse new ones until `is_cut` is cleared."""
        self.is_cut = True
        for each in self._sockets[1:]:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self, port):
        while True:
            client = self._listener.accept()[0]
            if self.is_cut:
                client.close()
            else:
                _start(self._connect, client, port)

    def _connect(self, client, port):
        server = socket.create_connection(("127.0.0.1", port))
        self._sockets += [client, server]
        for source, target, direction in ((client, server, self.up), (server, client, self.down)):
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            queue = SimpleQueue()
            _start(_take, source, direction, queue, self._edit)
            _start(_deliver, queue, target)


def _take(source, direction, queue, edit):
    try:
        while data := source.recv(1 << 16):
            queue.put((direction.due(), edit(data)))
    finally:
        queue.put((0, b""))


def _deliver(queue, target):
    while (entry := queue.get())[1]:
        time.sleep(max(entry[0] - time.monotonic(), 0))
        target.sendall(entry[1])
    target.shutdown(socket.SHUT_WR)


def _start(work, *arguments):
    def run():
        with suppress(OSError):  # the test has ended
            work(*arguments)

    threading.Thread(target=run, daemon=True).start()

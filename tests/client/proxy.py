"""A loopback TCP proxy that breaks a connection just as an action goes through it."""

import contextlib
import queue
import re
import select
import socket
import threading
from collections import Counter

# The start of an Action inside a PlayRequest. Without TLS it travels as it is.
_ACTION = re.compile(rb"\x12.\n.([0-9]+\.[0-9]+)\x10", re.DOTALL)


class Proxy:
    def __init__(self, address):
        host, _, port = address.rpartition(":")
        self._target = host, int(port)
        self._server = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._server.getsockname()[1]}"
        # How often the client has sent an action for each turn.
        self.sent = Counter()
        self._pairs = set()
        self._traps, self._caught = queue.SimpleQueue(), queue.SimpleQueue()
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        _shut(self._server)
        self._server.close()
        self.cut()

    def lose_next(self, what):
        """Loses the next "action", or its "receipt", and all else until `cut`. Returns the turn id."""
        self._traps.put(what)
        return self._caught.get(timeout=120)

    def cut(self):
        for pair in self._pairs.copy():
            _shut(*pair)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                pair = self._server.accept()[0], socket.create_connection(self._target)
                self._pairs.add(pair)
                threading.Thread(target=self._carry, args=pair, daemon=True).start()

    def _carry(self, client, server):
        is_dead = False
        with client, server, contextlib.suppress(OSError):
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := (source := select.select([client, server], [], [])[0][0]).recv(65536):
                if is_dead:
                    continue
                turn_ids = [id.decode() for id in _ACTION.findall(data)] if source is client else []
                is_new = any(id not in self.sent for id in turn_ids)
                self.sent.update(turn_ids)
                trap = self._traps.get() if is_new and not self._traps.empty() else None
                if trap != "action":
                    (server if source is client else client).sendall(data)
                if trap:
                    is_dead = True
                    self._caught.put(turn_ids[-1])
        self._pairs.discard((client, server))


def _shut(*sockets):
    for each in sockets:
        with contextlib.suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)

"""Who may keep a connection to the public ports. One that has yet to show a good token is a stranger's."""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import Iterator

from poque.errors import Code, Refusal
from poque.gateway import limits
from poque.gateway.sockets import Socket, Sockets, plain_peer
from poque.runtime.process import open_files
from poque.runtime.process.credentials import HOUSE
from poque.runtime.process.problems import Problems
from poque.runtime.rpc.door import Peer
from poque.v1.account_pb2 import ROLE_DIRECTOR, Account

# For Redis's pool, the other services, and the process's own files.
_OWN_FILES = 72
_SWEEP_EVERY_S = 1
_FILES_BETWEEN_TURNS = 128
# Time enough to show a token, while others wait for the room.
_CROWDED_STRANGER_S = 3


class Connections:
    def __init__(self, problems: Problems) -> None:
        self.public_ports: set[int] = set()
        self._files = open_files.limit()
        # Strangers need room too: to be told that the gateway is full, or to prove to be a director.
        self._strangers_room = max(48, self._files // 16)
        self._most_signed_in = max(8, self._files - _OWN_FILES - self._strangers_room)
        self.most = self._most_signed_in + self._strangers_room
        self._problems = problems
        self._sockets = Sockets()
        self._found: dict[int, Socket] = {}
        # The house bots' and the web bridge's, which come by the internal port.
        self._internal: set[Peer] = set()
        # When each signed in, when each stranger was first seen, and when their last call ended.
        self._signed_in: dict[Peer, float] = {}
        self._came_at: dict[Peer, float] = {}
        self._called_at: dict[Peer, float] = {}
        self._calling: Counter[Peer] = Counter()

    @contextlib.contextmanager
    def call(self, peer: Peer, account: Account) -> Iterator[None]:
        """Lasts as long as a call. The account is empty if the call needs no token."""
        if account.id and peer not in self._signed_in and peer not in self._internal:
            self._sign_in(peer, account)
        self._calling[peer] += 1
        try:
            yield
        finally:
            self._called_at[peer] = time.monotonic()
            self._calling[peer] -= 1
            if not self._calling[peer]:
                del self._calling[peer]

    def note_fetch(self, peer: Peer) -> None:
        """A browser that is fetching the app's files shows no token, and yet is not idle."""
        self._called_at[plain_peer(peer)] = time.monotonic()

    async def tend(self) -> None:
        while True:
            await asyncio.sleep(_SWEEP_EVERY_S)
            began = time.monotonic()
            await self._find_sockets()
            public = {each.peer: each for each in self._found.values() if each.own_port in self.public_ports}
            self._internal = {each.peer for each in self._found.values()} - public.keys()
            self._signed_in = {p: at for p, at in self._signed_in.items() if p in public or at > began}
            self._came_at = {p: self._came_at.get(p, began) for p in public if p not in self._signed_in}
            self._called_at = {p: at for p, at in self._called_at.items() if p in self._came_at}
            for peer in self._unwelcome(began):
                self._sockets.hang_up(public[peer])
            self._report()

    def _sign_in(self, peer: Peer, account: Account) -> None:
        is_always_welcome = account.role == ROLE_DIRECTOR or account.id == HOUSE
        if len(self._signed_in) >= self._most_signed_in and not is_always_welcome:
            message = "The platform has no room for another connection. Try later, or tell its operator."
            raise Refusal(Code.RESOURCE_EXHAUSTED, "GATEWAY_FULL", message)
        self._signed_in[peer] = time.monotonic()

    async def _find_sockets(self) -> None:
        found = {}
        for count, descriptor in enumerate(open_files.descriptors(), 1):
            if each := self._sockets.at(descriptor, self._found.get(descriptor)):
                found[descriptor] = each
            if not count % _FILES_BETWEEN_TURNS:
                await asyncio.sleep(0)
        self._found = found

    def _unwelcome(self, now: float) -> list[Peer]:
        """Strangers who are idle. In a crowd, also those who linger, and the earliest of too many."""
        strangers = sorted(self._came_at, key=self._came_at.__getitem__)
        surplus = len(self._signed_in) + len(strangers) - (self.most - self._strangers_room // 2)
        is_crowded = len(self._signed_in) + len(strangers) > self._most_signed_in

        def is_unwelcome(place: int, peer: Peer) -> bool:
            came_at = self._came_at[peer]
            if is_crowded and now - came_at >= _CROWDED_STRANGER_S:
                return True
            idle_s = now - self._called_at.get(peer, came_at)
            return peer not in self._calling and (place < surplus or idle_s >= limits.STRANGER_S)

        return [peer for place, peer in enumerate(strangers) if is_unwelcome(place, peer)]

    def _report(self) -> None:
        message = (
            f"A gateway is at or near the {self._most_signed_in:,} connections that its {self._files:,} open"
            f" files allow. Past them only directors get in, and play goes on. {open_files.RAISE_IT}"
        )
        is_near = len(self._signed_in) >= self._most_signed_in * open_files.NEARLY_ALL
        self._problems.set("CONNECTIONS_LOW", message if is_near else None)

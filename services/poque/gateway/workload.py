"""The work and the bytes in flight, by account. A call waits its turn unread, and so costs next to nothing.

Waiting comes before refusing: a refused flood comes straight back, and a patient client needs no retries.
Work is measured and not estimated, so a new kind of call is counted with no more said.
"""

import asyncio
import contextlib
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from typing import TypeVar

from poque.errors import Code, Refusal
from poque.gateway import limits

Result = TypeVar("Result")

_STUDY_SERVICES = ("/poque.v1.EvaluatorService/", "/poque.v1.HistoryService/")
# About what it costs to receive, parse and pass on a byte.
_BYTE_S = 1 / 50e6
_FORGET_EVERY_S = 10


class Lane(Enum):
    """An account's calls wait only behind its own of the same lane."""

    PLAY = auto()
    # Lists, histories and odds.
    STUDY = auto()
    OTHER = auto()


@cache
def lane_of(method: str) -> Lane:
    if method.startswith("/poque.v1.PlayService/"):
        return Lane.PLAY
    is_study = method.startswith(_STUDY_SERVICES) or method.rpartition("/")[2].startswith("List")
    return Lane.STUDY if is_study else Lane.OTHER


@dataclass
class _Usage:
    """Of one account in one lane."""

    # By whether the call is the web bridge's, which holds one place while its gRPC call takes another.
    places: dict[bool, asyncio.Semaphore]
    calls: int = 0
    waiting: int = 0
    held_bytes: int = 0
    # When its share of time will have paid for all of its work so far.
    paid_at: float = 0.0


@dataclass
class _Totals:
    """Of all accounts in one lane."""

    waiting: int = 0
    held_bytes: int = 0
    # By service, so that one that is down or slow holds up no calls to another.
    studying: defaultdict[str, asyncio.Semaphore] = field(
        default_factory=lambda: defaultdict(lambda: asyncio.Semaphore(limits.STUDIES_A_SERVICE))
    )


class Ticket:
    def __init__(self, method: str, usage: _Usage, totals: _Totals, share: Callable[[], float]) -> None:
        self._method, self._usage, self._totals, self._share = method, usage, totals, share
        self._place: asyncio.Semaphore | None = None
        self._held_bytes = 0

    async def wait(self, place: asyncio.Semaphore) -> None:
        usage, totals = self._usage, self._totals
        # An account's first call may always wait, whatever the others have queued.
        if usage.waiting >= limits.WAITING_CALLS or (usage.waiting and totals.waiting >= limits.ALL_WAITING):
            raise _too_much_work()
        usage.waiting += 1
        totals.waiting += 1
        try:
            async with asyncio.timeout(limits.WAIT_S):
                await place.acquire()
                self._place = place
                while (owed_s := usage.paid_at - time.monotonic() - limits.SAVED_S) > 0:
                    await asyncio.sleep(owed_s)
        except TimeoutError:
            raise _too_much_work() from None
        finally:
            usage.waiting -= 1
            totals.waiting -= 1

    def hold(self, size: int) -> None:
        if size <= limits.UNREAD_BYTES:
            return
        self.charge(size * _BYTE_S)
        more = max(0, size - self._held_bytes)
        if self._usage.held_bytes + more > limits.BYTES_A_CALLER:
            raise _too_much_work()
        if self._totals.held_bytes + more > limits.ALL_BYTES:
            raise _busy()
        self._count_bytes(more)

    def charge(self, seconds: float) -> None:
        if (share := self._share()) < 1:
            now, usage = time.monotonic(), self._usage
            # The debt has a limit, so that one who makes a call at a time is slowed and never refused.
            latest = now + limits.SAVED_S + limits.LONGEST_PAUSE_S
            usage.paid_at = min(max(usage.paid_at, now) + seconds / share, latest)

    async def run(self, work: Awaitable[Result]) -> Result:
        if lane_of(self._method) is not Lane.STUDY:
            return await work
        # A service's thread works on though its caller hangs up, so the call keeps its place to the end.
        task = asyncio.create_task(self._study(work))
        try:
            return await asyncio.shield(task)
        finally:
            await asyncio.gather(task, return_exceptions=True)

    def step_aside(self) -> None:
        if self._place:
            self._place.release()
            self._place = None

    def close(self) -> None:
        self.step_aside()
        self._count_bytes(-self._held_bytes)

    async def _study(self, work: Awaitable[Result]) -> Result:
        async with self._totals.studying[self._method.rpartition("/")[0]]:
            began, is_owed = time.monotonic(), True
            try:
                return await work
            except Refusal as refusal:
                # Waiting for a service that is down is no one's work.
                is_owed = refusal.code is not Code.UNAVAILABLE
                raise
            finally:
                if is_owed:
                    self.charge(time.monotonic() - began)

    def _count_bytes(self, more: int) -> None:
        self._held_bytes += more
        self._usage.held_bytes += more
        self._totals.held_bytes += more


class Workload:
    def __init__(self) -> None:
        # The accounts that have a stream open on an entry. The house is not among them.
        self.playing: set[str] = set()
        self._usage: dict[tuple[str, Lane], _Usage] = {}
        self._totals = {lane: _Totals() for lane in Lane}

    @contextlib.asynccontextmanager
    async def turn(
        self, method: str, caller: str, *, is_director: bool = False, by_web: bool = False
    ) -> AsyncIterator[Ticket]:
        def share() -> float:
            if len(self.playing) == (caller in self.playing):
                return 1
            return limits.DIRECTORS_SHARE if is_director else limits.PLAYERS_SHARE

        usage = self._usage_of(caller, lane_of(method))
        usage.calls += 1
        ticket = Ticket(method, usage, self._totals[lane_of(method)], share)
        try:
            await ticket.wait(usage.places[by_web])
            yield ticket
        finally:
            ticket.close()
            usage.calls -= 1

    async def forget_the_idle(self) -> None:
        while True:
            await asyncio.sleep(_FORGET_EVERY_S)
            now = time.monotonic()
            self._usage = {key: each for key, each in self._usage.items() if each.calls or each.paid_at > now}

    def _usage_of(self, caller: str, lane: Lane) -> _Usage:
        if (caller, lane) not in self._usage:
            at_once = limits.STUDIES_AT_ONCE if lane is Lane.STUDY else limits.CALLS_AT_ONCE
            self._usage[caller, lane] = _Usage({web: asyncio.Semaphore(at_once) for web in (False, True)})
        return self._usage[caller, lane]


def _too_much_work() -> Refusal:
    message = "Your account has too much work in flight. Make fewer calls at once, and try this one again."
    return Refusal(Code.RESOURCE_EXHAUSTED, "TOO_MANY_IN_FLIGHT", message)


def _busy() -> Refusal:
    message = "Too many large requests are in flight. Try again shortly."
    return Refusal(Code.RESOURCE_EXHAUSTED, "GATEWAY_BUSY", message)

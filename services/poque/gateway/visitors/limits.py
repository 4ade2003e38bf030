"""How much visitors may ask. With no token, only their hosts tell them apart."""

import contextlib
import ipaddress
import time
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from poque.errors import Code, Refusal
from poque.gateway.limits import STREAMS_A_CALLER, RateLimit
from poque.gateway.visitors.access import WATCH


class Allowance(NamedTuple):
    calls_a_second: int
    streams: int
    whose: str


# A club's whole room may be behind one address.
OF_A_HOST = Allowance(calls_a_second=20, streams=16, whose="Visitors at one address")
OF_ALL = Allowance(calls_a_second=60, streams=STREAMS_A_CALLER, whose="Visitors")
SAVED_S = 5
_FORGET_EVERY_S = 60


class VisitorLimit:
    def __init__(self, allowance: Allowance) -> None:
        self._allowance = allowance
        self._streams: Counter[str] = Counter()
        self._forget_calls()

    @contextlib.contextmanager
    def call(self, method: str, host: str = "") -> Iterator[None]:
        """Lasts as long as the call."""
        if time.monotonic() > self._forget_at:
            self._forget_calls()
        network, streams = network_of(host), int(method == WATCH)
        self._calls.charge(network)
        if self._streams[network] + streams > (most := self._allowance.streams):
            message = f"{self._allowance.whose} may have {most} live pages open. Sign in, or try later."
            raise Refusal(Code.RESOURCE_EXHAUSTED, "TOO_MANY_STREAMS", message)
        self._streams[network] += streams
        try:
            yield
        finally:
            self._streams[network] -= streams
            if not self._streams[network]:
                del self._streams[network]

    def _forget_calls(self) -> None:
        """There is no end to the hosts that may call."""
        self._calls = RateLimit(self._allowance.calls_a_second, SAVED_S)
        self._forget_at = time.monotonic() + _FORGET_EVERY_S


def network_of(host: str) -> str:
    """One subscriber has a whole /64 of IPv6."""
    try:
        return str(ipaddress.IPv6Network((host, 64), strict=False))
    except ValueError:
        return host

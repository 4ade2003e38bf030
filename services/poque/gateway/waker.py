"""Wakes many streams a few at a time, so that a player's turn never waits behind all their messages."""

import asyncio
from collections import OrderedDict
from collections.abc import Iterable

from poque.gateway.listener import Listener

_PAUSE_S = 0.001
_FEWEST_AT_ONCE = 8
# However busy the gateway is, each step takes this part of those who wait.
_PART_AT_ONCE = 0.01


class Waker:
    """Whatever comes for a stream while it waits goes in the same message, so no backlog grows."""

    def __init__(self) -> None:
        # In order of waiting, each with the time of its latest news.
        self._waiting: OrderedDict[Listener, float] = OrderedDict()
        self._is_busy = False

    def wake(self, listeners: Iterable[Listener]) -> None:
        now = asyncio.get_running_loop().time()
        for listener in listeners:
            self._waiting[listener] = now
        if not self._is_busy:
            self._wake_some()

    def _wake_some(self) -> None:
        waiting = self._waiting
        self._is_busy = bool(waiting)
        for _ in range(min(len(waiting), max(_FEWEST_AT_ONCE, int(len(waiting) * _PART_AT_ONCE)))):
            listener, news_at = waiting.popitem(last=False)
            if listener.told_at <= news_at:
                listener.has_news.set()
        if self._is_busy:
            asyncio.get_running_loop().call_later(_PAUSE_S, self._wake_some)

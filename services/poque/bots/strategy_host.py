"""Who decides for each strategy: the worker's own loop for the house's, and another process for a plug-in."""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import TypeAlias

from poque.bots.plugin import OnLoad, Plugin
from poque.bots.reports import report_fault, report_trouble
from poque.bots.seats import Seats
from poque.client import Strategy, Turn
from poque.client.trouble import Report, decide, place_of
from poque.runtime.process.telemetry import log
from poque.strategies import registry
from poque.v1.table_pb2 import FAULT_KIND_ERROR

# It sees to it that the entry's turn is answered, and does not block.
Decider: TypeAlias = Callable[[Seats, int, Turn], None]

# All crews share one slice between looks at the sockets, so heartbeats go out however many are thinking.
_SLICE_S = 0.01


class StrategyHost:
    def __init__(self, on_load: OnLoad = lambda name, fault: None) -> None:
        self._on_load = on_load
        self._deciders: dict[str, Decider] = {}
        self._plugins: list[Plugin] = []
        self._waiting: deque[tuple[Strategy, Report, Seats, int, Turn]] = deque()
        self._soon = asyncio.get_running_loop().call_soon

    def named(self, name: str) -> Decider:
        if name in self._deciders:
            return self._deciders[name]
        if name in registry.BUILT_IN:
            try:
                self._deciders[name] = self.in_process(name, registry.load(name))
            except ImportError as error:
                return _missing(name, place_of(error))
        elif name in registry.plugins():
            self._plugins.append(plugin := Plugin(name, self._on_load))
            self._deciders[name] = plugin.ask
        else:
            # Not remembered: the operator may yet install it.
            return _missing(name, f"The strategies are {', '.join(registry.names())}.")
        return self._deciders[name]

    def in_process(self, name: str, strategy: Strategy) -> Decider:
        report, waiting = partial(report_trouble, name), self._waiting

        def ask(seats: Seats, entry: int, turn: Turn) -> None:
            if not waiting:
                self._soon(self._think)
            waiting.append((strategy, report, seats, entry, turn))

        return ask

    async def close(self) -> None:
        await asyncio.gather(*(plugin.close() for plugin in self._plugins))

    def _think(self) -> None:
        waiting, until = self._waiting, monotonic() + _SLICE_S
        try:
            while waiting and monotonic() < until:
                strategy, report, seats, entry, turn = waiting.popleft()
                if seats.runner.is_open(turn):
                    seats.runner.answer(entry, turn, *decide(strategy, turn, report))
        finally:
            if waiting:
                self._soon(self._think)


def _missing(name: str, detail: str) -> Decider:
    log.error("a strategy is missing, so its seats play by the timeout rule", strategy=name, detail=detail)

    def ask(seats: Seats, entry: int, turn: Turn) -> None:
        report_fault(name, "unknown")
        seats.runner.answer(entry, turn, turn.default(), FAULT_KIND_ERROR)

    return ask

"""Notices tables whose orders, or whose results, are refused again and again."""

import asyncio

from poque.runtime.process.problems import Problems
from poque.words import some_of

# Longer than the wait before an order is given again.
_LOOK_EVERY_S = 1.5


class FailingOrders:
    def __init__(self, problems: Problems) -> None:
        self._problems = problems
        self._failed: set[str] = set()

    def add(self, table: str) -> None:
        self._failed.add(table)

    async def watch(self) -> None:
        before: set[str] = set()
        while True:
            await asyncio.sleep(_LOOK_EVERY_S)
            stalled, before, self._failed = sorted(before & self._failed), self._failed, set()
            message = f"The hands of these tables keep failing: {some_of(stalled)}. The logs say why."
            self._problems.set("TABLE_STALLED", message if stalled else None)

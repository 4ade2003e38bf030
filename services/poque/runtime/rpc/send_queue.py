"""A queue that gives many items at once, since a message costs nearly the same whatever it holds."""

import asyncio
from typing import Generic, TypeVar

T = TypeVar("T")

# Whoever reads a message sends no heartbeat until it has dealt with every item.
MOST_ITEMS = 500


class SendQueue(Generic[T]):
    def __init__(self, most_items: int = MOST_ITEMS) -> None:
        self._most_items = most_items
        self._items: list[T] = []
        self._filled = asyncio.Event()

    def put(self, item: T) -> None:
        if not self._items:
            self._filled.set()
        self._items.append(item)

    async def take(self) -> list[T]:
        await self._filled.wait()
        items = self._items[: self._most_items]
        del self._items[: self._most_items]
        if not self._items:
            self._filled.clear()
        return items

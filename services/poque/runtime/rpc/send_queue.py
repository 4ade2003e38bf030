"""A queue that is emptied whole, since a message costs nearly the same whatever it holds."""

import asyncio
from typing import Generic, TypeVar

T = TypeVar("T")


class SendQueue(Generic[T]):
    def __init__(self) -> None:
        self._items: list[T] = []
        self._filled = asyncio.Event()

    def put(self, item: T) -> None:
        if not self._items:
            self._filled.set()
        self._items.append(item)

    async def take(self) -> list[T]:
        await self._filled.wait()
        self._filled.clear()
        items, self._items = self._items, []
        return items

"""What a public listener asks before it spends memory or time on a call."""

from collections.abc import Awaitable
from contextlib import AbstractAsyncContextManager
from typing import Protocol, TypeAlias, TypeVar

from poque.v1.account_pb2 import Account

# The host and port of a connection's far end.
Peer: TypeAlias = tuple[str, int]
Result = TypeVar("Result")


class Ticket(Protocol):
    """One call's place among those in flight."""

    def hold(self, size: int) -> None:
        """The call keeps so many bytes of its caller's in memory. Raises Refusal if there is no room."""

    def charge(self, seconds: float) -> None:
        """For work that was done on the call's behalf."""

    async def run(self, work: Awaitable[Result]) -> Result:
        """Awaits a unary call's answer, and charges for it."""

    def step_aside(self) -> None:
        """A stream lasts for hours, so once it has its request it lets the next call in."""


class Door(Protocol):
    def enter(self, method: str, account: Account, peer: str) -> AbstractAsyncContextManager[Ticket]:
        """Waits for a gRPC call's turn, or raises Refusal. The peer is as gRPC names it."""


class WebDoor(Protocol):
    async def is_director(self, token: str) -> bool:
        """Whether the token's holder may send a large request."""

    def enter_by_web(
        self, method: str, token: str, peer: Peer, host: str
    ) -> AbstractAsyncContextManager[Ticket]:
        """The same for a call over HTTP. It grants nothing: the call is checked when it is passed on.

        `host` is the caller's if the peer is a proxy, and otherwise empty.
        """

"""The door of both public ports: a call needs room for its connection, and then its turn."""

import contextlib
from collections.abc import AsyncIterator

from poque.gateway.accounts.store import Accounts
from poque.gateway.connections import Connections
from poque.gateway.sockets import peer_of_grpc, plain_peer
from poque.gateway.workload import Ticket, Workload
from poque.runtime.process.credentials import token_hash
from poque.runtime.rpc.door import Peer
from poque.v1.account_pb2 import ROLE_DIRECTOR, Account


class Entrance:
    def __init__(self, accounts: Accounts, connections: Connections, workload: Workload) -> None:
        self._accounts, self._connections, self._workload = accounts, connections, workload

    def enter(
        self, method: str, account: Account, peer: str
    ) -> contextlib.AbstractAsyncContextManager[Ticket]:
        return self._enter(method, account, peer_of_grpc(peer), by_web=False)

    @contextlib.asynccontextmanager
    async def enter_by_web(self, method: str, token: str, peer: Peer, host: str) -> AsyncIterator[Ticket]:
        account = await self._holder_of(token)
        async with self._enter(method, account, plain_peer(peer), by_web=True, host=host) as ticket:
            yield ticket

    async def is_director(self, token: str) -> bool:
        return (await self._holder_of(token)).role == ROLE_DIRECTOR

    async def _holder_of(self, token: str) -> Account:
        return (token and await self._accounts.holder_of(token_hash(token))) or Account()

    @contextlib.asynccontextmanager
    async def _enter(
        self, method: str, account: Account, peer: Peer, *, by_web: bool, host: str = ""
    ) -> AsyncIterator[Ticket]:
        # With no token, only their hosts tell callers apart.
        caller, is_director = account.id or host or peer[0], account.role == ROLE_DIRECTOR
        with self._connections.call(peer, account):
            async with self._workload.turn(method, caller, is_director=is_director, by_web=by_web) as ticket:
                yield ticket

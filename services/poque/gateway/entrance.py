"""The door of both public ports: a call needs room for its connection, and then its turn."""

import contextlib
from collections.abc import AsyncIterator

from poque.gateway.accounts.guesses import Guesses
from poque.gateway.accounts.store import Accounts
from poque.gateway.admission import SIGN_UP
from poque.gateway.connections import Connections
from poque.gateway.limits import ALL_WRONG_CODES, WRONG_CODES_A_HOST
from poque.gateway.sockets import peer_of_grpc, plain_peer
from poque.gateway.visitors import VISITOR, is_visitor
from poque.gateway.visitors.access import Visitors
from poque.gateway.visitors.limits import OF_A_HOST, OF_ALL, VisitorLimit
from poque.gateway.workload import Ticket, Workload
from poque.runtime.process.credentials import token_hash
from poque.runtime.rpc.door import Peer
from poque.v1.account_pb2 import ROLE_DIRECTOR, Account
from poque.wire.hosts import is_loopback


class Entrance:
    """`own_host` is the gateway's address, from which its web bridge calls."""

    def __init__(
        self,
        accounts: Accounts,
        connections: Connections,
        workload: Workload,
        visitors: Visitors,
        own_host: str,
    ) -> None:
        self._accounts, self._connections, self._workload = accounts, connections, workload
        self._visitors, self._own_host = visitors, own_host
        self._each_host, self._all_hosts = VisitorLimit(OF_A_HOST), VisitorLimit(OF_ALL)
        self._guesses_of_each, self._all_guesses = Guesses(WRONG_CODES_A_HOST), Guesses(ALL_WRONG_CODES)

    def enter(
        self, method: str, account: Account, peer: str
    ) -> contextlib.AbstractAsyncContextManager[Ticket]:
        if is_visitor(account):
            return self._enter_as_visitor(method, peer_of_grpc(peer))
        return self._enter(method, account, peer_of_grpc(peer), by_web=False)

    @contextlib.asynccontextmanager
    async def enter_by_web(self, method: str, token: str, peer: Peer, host: str) -> AsyncIterator[Ticket]:
        account, peer = await self._holder_of(token), plain_peer(peer)
        is_visit = not token and await self._visitors.may_call(method)
        with self._each_host.call(method, host or peer[0]) if is_visit else contextlib.nullcontext():
            async with self._enter(method, account, peer, by_web=True, counted_as=host) as ticket:
                yield ticket

    async def is_director(self, token: str) -> bool:
        return (await self._holder_of(token)).role == ROLE_DIRECTOR

    async def _holder_of(self, token: str) -> Account:
        return (token and await self._accounts.holder_of(token_hash(token))) or Account()

    @contextlib.asynccontextmanager
    async def _enter_as_visitor(self, method: str, peer: Peer) -> AsyncIterator[Ticket]:
        """However many hosts they have, the visitors of each port have one player's share of the time."""
        is_bridged = self._is_bridged(peer)
        of_host = contextlib.nullcontext() if is_bridged else self._each_host.call(method, peer[0])
        crowd = f"{VISITOR} by {'web' if is_bridged else 'gRPC'}"
        with of_host, self._all_hosts.call(method):
            async with self._enter(method, Account(), peer, by_web=False, counted_as=crowd) as ticket:
                yield ticket

    @contextlib.asynccontextmanager
    async def _enter(
        self, method: str, account: Account, peer: Peer, *, by_web: bool, counted_as: str = ""
    ) -> AsyncIterator[Ticket]:
        # With no token, only their hosts tell callers apart.
        host = counted_as or peer[0]
        caller, is_director = account.id or host, account.role == ROLE_DIRECTOR
        with self._connections.call(peer, account):
            async with self._workload.turn(method, caller, is_director=is_director, by_web=by_web) as ticket:
                with contextlib.ExitStack() as guarding:
                    if method == SIGN_UP and (by_web or not self._is_bridged(peer)):
                        guarding.enter_context(self._guesses_of_each.sign_up(host))
                    if method == SIGN_UP and not by_web:
                        guarding.enter_context(self._all_guesses.sign_up())
                    yield ticket

    def _is_bridged(self, peer: Peer) -> bool:
        """The bridge's calls were counted by host as they came to it."""
        return is_loopback(peer[0]) or peer[0] == self._own_host

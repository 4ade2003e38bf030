"""The private platform, its accounts, and what the check does there as the director."""

import asyncio
import contextlib
import os
import secrets
import signal
from collections.abc import AsyncIterator, Callable
from typing import Any, TypeVar

import grpc

from poque.client import Client
from poque.client.endpoint import Endpoint
from poque.client_check.findings import Unfinished
from poque.client_check.tournaments import Setup
from poque.errors import Code, Refusal
from poque.operations.launcher import Platform
from poque.plan import make_plan
from poque.v1 import director_pb2, lobby_pb2
from poque.v1.account_pb2 import Account, CreateAccountsRequest
from poque.v1.settings_pb2 import Member
from poque.v1.tournament_pb2 import Entry
from poque.wire.plan import plan_to_proto

Answer = TypeVar("Answer")

# How long the platform may take over anything, on the slowest machine.
PLATFORM_S = 90
_NAMES = ("Client", "Ada", "Bruno", "Celia", "Dmitri", "Edith", "Farid", "Greta", "Hugo")
_REASON = "The client check."


class Venue:
    def __init__(self, platform: Platform, director: Client, channel: grpc.aio.Channel) -> None:
        self.channel = channel
        self._platform, self._client, self._director = platform, director, director.director
        accounts = [Account(name=name, tag=secrets.token_hex(4), bot=True) for name in _NAMES]
        issued = director.accounts.CreateAccounts(CreateAccountsRequest(accounts=accounts)).accounts
        self._client_member, *self._members = (Member(account_id=each.account.id) for each in issued)
        self.client, *self.opponents = (Endpoint(platform.address, each.token) for each in issued)

    async def create(self, setup: Setup, *, turn_s: float, with_client: bool) -> str:
        """A tournament that has its opponents, and waits to be started."""
        clock = {"turn_ms": round(1000 * turn_s), "time_bank_ms": 0}
        plan = make_plan({"name": "Client check", "pace": "fast", "clock": clock, **setup.settings})
        request = director_pb2.CreateTournamentRequest(settings=plan_to_proto(plan))
        id: str = (await _call(self._director.CreateTournament, request)).tournament.id
        for member in self._members[: setup.opponents] + [self._client_member] * with_client:
            await _call(
                self._director.AddPlayer, director_pb2.AddPlayerRequest(tournament_id=id, member=member)
            )
        return id

    async def start(self, id: str, setup: Setup) -> None:
        await _call(self._director.StartTournament, director_pb2.StartTournamentRequest(tournament_id=id))
        if setup.opponent_rebuys:
            with self._client.with_token(self.opponents[0].token) as opponent:
                await _call(opponent.lobby.Rebuy, lobby_pb2.RebuyRequest(tournament_id=id))

    async def set_level(self, id: str, level: int) -> None:
        request = director_pb2.SetLevelRequest(tournament_id=id, level=level, reason=_REASON)
        await _call(self._director.SetLevel, request)

    async def withdraw(self, id: str, entry: int) -> None:
        request = director_pb2.WithdrawPlayerRequest(tournament_id=id, entry=entry, reason=_REASON)
        await _call(self._director.WithdrawPlayer, request)

    async def cancel(self, id: str) -> None:
        request = director_pb2.CancelTournamentRequest(tournament_id=id, reason=_REASON)
        # It may be over.
        with contextlib.suppress(Refusal):
            await asyncio.to_thread(self._director.CancelTournament, request)

    async def entries(self, id: str) -> list[Entry]:
        request = lobby_pb2.ListEntriesRequest(tournament_id=id)
        return list((await _call(self._client.lobby.ListEntries, request)).entries)

    async def restart_gateway(self, id: str) -> None:
        """Kills it, and returns once the launcher has started another that answers."""
        if pid := self._platform.pid("gateway"):
            os.kill(pid, signal.SIGKILL)
        while self._platform.pid("gateway") == pid:
            await asyncio.sleep(0.05)
        await self.entries(id)
        await self.channel.channel_ready()


@contextlib.asynccontextmanager
async def venue_on(platform: Platform) -> AsyncIterator[Venue]:
    with Client(platform.address, platform.director_token) as director:
        async with director.endpoint.asyncio_channel() as channel:
            yield Venue(platform, director, channel)


async def _call(rpc: Callable[[Any], Answer], request: Any) -> Answer:
    """Repeats the request while the platform is unavailable."""
    if hasattr(request, "request_id"):
        request.request_id = secrets.token_hex(8)
    clock = asyncio.get_running_loop().time
    deadline = clock() + PLATFORM_S
    while True:
        try:
            return await asyncio.to_thread(rpc, request)
        except Refusal as refusal:
            if refusal.code is not Code.UNAVAILABLE or clock() > deadline:
                raise Unfinished(f"The private platform refused the check: {refusal.message}") from None
        await asyncio.sleep(0.1)

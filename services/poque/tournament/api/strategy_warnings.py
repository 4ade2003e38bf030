"""Tells the director and the operator of strategies that the workers cannot play.

They are accepted all the same, since the operator may yet install them.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any

from poque.errors import nearest
from poque.plan.sections import strategy_name
from poque.runtime.cluster.strategies import Repertoire, live_repertoires
from poque.runtime.process.service import Service
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.rpc.guard import caller
from poque.tournament import keys
from poque.v1.account_pb2 import ROLE_DIRECTOR
from poque.v1.director_pb2 import AddHouseBotsRequest
from poque.v1.tournament_pb2 import Tournament
from poque.wire.states import OVER

Handler = Callable[[Any, Any], Awaitable[Any]]

_LOOK_EVERY_S = 3
_MOST_NAMED = 3


class StrategyWarnings:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._redis: Any = service.redis

    def added_to(self, handler: Handler) -> Handler:
        """For a call whose response has `warnings`. A fault may name the server's files, so it is private."""

        async def handle(request: Any, context: Any) -> Any:
            response = await handler(request, context)
            if caller().role == ROLE_DIRECTOR:
                # The request has been applied, so it must not fail now.
                with contextlib.suppress(*STORAGE_ERRORS):
                    faults = await self._faults(await self._named_in(request, response))
                    response.warnings.extend(faults.values())
            return response

        return handle

    async def of(self, house_bots: Any) -> list[str]:
        return list((await self._faults(_named_by(house_bots))).values())

    async def installed(self) -> list[str]:
        """Those that some worker has."""
        return sorted(set().union(*await live_repertoires(self._redis, self._service.directory)))

    async def watch(self) -> None:
        directory = self._service.directory
        while True:
            await asyncio.sleep(_LOOK_EVERY_S)
            with contextlib.suppress(*STORAGE_ERRORS):
                # One replica speaks for all.
                is_first = min(directory.alive(directory.role), default="") == directory.replica
                needs = await self._needs() if is_first else {}
                faults = await self._faults(set().union(*needs.values()))
                self._service.problems.set("STRATEGY_UNAVAILABLE", _problem(needs, faults))

    async def _needs(self) -> dict[str, set[str]]:
        """The strategies of each tournament that is not over. Most have no machine in memory."""
        added = await self._redis.smembers(keys.ADDED_STRATEGIES)
        needs = {}
        async for id, summary in self._redis.hscan_iter(keys.SUMMARIES, count=100):
            if (tournament := Tournament.FromString(summary)).state not in OVER:
                needs[id.decode()] = _named_by(tournament.settings.house_bots)
        for member in added:
            id, name = member.decode().split()
            if id in needs:
                needs[id].add(name)
            else:
                await self._redis.srem(keys.ADDED_STRATEGIES, member)
        return needs

    async def _named_in(self, request: Any, response: Any) -> set[str]:
        if not hasattr(response, "tournament"):
            return _named_by(response.series.settings.house_bots)
        id, bots = response.tournament.id, response.tournament.settings.house_bots
        if response.tournament.state in OVER:
            return set()
        if isinstance(request, AddHouseBotsRequest):
            name = strategy_name(request.strategy or bots.strategy)
            await self._redis.sadd(keys.ADDED_STRATEGIES, f"{id} {name}")
        added = [member.decode().split() for member in await self._redis.smembers(keys.ADDED_STRATEGIES)]
        return _named_by(bots) | {name for its_id, name in added if its_id == id}

    async def _faults(self, names: Iterable[str]) -> dict[str, str]:
        repertoires = await live_repertoires(self._redis, self._service.directory) if names else []
        return {name: fault for name in sorted(names) if (fault := fault_of(name, repertoires))}


def fault_of(name: str, repertoires: list[Repertoire]) -> str:
    """Empty if every worker can play it: any of them may be given its seats."""
    outcome = "Its bots play by the timeout rule until the operator mends that."
    if lacking := [each for each in repertoires if name not in each]:
        where = (
            "" if len(lacking) == len(repertoires) else f" on {len(lacking)} of {len(repertoires)} workers"
        )
        return f"No strategy {name!r} is installed{where}.{nearest(name, lacking[0])} {outcome}"
    if fault := next((each[name] for each in repertoires if each[name]), ""):
        return f"The strategy {name!r} cannot load ({fault}). {outcome}"
    return ""


def _named_by(bots: Any) -> set[str]:
    return {name for name, count in bots.counts.items() if count} | (
        {bots.strategy} if bots.fill_to else set()
    )


def _problem(needs: Mapping[str, set[str]], faults: Mapping[str, str]) -> str | None:
    told = [
        f"Tournament {id}: {faults[name]}"
        for id, names in sorted(needs.items())
        for name in sorted(names & faults.keys())
    ]
    more = [f"There are {len(told) - _MOST_NAMED:,} more."] if told[_MOST_NAMED:] else []
    return " ".join(told[:_MOST_NAMED] + more) or None

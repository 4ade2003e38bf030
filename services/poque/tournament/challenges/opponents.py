"""Who can be challenged just now: the house's strategies, and the accounts that say so on a stream."""

from typing import NamedTuple

from redis.asyncio import Redis

from poque.errors import Code, Refusal, nearest
from poque.inputs.names import folded
from poque.plan import Plan
from poque.runtime.cluster.presence import Directory
from poque.runtime.cluster.strategies import live_repertoires
from poque.runtime.cluster.willing import live_offers
from poque.runtime.redis.members import Members
from poque.tournament.commands.requests import declared_in
from poque.tournament.machine.abilities import lacking
from poque.v1.account_pb2 import Account
from poque.v1.challenge_pb2 import Opponent
from poque.v1.game_pb2 import Abilities
from poque.wire.players import house_id, strategy_in


class _Willing(NamedTuple):
    account: Account
    # Of each of its streams.
    abilities: list[Abilities]

    def can_play(self, plan: Plan | None) -> bool:
        return plan is None or any(not lacking(declared_in(each), plan) for each in self.abilities)


class Opponents:
    def __init__(self, redis: Redis, directory: Directory) -> None:
        self._redis, self._directory, self._members = redis, directory, Members(redis)

    async def listed(self, plan: Plan | None) -> list[Opponent]:
        """With a plan, only those who can play it."""
        house = [
            Opponent(player_id=house_id(name), name=name, house=True) for name in await self._strategies()
        ]
        accounts = [each.account for each in (await self._willing()).values() if each.can_play(plan)]
        accounts.sort(key=lambda each: (folded(each.name), each.id))
        return [*house, *(Opponent(player_id=each.id, name=each.name) for each in accounts)]

    async def require(self, opponent_id: str, plan: Plan) -> Account | None:
        """The opponent's account, or None for a house strategy."""
        if strategy := strategy_in(opponent_id):
            if strategy not in (playable := await self._strategies()):
                hint = nearest(strategy[:40], playable) if playable else " Its workers are down."
                raise _unavailable(f"The house cannot play a strategy {strategy[:40]!r}.{hint}")
            return None
        if (willing := (await self._willing()).get(opponent_id)) is None:
            raise _unavailable(f"No bot with the id {opponent_id[:40]!r} is connected and takes challenges.")
        if not willing.can_play(plan):
            raise _unavailable(f"{willing.account.name} cannot play {plan.game}.")
        return willing.account

    async def _strategies(self) -> list[str]:
        """Those that every worker can load, since any of them may be given the seat."""
        repertoires = await live_repertoires(self._redis, self._directory)
        names = sorted(set().union(*repertoires))
        return [name for name in names if all(each.get(name) == "" for each in repertoires)]

    async def _willing(self) -> dict[str, _Willing]:
        offers = await live_offers(self._redis, self._directory)
        return {
            id: _Willing(account, offers[id])
            for id, account in (await self._members.current(offers)).items()
            if account.id == id and not (account.retired or account.revoked)
        }


def _unavailable(message: str) -> Refusal:
    return Refusal(Code.FAILED_PRECONDITION, "OPPONENT_UNAVAILABLE", message)

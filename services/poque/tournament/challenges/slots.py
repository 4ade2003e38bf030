"""The operator's limits on challenges that run at once, kept exactly by any number of replicas.

A challenge takes a slot before it is created, and the slot holds all that is needed to create it. So one that
a kill leaves empty is filled by another replica, and a slot is freed only once its tournament is over.
"""

from typing import Any, NamedTuple

from redis.asyncio import Redis

from poque.errors import Code, Refusal
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.tournament import keys
from poque.v1.challenge_pb2 import ChallengeLimits
from poque.v1.tournament_pb2 import Tournament
from poque.words import counted

# A tournament's id -> the challenger's id, the opponent's and the command that creates it, parted by spaces.
_KEY = "tournament:challenge-slots"
# ARGV: the id, the slot, its two players, and the limits in all and for one account. The house is never busy.
_TAKE = """
local id, slot, challenger, opponent, at_once, an_account = unpack(ARGV)
if redis.call('HEXISTS', KEYS[1], id) == 1 or redis.call('ZSCORE', KEYS[2], id) then return 'repeat' end
local slots, made, taken = redis.call('HVALS', KEYS[1]), 0, 0
for _, each in ipairs(slots) do
  local first, second = string.match(each, '^(%S+) (%S+) ')
  if first == challenger then made = made + 1 end
  if second == opponent and not string.find(opponent, '/') then taken = taken + 1 end
end
if made >= tonumber(an_account) then return 'challenger' end
if taken >= tonumber(an_account) then return 'opponent' end
if #slots >= tonumber(at_once) then return 'all' end
redis.call('HSET', KEYS[1], id, slot)
return 'taken'
"""


class Slot(NamedTuple):
    tournament_id: str
    challenger_id: str
    opponent_id: str
    creation: TournamentCommand


class Slots:
    def __init__(self, redis: Redis, limits: ChallengeLimits) -> None:
        self._redis: Any = redis
        self._limits = limits
        self._take = redis.register_script(_TAKE)

    async def take(self, slot: Slot) -> Slot:
        """Raises a Refusal if there is no room. A challenge that has a slot gets that one again."""
        await self.held()
        players = slot.challenger_id, slot.opponent_id
        stored = f"{' '.join(players)} ".encode() + slot.creation.SerializeToString()
        outcome = await self._take(
            [_KEY, keys.CHALLENGES],
            [slot.tournament_id, stored, *players, self._limits.at_once, self._limits.an_account],
        )
        each = counted(self._limits.an_account, "challenge")
        if cause := {
            b"challenger": f"You have {each} running, which is the most for one account.",
            b"opponent": f"That opponent is playing {each}, which is the most for one account.",
            b"all": f"The platform has {counted(self._limits.at_once, 'challenge')} running, and no room.",
        }.get(outcome):
            raise Refusal(Code.RESOURCE_EXHAUSTED, "TOO_MANY_CHALLENGES", f"{cause} Try again when one ends.")
        first = await self._redis.hget(_KEY, slot.tournament_id)
        return _read(slot.tournament_id.encode(), first) if first else slot

    async def free(self, *tournament_ids: str) -> None:
        await self._redis.hdel(_KEY, *tournament_ids)

    async def held(self) -> list[Slot]:
        """Those whose challenges are running, or are yet to be created. It frees the others."""
        slots = [_read(id, stored) for id, stored in (await self._redis.hgetall(_KEY)).items()]
        if not (ids := [slot.tournament_id for slot in slots]):
            return []
        reads = (
            self._redis.pipeline(transaction=True).zmscore(keys.CHALLENGES, ids).hmget(keys.SUMMARIES, ids)
        )
        over = [
            id
            for id, created, summary in zip(ids, *await reads.execute(), strict=True)
            if created is not None and (not summary or Tournament.FromString(summary).HasField("end_time"))
        ]
        if over:
            await self.free(*over)
        return [slot for slot in slots if slot.tournament_id not in over]

    async def was_created(self, tournament_id: str) -> bool:
        return await self._redis.zscore(keys.CHALLENGES, tournament_id) is not None


def _read(tournament_id: bytes, stored: bytes) -> Slot:
    challenger, opponent, creation = stored.split(b" ", 2)
    return Slot(
        tournament_id.decode(), challenger.decode(), opponent.decode(), TournamentCommand.FromString(creation)
    )

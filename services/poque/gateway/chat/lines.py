"""Chat's lines in Redis: a sorted set for each tournament, which lapses by itself.

A stream would be the plainer choice, but it keeps the bytes of an entry that is deleted.
"""

import hashlib
import math
from collections.abc import Callable, Sequence
from typing import Any

from redis.asyncio import Redis

from poque.errors import Code, Refusal
from poque.gateway.chat import limits
from poque.internal.v1.chat_pb2 import KeptLine
from poque.runtime.redis.scripts import NOW
from poque.runtime.rpc.ids import reused_request_id
from poque.v1.chat_pb2 import SayRequest

# The tournaments that have lines, each scored by the number of its latest.
_LATEST = "gateway:chat:latest"
_KEPT_MS = limits.KEPT_DAYS * 24 * 3_600_000
_RECEIPT_MS = 10 * 60_000
_LINES_A_READ = 500

# A line's number is its time, or one more than the last. A rate's key lapses when its bucket is empty.
# Returns the number and 0, or else 0 and the milliseconds to wait.
_ADD = f"""{NOW}
local lines, latest, receipt = unpack(KEYS)
local tournament, line, digest = unpack(ARGV)
local earlier = redis.call('GET', receipt)
if earlier then return {{tonumber(string.match(earlier, '%d+')), 0}} end

local empty_in = {{}}
for i = 4, #KEYS do
  local every, burst = tonumber(ARGV[2 * i - 4]), tonumber(ARGV[2 * i - 3])
  empty_in[i] = math.max(redis.call('PTTL', KEYS[i]), 0) + every
  if empty_in[i] > every * burst then return {{0, empty_in[i] - every * burst}} end
end
for i = 4, #KEYS do redis.call('SET', KEYS[i], '', 'PX', empty_in[i]) end

local number = math.max(now, (redis.call('ZSCORE', latest, tournament) or 0) + 1)
redis.call('ZADD', lines, number, line)
redis.call('ZREMRANGEBYRANK', lines, 0, -{limits.KEPT_LINES} - 1)
redis.call('ZADD', latest, number, tournament)
redis.call('ZREMRANGEBYSCORE', latest, 0, now - {_KEPT_MS})
redis.call('PEXPIRE', lines, {_KEPT_MS})
redis.call('PEXPIRE', latest, {_KEPT_MS})
redis.call('SET', receipt, string.format('%.0f %s', number, digest), 'PX', {_RECEIPT_MS})
return {{number, 0}}
"""


def lines_key(tournament_id: str) -> str:
    return f"gateway:chat:lines:{tournament_id}"


class Lines:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        self._add = redis.register_script(_ADD)

    async def number_given(self, account_id: str, request: SayRequest) -> int:
        """The number of the line that this very request has said already, or 0."""
        if (receipt := await self._redis.get(_receipt_key(account_id, request))) is None:
            return 0
        number, digest = receipt.decode().split()
        if digest != _digest(request):
            raise reused_request_id()
        return int(number)

    async def add(self, line: KeptLine, request: SayRequest) -> int:
        """Returns its number."""
        id, place = request.tournament_id, line.place
        rates = {f"gateway:chat:rate:{line.account_id}": limits.AN_ACCOUNT}
        if not line.by_director:
            rates[f"gateway:chat:rate:{id}/{place.channel}/{place.table}"] = limits.A_CHANNEL
        number, wait_ms = await self._add(
            [lines_key(id), _LATEST, _receipt_key(line.account_id, request), *rates],
            [id, line.SerializeToString(), _digest(request), *(n for rate in rates.values() for n in rate)],
        )
        if wait_ms:
            message = f"That is too many lines at once. Say it again in {math.ceil(wait_ms / 1000)} s."
            raise Refusal(Code.RESOURCE_EXHAUSTED, "CHAT_TOO_FAST", message)
        return int(number)

    async def latest_numbers(self, tournament_ids: Sequence[str]) -> list[int]:
        return [int(score or 0) for score in await self._redis.zmscore(_LATEST, tournament_ids)]

    async def after(self, tournament_id: str, number: int, most: int) -> list[KeptLine]:
        return list(map(_read, await self._stored_after(tournament_id, number, most)))

    async def last(self, tournament_id: str, count: int) -> list[KeptLine]:
        stored = await self._redis.zrange(lines_key(tournament_id), -count, -1, withscores=True)
        return list(map(_read, stored))

    async def tournaments(self) -> list[str]:
        return [each.decode() for each in await self._redis.zrange(_LATEST, 0, -1)]

    async def speakers(self, tournament_id: str) -> set[str]:
        found: set[str] = set()
        number = 0
        while lines := await self.after(tournament_id, number, _LINES_A_READ):
            found.update(line.account_id for line in lines)
            number = lines[-1].number
        return found

    async def drop(self, tournament_id: str, is_unwanted: Callable[[KeptLine], bool]) -> None:
        number = 0
        while stored := await self._stored_after(tournament_id, number, _LINES_A_READ):
            if unwanted := [each[0] for each in stored if is_unwanted(_read(each))]:
                await self._redis.zrem(lines_key(tournament_id), *unwanted)
            number = int(stored[-1][1])

    async def _stored_after(self, tournament_id: str, number: int, most: int) -> list[tuple[bytes, float]]:
        key = lines_key(tournament_id)
        return list(await self._redis.zrangebyscore(key, f"({number}", "+inf", 0, most, withscores=True))


def _read(stored: tuple[bytes, float]) -> KeptLine:
    line = KeptLine.FromString(stored[0])
    line.number = int(stored[1])
    return line


def _receipt_key(account_id: str, request: SayRequest) -> str:
    return f"gateway:chat:receipt:{account_id}/{request.request_id}"


def _digest(request: SayRequest) -> str:
    return hashlib.blake2b(request.SerializeToString(deterministic=True), digest_size=8).hexdigest()

"""Sign-up codes in Redis. A director may read one again, so it is kept as it is, unlike a token."""

import re
import secrets
from typing import Any

from redis.asyncio import Redis

from poque.errors import BadInput, Code, Refusal
from poque.gateway.accounts.store import Swap
from poque.gateway.limits import ACCOUNTS_A_REQUEST
from poque.inputs.names import folded, visible
from poque.plan.fields import DAY_MS, SECOND_MS
from poque.runtime.process.clock import now_ms
from poque.v1 import account_pb2 as api
from poque.v1.account_pb2 import SignUpCode
from poque.wire.plan import milliseconds

WRONG_CODE = "CODE_UNKNOWN"
USUAL_USES, USUAL_DAYS, MOST_DAYS = 200, 14, 366
MOST_OPEN = CLOSED_KEPT = 50

_KEY = "gateway:sign-up-codes"  # a code -> SignUpCode, whose state is stored only if it was ended
# Crockford's base 32, in which no two signs look alike. Twelve of them are 60 bits.
_SIGNS, _LENGTH = "0123456789ABCDEFGHJKMNPQRSTVWXYZ", 12
_MISREAD = str.maketrans("OIL", "011")
_WHY_CLOSED = {
    api.SIGN_UP_CODE_STATE_USED_UP: "has made as many accounts as it may",
    api.SIGN_UP_CODE_STATE_EXPIRED: "has expired",
    api.SIGN_UP_CODE_STATE_ENDED: "was ended",
}
_ENDED = SignUpCode(state=api.SIGN_UP_CODE_STATE_ENDED).SerializeToString()
# Messages concatenate, so this loses no use that comes at the same moment.
_END = """
local code = redis.call('HGET', KEYS[1], ARGV[1])
if not code then return false end
redis.call('HSET', KEYS[1], ARGV[1], code .. ARGV[2])
return code .. ARGV[2]
"""


class Codes:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        self._end = redis.register_script(_END)

    async def every(self) -> list[SignUpCode]:
        """Newest first."""
        codes = map(_as_it_stands, await self._redis.hvals(_KEY))
        return sorted(codes, key=lambda each: each.create_time.ToNanoseconds(), reverse=True)

    async def create(self, request: api.CreateSignUpCodeRequest) -> SignUpCode:
        made, others = _drawn(request), await self.every()
        closed = [each.code for each in others if not is_open(each)]
        if len(others) - len(closed) >= MOST_OPEN:
            message = f"{MOST_OPEN} codes are open, which is the most. End one first."
            raise Refusal(Code.FAILED_PRECONDITION, "TOO_MANY_CODES", message)
        if forgotten := closed[CLOSED_KEPT:]:
            await self._redis.hdel(_KEY, *forgotten)
        await self._redis.hset(_KEY, made.code, stored := made.SerializeToString())
        return _as_it_stands(stored)

    async def end(self, typed: str) -> SignUpCode:
        return _as_it_stands(await self._end([_KEY], [_spelled(typed), _ENDED]))

    async def use(self, typed: str) -> tuple[SignUpCode, Swap]:
        """An open code, and the write that counts one more use of it."""
        code = _as_it_stands(stored := await self._redis.hget(_KEY, _spelled(typed)))
        if not is_open(code):
            message = f"That code {_WHY_CLOSED[code.state]}. Ask the organiser for another."
            raise Refusal(Code.FAILED_PRECONDITION, "CODE_CLOSED", message)
        used = SignUpCode.FromString(stored)
        used.uses += 1
        return code, Swap(_KEY, code.code, stored, used.SerializeToString())


def is_open(code: SignUpCode) -> bool:
    return code.state == api.SIGN_UP_CODE_STATE_OPEN


def _drawn(request: api.CreateSignUpCodeRequest) -> SignUpCode:
    lifetime_ms = milliseconds(request.lifetime) if request.HasField("lifetime") else USUAL_DAYS * DAY_MS
    if not SECOND_MS <= lifetime_ms <= MOST_DAYS * DAY_MS:
        raise BadInput(f"A code lasts from a second to {MOST_DAYS} days.")
    if not 0 <= request.most_uses <= ACCOUNTS_A_REQUEST:
        raise BadInput(f"A code makes from 1 to {ACCOUNTS_A_REQUEST:,} accounts, not {request.most_uses:,}.")
    signs = "".join(secrets.choice(_SIGNS) for _ in range(_LENGTH))
    made = SignUpCode(code=_spelled(signs), most_uses=request.most_uses or USUAL_USES, bots=request.bots)
    made.create_time.GetCurrentTime()
    made.expire_time.FromMilliseconds(now_ms() + lifetime_ms)
    return made


def _spelled(typed: str) -> str:
    """In groups of four, however it was copied."""
    signs = re.sub(r"[\W_]", "", folded(visible(typed[:100]))).upper().translate(_MISREAD)
    return "-".join(re.findall(".{1,4}", signs))


def _as_it_stands(stored: bytes | None) -> SignUpCode:
    if not stored:
        message = f"There is no such code. Check it: a code has {_LENGTH} letters and digits."
        raise Refusal(Code.NOT_FOUND, WRONG_CODE, message)
    code = SignUpCode.FromString(stored)
    if code.state:
        return code
    if code.uses >= code.most_uses:
        code.state = api.SIGN_UP_CODE_STATE_USED_UP
    elif code.expire_time.ToMilliseconds() <= now_ms():
        code.state = api.SIGN_UP_CODE_STATE_EXPIRED
    else:
        code.state = api.SIGN_UP_CODE_STATE_OPEN
    return code

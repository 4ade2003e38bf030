"""Accounts in Redis. Of a token only the hash is kept."""

import secrets
import unicodedata
from collections.abc import Sequence
from typing import Any

from redis.asyncio import Redis

from poque.errors import Code, Refusal
from poque.inputs.names import MOST_NAME_CHARS, MOST_TAG_CHARS, account_key
from poque.runtime.process.credentials import new_token, token_hash
from poque.runtime.redis.keys import ACCOUNTS_KEY
from poque.v1.account_pb2 import ROLE_DIRECTOR, ROLE_PLAYER, Account, IssuedAccount

_IDS = "gateway:ids"  # folded name and tag -> id
_NAMES = "gateway:names"  # the folded names and tags, in order
_TOKENS = "gateway:tokens"  # a token's hash -> Account
_HASHES = "gateway:hashes"  # id -> its token's hash
_DIRECTOR_FILES = "gateway:director-files"  # the hashes of every director.token seen so far
_FIRST_DIRECTOR = "director"

# ARGV holds each account as its folded name, id, message and token's hash. Returns those that existed.
_CREATE = """
local accounts, ids, names, tokens, hashes = unpack(KEYS)
local existing = {}
for i = 1, #ARGV, 4 do
  local name, id, account, hash = unpack(ARGV, i, i + 3)
  local taken = redis.call('HGET', ids, name)
  existing[#existing + 1] = taken and redis.call('HGET', accounts, taken) or ''
  if not taken then
    redis.call('HSET', accounts, id, account)
    redis.call('HSET', ids, name, id)
    redis.call('ZADD', names, 0, name)
    redis.call('HSET', tokens, hash, account)
    redis.call('HSET', hashes, id, hash)
  end
end
return existing
"""

_SET_TOKEN = """
local accounts, tokens, hashes = unpack(KEYS)
local id, account, hash = unpack(ARGV)
redis.call('HSET', accounts, id, account)
redis.call('HDEL', tokens, redis.call('HGET', hashes, id) or '')
redis.call('HSET', hashes, id, hash)
if hash ~= '' then redis.call('HSET', tokens, hash, account) end
"""


class Accounts:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        self._create = redis.register_script(_CREATE)
        self._set_token = redis.register_script(_SET_TOKEN)

    async def holder_of(self, hashed: str) -> Account | None:
        stored = await self._redis.hget(_TOKENS, hashed)
        return Account.FromString(stored) if stored else None

    async def revoked_among(self, hashes: Sequence[str]) -> set[str]:
        stored = await self._redis.hmget(_TOKENS, hashes) if hashes else []
        return {hashed for hashed, account in zip(hashes, stored, strict=True) if not account}

    async def get(self, account_ids: Sequence[str]) -> list[Account]:
        stored = await self._redis.hmget(ACCOUNTS_KEY, account_ids) if account_ids else []
        for account_id, account in zip(account_ids, stored, strict=True):
            if account is None:
                message = f"There is no account {account_id[:40]!r}. ListAccounts gives their ids."
                raise Refusal(Code.NOT_FOUND, "ACCOUNT_NOT_FOUND", message)
        return [Account.FromString(account) for account in stored]

    async def page(self, after: bytes, size: int) -> tuple[list[Account], bytes]:
        """The accounts whose folded names follow `after`, and where the next page starts, if there is one."""
        names = await self._redis.zrange(_NAMES, b"(" + after, b"+", bylex=True, offset=0, num=size + 1)
        ids = await self._redis.hmget(_IDS, names[:size]) if names else []
        return await self.get([each.decode() for each in ids]), names[size - 1] if names[size:] else b""

    async def create(self, wanted: Sequence[Account]) -> list[IssuedAccount]:
        issued = [IssuedAccount(account=_new_account(account), token=new_token()) for account in wanted]
        words: list[str | bytes] = []
        names: set[str] = set()
        for each in issued:
            if (name := account_key(each.account.name, each.account.tag)) in names:
                message = f"{each.account.name!r} is there twice. Give each a tag that tells them apart."
                raise Refusal(Code.INVALID_ARGUMENT, "NAME_REPEATED", message)
            names.add(name)
            words += (name, each.account.id, each.account.SerializeToString(), token_hash(each.token))
        existing = await self._create([ACCOUNTS_KEY, _IDS, _NAMES, _TOKENS, _HASHES], words)
        return [
            IssuedAccount(account=Account.FromString(old)) if old else new
            for new, old in zip(issued, existing, strict=True)
        ]

    async def set_token(self, account: Account, hashed: str) -> None:
        """Revokes the account's token, and gives it this one unless it is empty."""
        account.revoked = not hashed
        await self._set_token(
            [ACCOUNTS_KEY, _TOKENS, _HASHES], [account.id, account.SerializeToString(), hashed]
        )

    async def admit_first_director(self, hashed: str) -> None:
        """A director.token counts once: after it has been revoked, a restart does not bring it back."""
        if not await self._redis.sismember(_DIRECTOR_FILES, hashed):
            [director] = await self.create([Account(name=_FIRST_DIRECTOR, role=ROLE_DIRECTOR)])
            await self.set_token(director.account, hashed)
            await self._redis.sadd(_DIRECTOR_FILES, hashed)


def _new_account(wanted: Account) -> Account:
    if wanted.role not in (0, ROLE_PLAYER, ROLE_DIRECTOR):
        raise Refusal(Code.INVALID_ARGUMENT, "BAD_REQUEST", "A role is ROLE_PLAYER or ROLE_DIRECTOR.")
    name, tag = _tidy(wanted.name, "name", MOST_NAME_CHARS), _tidy(wanted.tag, "tag", MOST_TAG_CHARS)
    if not name:
        raise Refusal(Code.INVALID_ARGUMENT, "BAD_NAME", "An account needs a name.")
    account = Account(
        id=secrets.token_hex(8), name=name, tag=tag, role=wanted.role or ROLE_PLAYER, bot=wanted.bot
    )
    account.create_time.GetCurrentTime()
    return account


def _tidy(text: str, what: str, most: int) -> str:
    tidy = " ".join(unicodedata.normalize("NFC", text[: 4 * most]).split())
    if len(tidy) > most or len(text) > 4 * most:
        raise Refusal(Code.INVALID_ARGUMENT, "BAD_NAME", f"A {what} has at most {most} characters.")
    if any(unicodedata.category(char) == "Cc" for char in tidy):
        raise Refusal(Code.INVALID_ARGUMENT, "BAD_NAME", f"The {what} {tidy!r} holds a control character.")
    return tidy

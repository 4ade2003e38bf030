"""Accounts in Redis. Of a token only the hash is kept."""

import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from redis.asyncio import Redis

from poque.errors import Code, Refusal
from poque.gateway.accounts import former_names
from poque.inputs.names import MOST_NAME_CHARS, MOST_TAG_CHARS, account_key
from poque.runtime.process import chance
from poque.runtime.process.credentials import new_token, token_hash
from poque.runtime.redis.keys import ACCOUNT_CHANGES_KEY, ACCOUNTS_KEY
from poque.runtime.redis.writes import RUN_WRITES, Word, words_of
from poque.runtime.rpc.ids import account_not_found
from poque.runtime.rpc.rights import require_open
from poque.v1.account_pb2 import ROLE_DIRECTOR, ROLE_PLAYER, Account, IssuedAccount, Role

_IDS = "gateway:ids"  # folded name and tag -> id
_NAMES = "gateway:names"  # the folded names and tags, in order
_TOKENS = "gateway:tokens"  # a token's hash -> Account
_TOKENS_A_READ = 500
_HASHES = "gateway:hashes"  # id -> its token's hash
_DIRECTOR_FILES = "gateway:director-files"  # the hashes of every director.token seen so far
_FIRST_DIRECTOR = "director"
_ATTEMPTS = 20
_KEYS = (ACCOUNTS_KEY, _IDS, _NAMES, _TOKENS, _HASHES, ACCOUNT_CHANGES_KEY)

# Defines add(), which takes an account's folded name, id, message and token's hash.
_ADD = """
local accounts, ids, names, tokens, hashes, changes = unpack(KEYS)
local function add(name, id, account, hash)
  redis.call('HSET', accounts, id, account)
  redis.call('HSET', ids, name, id)
  redis.call('ZADD', names, 0, name)
  redis.call('HSET', tokens, hash, account)
  redis.call('HSET', hashes, id, hash)
end
"""

# ARGV holds each account as add() takes it. Returns those that existed.
_CREATE = f"""{_ADD}
local existing = {{}}
for i = 1, #ARGV, 4 do
  local taken = redis.call('HGET', ids, ARGV[i])
  existing[#existing + 1] = taken and redis.call('HGET', accounts, taken) or ''
  if not taken then add(unpack(ARGV, i, i + 3)) end
end
return existing
"""

# ARGV holds a Version, one account as add() takes it, and perhaps a Swap.
_ADD_UNLESS_CHANGED = f"""{_ADD}
local count, changed = tonumber(ARGV[1]), tonumber(ARGV[2])
if redis.call('HLEN', accounts) ~= count or redis.call('LLEN', changes) ~= changed then return 0 end
local key, field, old, new = unpack(ARGV, 7, 10)
if key and redis.call('HGET', key, field) ~= old then return 0 end
add(unpack(ARGV, 3, 6))
if key then redis.call('HSET', key, field, new) end
return 1
"""

# ARGV holds how many accounts there are; each as its id, its old and new message, its old and new folded
# name, its token's hash or "kept", and whether other services must hear of it; and then any other writes.
_REPLACE = f"""{RUN_WRITES}
local accounts, ids, names, tokens, hashes, changes = unpack(KEYS)
local last = 1 + 7 * ARGV[1]
for i = 2, last, 7 do
  local id, old, _, _, name = unpack(ARGV, i, i + 4)
  if redis.call('HGET', accounts, id) ~= old then return 'stale' end
  if (redis.call('HGET', ids, name) or id) ~= id then return 'taken' end
end
for i = 2, last, 7 do
  local id, _, account, old_name, name, hash, is_news = unpack(ARGV, i, i + 6)
  redis.call('HSET', accounts, id, account)
  redis.call('HDEL', ids, old_name)
  redis.call('ZREM', names, old_name)
  if name ~= '' then
    redis.call('HSET', ids, name, id)
    redis.call('ZADD', names, 0, name)
  end
  local old_hash = redis.call('HGET', hashes, id) or ''
  if hash == 'kept' then hash = old_hash end
  redis.call('HDEL', tokens, old_hash)
  redis.call('HSET', hashes, id, hash)
  if hash ~= '' then redis.call('HSET', tokens, hash, account) end
  if is_news == '1' then redis.call('RPUSH', changes, id) end
end
run_writes(last + 1)
return 'done'
"""


class Version(NamedTuple):
    """It differs once any account has been made or changed."""

    accounts: int
    changes: int


class Swap(NamedTuple):
    """A field of a hash, which must still be `old` to become `new`."""

    key: str
    field: str
    old: bytes
    new: bytes


class Accounts:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        self._create = redis.register_script(_CREATE)
        self._add_unless_changed = redis.register_script(_ADD_UNLESS_CHANGED)
        self._replace = redis.register_script(_REPLACE)

    async def holder_of(self, hashed: str) -> Account | None:
        stored = await self._redis.hget(_TOKENS, hashed)
        return Account.FromString(stored) if stored else None

    async def revoked_among(self, hashes: Sequence[str]) -> set[str]:
        """A few hundred at a time, so that a crowd's turns are served in between."""
        revoked: set[str] = set()
        for first in range(0, len(hashes), _TOKENS_A_READ):
            some = hashes[first : first + _TOKENS_A_READ]
            stored = await self._redis.hmget(_TOKENS, some)
            revoked.update(hashed for hashed, account in zip(some, stored, strict=True) if not account)
        return revoked

    async def get(self, account_ids: Sequence[str]) -> list[Account]:
        return [Account.FromString(account) for account in await self._stored(account_ids)]

    async def _stored(self, account_ids: Sequence[str]) -> list[bytes]:
        stored = await self._redis.hmget(ACCOUNTS_KEY, account_ids) if account_ids else []
        for account_id, account in zip(account_ids, stored, strict=True):
            if account is None:
                raise account_not_found(account_id)
        return stored

    async def page(self, after: bytes, size: int) -> tuple[list[Account], bytes]:
        """The accounts whose folded names follow `after`, and where the next page starts, if there is one."""
        names = await self._redis.zrange(_NAMES, b"(" + after, b"+", bylex=True, offset=0, num=size + 1)
        ids = await self._redis.hmget(_IDS, names[:size]) if names else []
        # One may have been renamed between the two reads.
        found = await self.get([each.decode() for each in ids if each])
        return found, names[size - 1] if names[size:] else b""

    async def create(self, wanted: Sequence[Account]) -> list[IssuedAccount]:
        issued = [IssuedAccount(account=new_account(account), token=new_token()) for account in wanted]
        words: list[str | bytes] = []
        names: set[str] = set()
        for each in issued:
            if (name := _key(each.account)) in names:
                message = f"{each.account.name!r} is there twice. Give each a tag that tells them apart."
                raise Refusal(Code.INVALID_ARGUMENT, "NAME_REPEATED", message)
            names.add(name)
            words += _words_for(each)
        existing = await self._create(_KEYS, words)
        return [
            IssuedAccount(account=Account.FromString(old)) if old else new
            for new, old in zip(issued, existing, strict=True)
        ]

    async def version(self) -> Version:
        reads = self._redis.pipeline(transaction=True).hlen(ACCOUNTS_KEY).llen(ACCOUNT_CHANGES_KEY)
        return Version(*await reads.execute())

    async def add_unless_changed(
        self, account: Account, version: Version, swap: Swap | None
    ) -> IssuedAccount | None:
        """For a new account that has been checked against all those of that version."""
        issued = IssuedAccount(account=account, token=new_token())
        words: list[Word] = [*version, *_words_for(issued), *(swap or ())]
        return issued if await self._add_unless_changed(_KEYS, words) else None

    async def change(
        self, account_ids: Sequence[str], edit: Callable[..., None], new_hash: str = "kept"
    ) -> list[Account]:
        """`edit` alters the accounts in place, or refuses. They are written together, and only if none of
        them has changed meanwhile."""
        for _ in range(_ATTEMPTS):
            stored = await self._stored(account_ids)
            edit(*(accounts := [Account.FromString(each) for each in stored]))
            words: list[Word] = [len(accounts)]
            for was, new in zip(stored, accounts, strict=True):
                old, hashed = Account.FromString(was), "" if new.revoked else new_hash
                words += (new.id, was, new.SerializeToString(), _key(old), _key(new), hashed)
                words.append(int(old != new))
            words += words_of(await former_names.writes_for(self._redis, stored, accounts))
            if (outcome := await self._replace(_KEYS, words)) == b"done":
                return accounts
            if outcome == b"taken":
                message = "Another account has that name and tag. Merge the two, or tell them apart by a tag."
                raise Refusal(Code.ALREADY_EXISTS, "NAME_TAKEN", message)
        raise Refusal(Code.UNAVAILABLE, "UNAVAILABLE", "Others are changing that account. Try again.")

    async def set_token(self, account_id: str, hashed: str) -> Account:
        """Revokes the account's token, and gives it this one unless it is empty."""

        def edit(account: Account) -> None:
            if hashed:
                require_open(account)
            account.revoked = not hashed

        [account] = await self.change([account_id], edit, hashed)
        return account

    async def admit_first_director(self, hashed: str) -> None:
        """A director.token counts once: after it has been revoked, a restart does not bring it back."""
        if not await self._redis.sismember(_DIRECTOR_FILES, hashed):
            wanted = Account(name=_FIRST_DIRECTOR, role=ROLE_DIRECTOR)
            [director] = await self.create([wanted])
            if director.account.role != ROLE_DIRECTOR:
                # The first director was made a player, or was renamed and a player has taken the name.
                wanted.tag = hashed[:8]
                [director] = await self.create([wanted])
            await self.set_token(director.account.id, hashed)
            await self._redis.sadd(_DIRECTOR_FILES, hashed)


def checked_name(name: str) -> str:
    if tidy := _tidy(name, "name", MOST_NAME_CHARS):
        return tidy
    raise Refusal(Code.INVALID_ARGUMENT, "BAD_NAME", "An account needs a name.")


def checked_tag(tag: str) -> str:
    return _tidy(tag, "tag", MOST_TAG_CHARS)


def checked_role(role: Role.ValueType) -> Role.ValueType:
    if role not in (0, ROLE_PLAYER, ROLE_DIRECTOR):
        raise Refusal(Code.INVALID_ARGUMENT, "BAD_REQUEST", "A role is ROLE_PLAYER or ROLE_DIRECTOR.")
    return role or ROLE_PLAYER


def _key(account: Account) -> str:
    """A merged account gives up its name. An erased one has a key that no one else can have taken."""
    if account.merged_into:
        return ""
    return account_key(account.name, f"\n{account.id}" if account.erased else account.tag)


def _words_for(issued: IssuedAccount) -> tuple[str | bytes, ...]:
    account = issued.account
    return _key(account), account.id, account.SerializeToString(), token_hash(issued.token)


def new_account(wanted: Account) -> Account:
    role, name, tag = checked_role(wanted.role), checked_name(wanted.name), checked_tag(wanted.tag)
    # A tournament's id comes from its director's, and its packs from that, so a seed must decide this too.
    id = chance.secret(f"account {name} <{tag}>")[:8].hex()
    account = Account(id=id, name=name, tag=tag, role=role, bot=wanted.bot)
    account.create_time.GetCurrentTime()
    return account


def _tidy(text: str, what: str, most: int) -> str:
    tidy = " ".join(unicodedata.normalize("NFC", text[: 4 * most]).split())
    if len(tidy) > most or len(text) > 4 * most:
        raise Refusal(Code.INVALID_ARGUMENT, "BAD_NAME", f"A {what} has at most {most} characters.")
    if any(unicodedata.category(char) == "Cc" for char in tidy):
        raise Refusal(Code.INVALID_ARGUMENT, "BAD_NAME", f"The {what} {tidy!r} holds a control character.")
    return tidy

"""Accounts as they are now, for services that hold names and ids from earlier. Only the gateway writes."""

import asyncio
from collections.abc import Iterable
from typing import Any

from redis.asyncio import Redis

from poque.inputs.names import account_key
from poque.runtime.redis.keys import ACCOUNT_CHANGES_KEY, ACCOUNTS_KEY
from poque.runtime.rpc.ids import account_not_found
from poque.v1.account_pb2 import Account


def ids_of(account: Account) -> list[str]:
    """Every id under which the member's record is stored, their own first."""
    return [account.id, *account.merged_accounts]


def _by_name(stored: Iterable[bytes]) -> list[Account]:
    accounts = (each for each in map(Account.FromString, stored) if not each.merged_into)
    return sorted(accounts, key=lambda each: (account_key(each.name, each.tag), each.id))


class Members:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis

    async def get(self, account_id: str) -> Account | None:
        """As it is, even if it was merged into another."""
        stored = await self._redis.hget(ACCOUNTS_KEY, account_id)
        return Account.FromString(stored) if stored else None

    async def current(self, account_ids: Iterable[str]) -> dict[str, Account]:
        """For each id, the account that has its record now: itself, or the one that it was merged into."""
        ids = [each for each in set(account_ids) if each]
        stored = await self._redis.hmget(ACCOUNTS_KEY, ids) if ids else []
        found = {id: Account.FromString(each) for id, each in zip(ids, stored, strict=True) if each}
        if merged := {id: account.merged_into for id, account in found.items() if account.merged_into}:
            heirs = await self.current(merged.values())
            found |= {id: heirs[heir] for id, heir in merged.items()}
        return found

    async def tags(self, account_ids: Iterable[str]) -> dict[str, str]:
        """By id. Only a director may be shown them."""
        return {id: account.tag for id, account in (await self.current(account_ids)).items()}

    async def one(self, account_id: str) -> Account:
        """As `current`, for an id that a caller gave. Raises a Refusal."""
        if account := (await self.current([account_id])).get(account_id):
            return account
        raise account_not_found(account_id)

    async def every(self) -> list[Account]:
        """As ListAccounts has them: by name, and none that was merged into another."""
        stored = {id: each async for id, each in self._redis.hscan_iter(ACCOUNTS_KEY, count=1000)}
        return await asyncio.to_thread(_by_name, stored.values())

    async def changed(self, first: int) -> list[str]:
        """The accounts that have changed, in order, from this position in the list on."""
        return [each.decode() for each in await self._redis.lrange(ACCOUNT_CHANGES_KEY, first, -1)]

"""The whole club, for calls that need more than the accounts that they name."""

import asyncio
from collections.abc import Iterable
from typing import Any

from poque.inputs.names import account_key
from poque.runtime.redis.keys import ACCOUNTS_KEY
from poque.v1.account_pb2 import Account


async def every_account(redis: Any) -> list[Account]:
    """As ListAccounts has them: by name, and none that was merged into another."""
    stored = {id: each async for id, each in redis.hscan_iter(ACCOUNTS_KEY, count=1000)}
    return await asyncio.to_thread(_by_name, stored.values())


def _by_name(stored: Iterable[bytes]) -> list[Account]:
    accounts = (each for each in map(Account.FromString, stored) if not each.merged_into)
    return sorted(accounts, key=lambda each: (account_key(each.name, each.tag), each.id))

"""An account's earlier names, tags and roles. They are kept for one use: so that an erasure can find them."""

from collections.abc import Sequence
from typing import Any

from poque.internal.v1.erasure_pb2 import Erasure
from poque.runtime.redis.erasures import beginning
from poque.runtime.redis.writes import Write
from poque.v1.account_pb2 import ROLE_DIRECTOR, Account


async def writes_for(redis: Any, stored: Sequence[bytes], changed: Sequence[Account]) -> list[Write]:
    """To go with a change of these accounts. Any that it erases are one member's."""
    writes: list[Write] = []
    erased: list[tuple[Account, Account]] = []
    for old, new in zip(map(Account.FromString, stored), changed, strict=True):
        if new.erased and not old.erased:
            erased.append((old, new))
        elif (old.name, old.tag, old.role) != (new.name, new.tag, new.role):
            former = Account(name=old.name, tag=old.tag, role=old.role)
            writes.append(("SADD", _key(old.id), former.SerializeToString()))

    known = [old for old, _ in erased]
    for old, _ in erased:
        known += map(Account.FromString, await redis.smembers(_key(old.id)))
    for _, new in erased:
        erasure = Erasure(
            account_id=new.id,
            label=new.name,
            names=sorted({each.name for each in known}),
            tags=sorted({each.tag for each in known} - {""}),
            director=any(each.role == ROLE_DIRECTOR for each in known),
        )
        writes += [("DEL", _key(new.id)), *beginning(erasure)]
    return writes


def _key(account_id: str) -> str:
    """A set of Accounts with only a name, a tag and a role."""
    return f"gateway:former-names:{account_id}"

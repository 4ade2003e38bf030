"""Visitors: callers with no token, whom a director may let read the lobby, clocks and standings."""

from poque.v1.account_pb2 import Account

# The id under which they all call. It has no role, and no real account's id is like it.
VISITOR = "visitor"


def is_visitor(account: Account) -> bool:
    return account.id == VISITOR

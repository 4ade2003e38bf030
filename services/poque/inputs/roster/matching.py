"""Which of a roster's players have accounts already."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from poque.errors import BadInput
from poque.inputs.members import AnyAccount
from poque.inputs.names import Player, address_of, folded

Account = TypeVar("Account", bound=AnyAccount)


@dataclass(frozen=True)
class Matches(Generic[Account]):
    known: dict[Player, Account]
    new: list[Player]  # in the roster's order


def match_accounts(players: Sequence[Player], accounts: Iterable[Account]) -> Matches[Account]:
    """A name that has no namesakes is enough, unless two tags disagree.

    Raises BadInput if a player could be any of several accounts.
    """
    by_name = defaultdict(list)
    for account in accounts:
        by_name[folded(account.name)].append(account)
    listed = Counter(folded(player.name) for player in players)
    identities = {player.identity for player in players}
    known = {}
    for player in players:
        name, tag = player.identity
        namesakes = by_name[name]
        address = address_of(tag)
        exact = [account for account in namesakes if folded(account.tag) == tag]
        alike = [account for account in namesakes if address_of(account.tag) == address]
        if exact or (len(alike) == 1 and (name, folded(alike[0].tag)) not in identities):
            known[player] = (exact or alike)[0]
        elif len(namesakes) == listed[name] == 1 and not (address and address_of(namesakes[0].tag)):
            known[player] = namesakes[0]
        elif len(namesakes) > 1 and not address and listed[name] == 1:
            tags = " and ".join(account.tag for account in namesakes[:5])
            raise BadInput(
                f"Several accounts are named {player.name!r} ({tags}). Add a column that says which."
            )
    return Matches(known, [player for player in players if player not in known])

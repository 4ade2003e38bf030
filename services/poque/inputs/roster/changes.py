"""Which of a roster's new players may be old members under a new name or address."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Generic, NamedTuple

from poque.inputs.names import Player, address_of, folded
from poque.inputs.roster.matching import Account, Matches

MOST_CANDIDATES = 5


class Change(NamedTuple, Generic[Account]):
    candidates: list[Account]  # accounts that the roster lacks, with the player's address or name
    clear: bool  # there is one, and nothing else could be meant


def changes_among(matches: Matches[Account], accounts: Sequence[Account]) -> dict[Player, Change[Account]]:
    """One who is still on the roster has not changed, so a newcomer at their address is one of the family."""
    listed_ids = {account.id for account in matches.known.values()}
    by_address, by_name = defaultdict(list), defaultdict(list)
    for account in accounts:
        if account.id not in listed_ids:
            by_name[folded(account.name)].append(account)
            if address := address_of(account.tag):
                by_address[address].append(account)

    found = {}
    for player in matches.new:
        some = by_address[address_of(player.tag)][:MOST_CANDIDATES] + by_name[folded(player.name)]
        found[player] = list({account.id: account for account in some[:MOST_CANDIDATES]}.values())
    claims = Counter(account.id for candidates in found.values() for account in candidates)
    holders = Counter(address_of(account.tag) for account in accounts)
    named = Counter(folded(player.name) for player in (*matches.known, *matches.new))

    def is_clear(player: Player, account: Account) -> bool:
        if folded(account.name) == folded(player.name):
            return bool(address_of(player.tag))
        # A namesake's tag may be no address but a town or a club, which strangers share.
        is_address = "@" in player.tag or named[folded(player.name)] == 1
        return is_address and holders[address_of(player.tag)] == 1

    return {
        player: Change(some, len(some) == claims[some[0].id] == 1 and is_clear(player, some[0]))
        for player, some in found.items()
        if some
    }

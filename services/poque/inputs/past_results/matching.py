"""Whose results they are."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Generic

from poque.errors import BadInput, nearest_name
from poque.inputs.members import Candidate, position_of, spellings
from poque.inputs.names import Player, address_of, squeezed
from poque.inputs.past_results.reader import PastResults
from poque.inputs.roster.matching import Account
from poque.inputs.text import LineError
from poque.v1.seasons_pb2 import PastNight, PastResult

_FAULTS_SHOWN = 20


def accounts_of(read: PastResults, accounts: Iterable[Account]) -> dict[Player, Account]:
    """Raises BadInput, which names each player who is no member or could be several, with their line."""
    club = _Club(accounts)
    finishes = sorted((each for night in read.nights for each in night.finishes), key=lambda each: -each.line)
    found = {}
    faults: list[str] = []
    for player, line in sorted({each.player: each.line for each in finishes}.items(), key=lambda it: it[1]):
        try:
            found[player] = club.member(player)
        except BadInput as error:
            if faults[_FAULTS_SHOWN - 1 :]:
                faults.append("There are more.")
                break
            faults.append(str(LineError(line, str(error)).within(read.source, read.unit)))
    if faults:
        raise BadInput("\n".join(faults))
    return found


def nights_of(read: PastResults, accounts: Mapping[Player, Account]) -> list[PastNight]:
    """As the API takes them."""
    return [
        PastNight(
            date=str(night.date),
            name=night.name,
            entrants=night.entrants,
            buy_in=night.buy_in,
            results=[
                PastResult(
                    account_id=accounts[each.player].id,
                    place=each.place,
                    points=each.points,
                    knockouts=each.knockouts,
                    prize=each.prize,
                )
                for each in night.finishes
            ],
        )
        for night in read.nights
    ]


class _Club(Generic[Account]):
    """A cell is held only against the members who share a name, a tag or an id with it.

    That is quick, and a short name is never taken for the start of a stranger's id.
    """

    def __init__(self, accounts: Iterable[Account]) -> None:
        self._accounts = list(accounts)
        self._by_key: defaultdict[str, set[int]] = defaultdict(set)
        for at, each in enumerate(self._accounts):
            for key in {squeezed(each.name), address_of(each.tag), each.id, *each.merged_accounts} - {""}:
                self._by_key[key].add(at)

    def member(self, player: Player) -> Account:
        """An address alone finds no one under another name, since families share one."""
        name, tag = player.name, player.tag
        unmarked = (squeezed(name[: mark.start()]) for mark in re.finditer(r"[#<(\[,]", name))
        positions = {at for key in (*spellings(name), *unmarked) for at in self._by_key.get(key, ())}
        likely = [self._accounts[at] for at in sorted(positions)]
        owners = [self._accounts[at] for at in self._by_key.get(tag, ())]
        by_id = [each for each in owners if tag in Candidate.of(each).ids]
        if by_id:
            return by_id[0]
        likely = [each for each in likely if address_of(each.tag) == address_of(tag) != ""] or likely
        if (at := position_of(name, [*map(Candidate.of, likely)])) is None:
            advice = nearest_name(name[:70], (each.name for each in self._accounts))
            advice = advice or " Import them with a roster first."
            raise BadInput(f"No member is named {name[:70]!r}.{advice}")
        return likely[at]

"""Whose results they are."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from poque.errors import BadInput, nearest
from poque.inputs.names import Player, folded, squeezed
from poque.inputs.past_results.reader import PastResults
from poque.inputs.roster.matching import Account
from poque.inputs.text import LineError

_FAULTS_SHOWN = 20


def accounts_of(read: PastResults, accounts: Iterable[Account]) -> dict[Player, Account]:
    """Raises BadInput, which names each player who is no member or could be several, with their line."""
    by_name, names = defaultdict(list), []
    for account in accounts:
        by_name[squeezed(account.name)].append(account)
        names.append(account.name)
    finishes = sorted((each for night in read.nights for each in night.finishes), key=lambda each: -each.line)
    found = {}
    faults: list[str] = []
    for player, line in sorted({each.player: each.line for each in finishes}.items(), key=lambda it: it[1]):
        last, _, first = player.name.partition(",")
        namesakes = by_name[squeezed(player.name)] or by_name[squeezed(f"{first} {last}")]
        tagged = [
            each for each in namesakes if player.tag and folded(player.tag) in (folded(each.tag), each.id)
        ]
        if len(meant := tagged or namesakes) == 1:
            found[player] = meant[0]
        elif len(faults) < _FAULTS_SHOWN:
            faults.append(str(LineError(line, _fault(player, meant, names)).within(read.source, read.unit)))
        else:
            faults.append("There are more.")
            break
    if faults:
        raise BadInput("\n".join(faults))
    return found


def _fault(player: Player, namesakes: Sequence[Account], names: Sequence[str]) -> str:
    name = player.name[:70]
    if not namesakes:
        return f"No member is named {name!r}.{nearest(name, names) or ' Import them with a roster first.'}"
    tags = " and ".join(each.tag or each.id for each in namesakes[:5])
    return f"Several members are named {name!r} ({tags}). Say which in a column headed email or id."

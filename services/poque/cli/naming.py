"""How a member is named in what the commands print."""

from collections import Counter
from collections.abc import Iterable
from typing import Protocol

from poque.inputs.names import Namesakes, folded
from poque.v1.account_pb2 import Account

MEMBER_HELP = 'A name, a tag, both as "NAME <TAG>", an id, or as a list prints it.'


class Listed(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def account_id(self) -> str: ...


class Names:
    """For the players of one list. `Names(entries).of(entry)` is "Ann", "Ann #3fa2" or "Ann #3fa2 (bot)"."""

    def __init__(self, players: Iterable[Listed]) -> None:
        self._namesakes = Namesakes((player.name, player.account_id) for player in players)

    def of(self, player: Listed) -> str:
        name = self._namesakes.marked(player.name, player.account_id)
        return f"{name} (bot)" if getattr(player, "bot", False) else name


def by_entry(names: dict[int, str]) -> dict[int, str]:
    """For a list that has entries' numbers and no accounts."""
    count = Counter(map(folded, names.values()))
    return {
        entry: f"{name} (entry {entry})" if count[folded(name)] > 1 else name for entry, name in names.items()
    }


def account_title(account: Account) -> str:
    return f"{account.name} ({', '.join(filter(None, (account.tag, account.id)))})"

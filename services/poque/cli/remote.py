"""The platform as the organiser's commands see it: whole lists, things found by name, and plain data."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.duration_pb2 import Duration
from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp

from poque.cli.connection import connect
from poque.errors import BadInput, Code, Refusal, nearest
from poque.inputs.roster import Player, folded
from poque.inputs.tournament_file import TournamentFile
from poque.plan import Member, Plan
from poque.v1 import account_pb2, director_pb2, history_pb2, lobby_pb2
from poque.v1 import tournament_pb2 as api
from poque.v1.account_pb2 import Account
from poque.v1.season_pb2 import Series

T = TypeVar("T")
Likely = Callable[[list[api.Tournament]], list[api.Tournament]]

OVER = (api.TOURNAMENT_STATE_FINISHED, api.TOURNAMENT_STATE_CANCELLED)
_PAGE = 1000
# The client's name for each service, and the module that holds its messages.
_SERVICES = {"accounts": account_pb2, "lobby": lobby_pb2, "director": director_pb2, "history": history_pb2}


def in_play(namesakes: list[api.Tournament]) -> list[api.Tournament]:
    return [each for each in not_over(namesakes) if each.HasField("start_time")]


def open_late(namesakes: list[api.Tournament]) -> list[api.Tournament]:
    return [
        each for each in in_play(namesakes) if each.clock.level.number <= each.settings.entries.late_levels
    ]


def coming(namesakes: list[api.Tournament]) -> list[api.Tournament]:
    return [each for each in namesakes if each.state == api.TOURNAMENT_STATE_REGISTERING]


def not_over(namesakes: list[api.Tournament]) -> list[api.Tournament]:
    return [each for each in namesakes if each.state not in OVER]


def last_played(namesakes: list[api.Tournament]) -> list[api.Tournament]:
    return [each for each in namesakes if each.HasField("start_time")][:1]


class Remote:
    def __init__(self, *, anonymous: bool = False) -> None:
        self.client = connect(token="" if anonymous else None)

    def call(self, method: str, /, **fields: Any) -> Any:
        """Calls an RPC by its name. Raises Refusal."""
        service, messages = next(each for each in _SERVICES.items() if hasattr(each[1], f"{method}Request"))
        try:
            request = getattr(messages, f"{method}Request")(**fields)
        except ValueError as error:
            raise BadInput(f"That cannot be sent: {error}.") from None
        if hasattr(request, "request_id"):
            request.request_id = secrets.token_hex(8)
        return getattr(getattr(self.client, service), method)(request)

    def pages(self, method: str, **fields: Any) -> Iterator[Any]:
        token = ""
        while True:
            yield (page := self.call(method, page_size=_PAGE, page_token=token, **fields))
            if not (token := page.next_page_token):
                return

    def each(self, method: str, items: str, **fields: Any) -> Iterator[Any]:
        """The items of every page of a list."""
        return (item for page in self.pages(method, **fields) for item in getattr(page, items))

    def tournament(self, wanted: str, *likely: Likely) -> api.Tournament:
        """By its id, the start of its id, or its name.

        A series' occurrences share a name, so `likely` says which a command means, in order. By default
        it is the one in play, or else the next.
        """
        try:
            found: api.Tournament = self.call("GetTournament", tournament_id=wanted).tournament
        except Refusal as refusal:
            if refusal.code is not Code.NOT_FOUND:
                raise
            every = list(self.each("ListTournaments", "tournaments"))
            chosen = _chosen(
                "tournament", wanted, every, _settings_name, likely or (in_play, coming, last_played)
            )
            found = self.call("GetTournament", tournament_id=chosen.id).tournament
        return found

    def series(self, wanted: str) -> Series:
        every: list[Series] = list(self.each("ListSeries", "series"))
        return _chosen(
            "series",
            wanted,
            every,
            _settings_name,
            [lambda many: [each for each in many if each.next_tournament_id]],
        )

    def account(self, wanted: str) -> Account:
        """By its id, its name, or the tag that tells it from its namesakes."""
        tagged = [
            account for account in self.accounts if account.tag and folded(account.tag) == folded(wanted)
        ]
        if len(tagged) == 1:
            return tagged[0]
        return _chosen("account", wanted, self.accounts, lambda each: each.name, ())

    @cached_property
    def accounts(self) -> list[Account]:
        return list(self.each("ListAccounts", "accounts"))

    def entries(self, tournament_id: str) -> list[api.Entry]:
        """In order of standing. One that slips to another page as hands are played is listed once."""
        listed = self.each("ListEntries", "entries", tournament_id=tournament_id)
        return list({entry.number: entry for entry in listed}.values())

    def entry_number(self, tournament_id: str, wanted: str) -> int:
        entries = self.entries(tournament_id)
        named = [
            entry for entry in entries if folded(entry.name) == folded(wanted) or entry.account_id == wanted
        ]
        if len(named) == 1:
            return named[0].number
        if named:
            numbers = ", ".join(str(entry.number) for entry in named)
            raise BadInput(f"Entries {numbers} are all named {wanted!r}. Give the number of one.")
        if wanted.isdecimal() and len(wanted) < 9:
            return int(wanted)
        raise BadInput(f"No one named {wanted!r} has entered.{nearest(wanted, (e.name for e in entries))}")

    def known_accounts(self, players: Sequence[Player]) -> dict[Player, Account]:
        """The accounts that exist. A name that has no namesakes is enough, unless two tags disagree."""
        accounts, listed = defaultdict(list), defaultdict(list)
        for account in self.accounts:
            accounts[folded(account.name)].append(account)
        for player in players:
            listed[folded(player.name)].append(player)
        known = {}
        for player in players:
            name, tag = player.identity
            namesakes = accounts[name]
            if exact := [account for account in namesakes if folded(account.tag) == tag]:
                known[player] = exact[0]
            elif len(namesakes) == len(listed[name]) == 1 and not (tag and namesakes[0].tag):
                known[player] = namesakes[0]
            elif len(namesakes) > 1 and not tag:
                tags = " and ".join(account.tag for account in namesakes[:5])
                raise BadInput(
                    f"Several accounts are named {player.name!r} ({tags}). Add a column that says which."
                )
        return known

    def plan(self, file: TournamentFile) -> Plan:
        """The file's plan, with real accounts for the players whom it names."""
        if not (players := list(file.players.values())):
            return file.plan
        known = self.known_accounts(players)
        if missing := [player.name for player in players if player not in known]:
            others = f" (nor have {len(missing) - 1:,} more)" if len(missing) > 1 else ""
            raise BadInput(f"{missing[0]!r} has no account{others}. Run `poque roster import` first.")
        return file.with_accounts(
            {
                player: Member(account_id=each.id, name=each.name, bot=each.bot)
                for player, each in known.items()
            }
        )


def as_data(message: Message) -> dict[str, Any]:
    """For --json: numbers as numbers, lengths in seconds, times in ISO 8601, and null for what is unset."""
    data: dict[str, Any] = {}
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        if isinstance(value, Mapping):
            data[field.name] = dict(value)
        elif field.is_repeated:
            data[field.name] = [_datum(field, item) for item in value]
        else:
            data[field.name] = (
                None if field.has_presence and not message.HasField(field.name) else _datum(field, value)
            )
    return data


def enum_word(enum: Any, number: int) -> str:
    """TOURNAMENT_STATE_ON_BREAK is "on-break"."""
    prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
    value = enum.values_by_number.get(number)
    return value.name.removeprefix(prefix).lower().replace("_", "-") if value else str(number)


def _datum(field: FieldDescriptor | Any, value: Any) -> Any:
    if isinstance(value, Timestamp):
        return value.ToJsonString()
    if isinstance(value, Duration):
        return value.ToMilliseconds() / 1000
    if isinstance(value, Message):
        return as_data(value)
    return enum_word(field.enum_type, value) if field.enum_type else value


def _settings_name(thing: api.Tournament | Series) -> str:
    return thing.settings.name


def _chosen(
    kind: str,
    wanted: str,
    every: Sequence[T],
    name: Callable[[T], str],
    likely: Sequence[Callable[[list[T]], list[T]]],
) -> T:
    def id_of(thing: Any) -> str:
        return str(thing.id)

    found = [each for each in every if id_of(each) == wanted]
    named = [each for each in every if folded(name(each)) == folded(wanted.strip())]
    found = found or next((some for narrow in likely if (some := narrow(named))), named)
    found = found or [each for each in every if len(wanted) >= 3 and id_of(each).startswith(wanted)]
    if len(found) > 1:
        ids = " or ".join(map(id_of, found[:8])) + (" and more" if len(found) > 8 else "")
        raise BadInput(f"{wanted!r} may be the {kind} {ids}. Give its id.")
    if not found:
        raise BadInput(f"There is no {kind} {wanted!r}.{nearest(wanted, map(name, every))}")
    return found[0]

"""`poque.client`, and all that it hands out or raises."""

import enum
import inspect
import typing
from pathlib import Path

from google.protobuf.json_format import ParseDict

from poque import client as sdk
from poque.v1 import game_pb2, play_pb2, table_pb2
from tests.releases.public.terminal import ask

_PROTOCOLS = ("__enter__", "__exit__", "__iter__")
_CHANGED_GAMES = (
    "draw-1858 --rule pack=stripped --rule joker=true --rule mishaps=0.1",
    "draw-1895 --rule form=stud --rule opening=ante --rule limit=fixed --rule raise_cap=none",
    "bluff --rule ranking=nothing,pair,two-pair,three-of-a-kind,four-of-a-kind,full-house",
)


def promises():
    for name in sdk.__all__:
        thing = getattr(sdk, name)
        yield f"from poque.client import {name}"
        if inspect.isfunction(thing):
            yield from _signature(name, thing)
        elif inspect.isclass(thing):
            yield from _class(name, thing)

    turn = _turn(ask("games draw-1895"))
    callbacks = dict.fromkeys(("on_turn", "on_event", "on_trouble"), print)
    yield from _members("Turn", turn)
    yield from _members("Turn.game", turn.game)
    yield from _members("Action", turn.fold())
    yield from _members("Trouble", sdk.Trouble("late", "Too late."))
    yield from _members("Refusal", sdk.Refusal(sdk.Code.NOT_FOUND, "REASON", "A message."))
    yield from _members("Runner", sdk.Runner(print, play_pb2.Join(), **callbacks))


def connected():
    """The objects that take a platform to make."""
    token = ask("account create Sitter")["token"]
    Path("seat.toml").write_text('name = "Seat"\ngame = "bluff"')
    with sdk.connect(token=token) as client:
        yield from _members("Client", client)
        yield from _members("Client.endpoint", client.endpoint)
        for name in _public(client):
            if type(stub := getattr(client, name)).__name__.endswith("Stub"):
                yield from (f"Client.{name}.{rpc}" for rpc in vars(stub))
        with sdk.Seat(client, ask("tournament create seat.toml")["id"]) as seat:
            yield from _members("Seat", seat)


def games():
    """What `turn.game` says in each game."""
    named = {settings["name"]: settings for settings in ask("games")}
    for name, settings in (named | {choice: ask(f"games {choice}") for choice in _CHANGED_GAMES}).items():
        game = _turn(settings).game
        for attribute in _public(game):
            if not callable(value := getattr(game, attribute)):
                yield f"{name}: {attribute} = {_spelled(value)}"
        if game == _turn(settings).game and isinstance(game, typing.Hashable):
            yield f"{name}: can be compared and hashed"
        for seats in range(1, 10):
            try:
                yield f"{name}: check_seats({seats}) = {game.check_seats(seats)}"
            except sdk.BadInput:
                yield f"{name}: check_seats({seats}) raises BadInput"


def _turn(settings):
    game = ParseDict(settings, game_pb2.Game(), ignore_unknown_fields=True)
    return sdk.Turn(table_pb2.Turn(hand=table_pb2.HandView(game=game)))


def _class(name, kind):
    bases = [base for base in kind.__mro__[1:-1] if base.__module__ in ("builtins", "enum")]
    yield from (f"{name} is a {base.__name__}" for base in bases if base.__name__ != "ReprEnum")
    if issubclass(kind, enum.Enum):
        yield from (f"{name}.{member.name} = {member.value}" for member in kind)
    elif issubclass(kind, tuple):
        yield from _signature(name, kind)
        # One more field would break whoever unpacks it.
        yield f"{name} unpacks as {', '.join(kind._fields)}"
        for field, hint in typing.get_type_hints(kind).items():
            if typing.get_origin(hint) is typing.Literal:
                yield from (f"{name}.{field} may be {word!r}" for word in typing.get_args(hint))
    elif inspect.isfunction(kind.__init__):
        yield from _signature(name, kind)


def _public(thing):
    built_in = {name for base in type(thing).__mro__ if base.__module__ == "builtins" for name in dir(base)}
    return [name for name in dir(thing) if name not in built_in and (name[0] != "_" or name in _PROTOCOLS)]


def _members(subject, thing):
    for name in _public(thing):
        yield f"{subject}.{name}"
        if name not in _PROTOCOLS and inspect.isfunction(getattr(type(thing), name, None)):
            yield from _signature(f"{subject}.{name}", getattr(thing, name))


def _signature(name, function):
    call = f"{name}()"
    yield call
    yield f"{call} is {'awaited' if inspect.iscoroutinefunction(function) else 'not awaited'}"
    for position, each in enumerate(inspect.signature(function).parameters.values(), 1):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield f"{call} takes any {each.kind.description} arguments"
            continue
        if each.kind != each.KEYWORD_ONLY:
            yield f"{call} takes {each.name} as argument {position}"
        if each.kind != each.POSITIONAL_ONLY:
            yield f"{call} takes {each.name} by keyword"
        if each.default is each.empty:
            yield f"{call} requires {each.name}"
        else:
            yield f"{call} has the default {each.name} = {_spelled(each.default)}"


def _spelled(value):
    if isinstance(value, frozenset):
        return f"frozenset({sorted(value)})"
    if isinstance(value, dict):
        return repr(dict(sorted(value.items())))
    return f"a {type(value).__name__}" if " at 0x" in repr(value) else repr(value)

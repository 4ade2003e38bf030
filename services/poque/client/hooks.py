"""What a strategy may be told and asked besides its turns. It needs no gRPC, so the arena calls hooks too."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from poque.client.past import PastAction, past_actions
from poque.client.trouble import FAULTS, HookTrouble, Report, raised
from poque.client.turn import Strategy
from poque.rules.games import Game
from poque.v1 import table_pb2
from poque.wire.game import game_from_proto


@dataclass(frozen=True)
class HandResult:
    """A finished hand, as one of its players saw it."""

    # As it ended.
    hand: table_pb2.HandView
    # Your entry.
    entry: int
    # The lasting ids of `hand.players`, and the chips that each won or lost, in their order.
    player_ids: Sequence[str]
    gains: Sequence[int]
    # The last cards that you held.
    cards: list[str]
    # By entry, the cards that were turned up at the end.
    shown: Mapping[int, list[str]]
    table: int = 0

    @property
    def position(self) -> int:
        return next(index for index, player in enumerate(self.hand.players) if player.entry == self.entry)

    @property
    def gain(self) -> int:
        """The chips that you won, less those that you put in."""
        return self.gains[self.position]

    @property
    def opponent_ids(self) -> list[str]:
        """Of all the others who were dealt in, from the dealer's left."""
        position = self.position
        return [id for index, id in enumerate(self.player_ids) if index != position]

    @property
    def history(self) -> list[PastAction]:
        return past_actions(self.hand, self.player_ids, self.entry)

    @property
    def board(self) -> list[str]:
        return list(self.hand.board)

    @property
    def game(self) -> Game:
        return game_from_proto(self.hand.game)


@dataclass(frozen=True)
class Offer:
    """A rebuy or the add-on."""

    cost: int  # in points
    chips: int  # that it gives
    stack: int  # yours, as of your last hand
    rebuys: int  # that you have taken


@dataclass(frozen=True)
class Deal:
    """A proposal to stop and share the prizes."""

    prize: int  # the points that you would get
    stack: int
    # Of everyone who is left, you included, most chips first.
    prizes: Sequence[int]
    stacks: Sequence[int]
    # What the places that are left would pay with no deal, from the first.
    ladder: Sequence[int]


class Hooks(NamedTuple):
    """Each is optional. The last three answer with true to accept."""

    hand_ended: Callable[[HandResult], object] | None = None
    rebuy: Callable[[Offer], object] | None = None
    add_on: Callable[[Offer], object] | None = None
    final_deal: Callable[[Deal], object] | None = None


def hooks_of(strategy: Strategy, *others: object) -> Hooks:
    """Those of the strategy, or of the object whose method it is, or else of the others."""
    owners = (strategy, getattr(strategy, "__self__", None), *others)
    found = ([getattr(owner, name, None) for owner in owners] for name in Hooks._fields)
    return Hooks(*(next(filter(takes_one_argument, candidates), None) for candidates in found))


def with_hooks(strategy: Strategy, module: object) -> Strategy:
    """The strategy, carrying the hooks of its file as well as its own."""
    if (hooks := hooks_of(strategy, module)) == hooks_of(strategy):
        return strategy
    carrier = partial(strategy)
    vars(carrier).update(hooks._asdict())
    return carrier


def misfits(module: object) -> list[str]:
    """The functions that bear a hook's name, and are left alone because they cannot be called as one."""
    found = {name: getattr(module, name, None) for name in Hooks._fields}
    return [name for name, each in found.items() if callable(each) and not takes_one_argument(each)]


def takes_one_argument(function: Any) -> bool:
    """Whether it is a plain function, or the like, that one argument satisfies."""
    try:
        inspect.signature(function).bind(None)
    except TypeError:
        return False
    except ValueError:
        # Some built-ins, such as a list's `append`, do not tell their arguments.
        return True
    return not inspect.iscoroutinefunction(function)


def call_hook(hooks: Hooks, name: str, argument: object, report: Report) -> bool:
    """Whether the hook answered with true. A fault is reported, and is a no."""
    if (hook := getattr(hooks, name)) is None:
        return False
    try:
        return bool(hook(argument))
    except FAULTS as error:
        report(HookTrouble(*raised(name, error)))
        return False

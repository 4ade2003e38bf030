"""A player's view as numbers. Trained policies depend on the layout, so it never changes."""

from collections.abc import Mapping
from itertools import accumulate
from types import MappingProxyType, SimpleNamespace
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from poque.env.actions import ACTIONS, Choices
from poque.env.view import View
from poque.rules.cards import ALL_CARDS, names
from poque.rules.strength.judges import judges_of
from poque.rules.strength.ranking import CATEGORY_SHIFT

Observation: TypeAlias = dict[str, NDArray[Any]]
_Values: TypeAlias = NDArray[np.float32]

CARDS: tuple[str, ...] = tuple(names(ALL_CARDS))
# There is room for any game and table, so that one policy can follow a tournament through them all.
SEATS, ROUNDS, CATEGORIES = 10, 5, 11

_FLAGS = {
    **dict.fromkeys(("cards", "board", "discarded"), len(CARDS)),
    "showing": SEATS * len(CARDS),
    "category": CATEGORIES,
    "round": ROUNDS,
    **dict.fromkeys(("has_low", "is_draw", "needs_openers"), 1),
    **dict.fromkeys(("seated", "in_hand", "dealer", "opener"), SEATS),
    **dict.fromkeys(("checked", "has_drawn"), ROUNDS * SEATS),
}
_AMOUNTS = {
    **dict.fromkeys(("pot", "price", "to_call", "least_raise_to", "most_raise_to"), 1),
    **dict.fromkeys(("stack", "bet", "put_in"), SEATS),
    **dict.fromkeys(("round_bet", "raises", "cards_drawn"), ROUNDS * SEATS),
}
_SIZES = _FLAGS | _AMOUNTS
_SIZE = sum(_SIZES.values())

FIELDS: Mapping[str, slice] = MappingProxyType(
    {
        name: slice(end - size, end)
        for (name, size), end in zip(_SIZES.items(), accumulate(_SIZES.values()), strict=True)
    }
)
_AT = SimpleNamespace(**{name: place.start for name, place in FIELDS.items()})


def observation_space(least_bets_in_play: int) -> spaces.Dict:
    most = np.ones(_SIZE, np.float32)
    # Only a count of cards drawn can be more than all the chips.
    most[sum(_FLAGS.values()) :] = max(least_bets_in_play, 5)
    return spaces.Dict(
        observation=spaces.Box(np.zeros_like(most), most, dtype=np.float32),
        action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
    )


def observation(view: View, legal: Choices) -> Observation:
    values, mask = np.zeros(_SIZE, np.float32), np.zeros(len(ACTIONS), np.int8)
    _write_cards(values, view)
    _write_betting(values, view)
    _write_seats(values, view)
    _write_moves(values, view)
    for number in legal:
        mask[number] = 1
    return {"observation": values, "action_mask": mask}


def _write_cards(values: _Values, view: View) -> None:
    for start, cards in ((_AT.cards, view.cards), (_AT.board, view.board), (_AT.discarded, view.discards)):
        for card in cards:
            values[start + card] = 1
    judge, *lows = judges_of(view.game)
    values[_AT.category + ((judge.so_far(view.cards, view.board) or 0) >> CATEGORY_SHIFT)] = 1
    if lows and lows[0].so_far(view.cards, view.board):
        values[_AT.has_low] = 1


def _write_betting(values: _Values, view: View) -> None:
    unit, options = view.least_bet, view.options
    values[_AT.round + view.round - 1] = 1
    values[_AT.is_draw] = view.is_draw
    values[_AT.needs_openers] = view.needs_openers
    values[_AT.pot] = view.pot / unit
    values[_AT.price] = view.price / unit
    values[_AT.to_call] = options.call / unit
    values[_AT.least_raise_to] = options.least_to / unit
    values[_AT.most_raise_to] = options.most_to / unit


def _write_seats(values: _Values, view: View) -> None:
    """Places count from the viewer's own, leftwards."""
    unit, viewer, count = view.least_bet, view.player, len(view.seats)
    for player, seat in enumerate(view.seats):
        place = (player - viewer) % count
        values[_AT.seated + place] = 1
        values[_AT.in_hand + place] = seat.is_in
        values[_AT.stack + place] = seat.stack / unit
        values[_AT.bet + place] = seat.bet / unit
        values[_AT.put_in + place] = seat.put_in / unit
        for card in seat.showing:
            values[_AT.showing + place * len(CARDS) + card] = 1
    values[_AT.dealer + count - 1 - viewer] = 1
    if view.opener is not None:
        values[_AT.opener + (view.opener - viewer) % count] = 1


def _write_moves(values: _Values, view: View) -> None:
    unit, viewer, count = view.least_bet, view.player, len(view.seats)
    for player, round, kind, amount in view.moves:
        place = (round - 1) * SEATS + (player - viewer) % count
        if kind == "check":
            values[_AT.checked + place] = 1
        elif kind == "discard":
            values[_AT.has_drawn + place] = 1
            values[_AT.cards_drawn + place] = amount
        elif kind in ("call", "raise"):
            values[_AT.round_bet + place] = amount / unit
            if kind == "raise":
                values[_AT.raises + place] += 1

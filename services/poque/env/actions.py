"""The numbered actions. Trained policies depend on the numbers, so they never change."""

import operator
from collections.abc import Mapping, Sequence
from typing import SupportsIndex, TypeAlias

from poque.errors import BadInput
from poque.rules.actions import CALL, CHECK, DECLINE, FOLD, LOOK, Action, Options
from poque.rules.cards import Card

# By number, the actions that a player may take now.
Choices: TypeAlias = Mapping[int, Action]

_POT_SHARES = {
    "third-pot": (1, 3),
    "half-pot": (1, 2),
    "three-quarters-pot": (3, 4),
    "pot": (1, 1),
    "twice-pot": (2, 1),
}
_MOST_DISCARDS = 5

ACTIONS: tuple[str, ...] = (
    *("fold", "check", "call"),
    *(f"raise-{size}" for size in ("least", *_POT_SHARES, "most")),
    *("decline", "look", "stand-pat"),
    *(
        "discard-" + "".join(str(place + 1) for place in range(_MOST_DISCARDS) if places >> place & 1)
        for places in range(1, 2**_MOST_DISCARDS)
    ),
)
_FOLD, _CHECK, _CALL, _LEAST, _MOST, _DECLINE, _LOOK, _STAND_PAT = map(
    ACTIONS.index, ("fold", "check", "call", "raise-least", "raise-most", "decline", "look", "stand-pat")
)


def choices(options: Options, cards: Sequence[Card], price: int, pot: int) -> Choices:
    """No two of them do the same."""
    if options.discard:
        return _discards(sorted(cards))
    if options.look:
        return {_DECLINE: DECLINE, _LOOK: LOOK}
    legal = {}
    if options.fold:
        legal[_FOLD] = FOLD
    if options.check:
        legal[_CHECK] = CHECK
    if options.call:
        legal[_CALL] = CALL
    if last := options.least_to:
        legal[_LEAST] = Action("raise", last)
    if options.most_to > last:
        for number, (parts, whole) in enumerate(_POT_SHARES.values(), _LEAST + 1):
            if last < (to := price + (pot + options.call) * parts // whole) < options.most_to:
                legal[number], last = Action("raise", to), to
        legal[_MOST] = Action("raise", options.most_to)
    return legal


def _discards(cards: Sequence[Card]) -> Choices:
    """Each card doubles the list, so the bits of a place in it say which cards go."""
    discards: list[tuple[Card, ...]] = [()]
    for card in cards:
        discards += [(*others, card) for others in discards]
    return {number: Action("discard", 0, each) for number, each in enumerate(discards, _STAND_PAT)}


def chosen(legal: Choices, number: SupportsIndex | None) -> Action:
    """Raises BadInput unless it is one of them."""
    try:
        return legal[operator.index(number)]  # type: ignore[arg-type]
    except (KeyError, TypeError):
        allowed = ", ".join(f"{each} ({ACTIONS[each]})" for each in legal)
        raise BadInput(f"{repr(number)[:40]} is not a legal action now. The mask allows {allowed}.") from None

"""Who shows, in what order, and who mucks."""

from collections.abc import Container, Mapping
from typing import TypeAlias

from poque.rules.events import Strengths

# By player, in the order of showing. None is a hand that is mucked.
Showdown: TypeAlias = Mapping[int, Strengths | None]


def show_or_muck(hands: Mapping[int, Strengths], first: int, always_show: Container[int]) -> Showdown:
    """From `first` to the left. A hand that can win no part of the pot against those shown is mucked."""
    showdown: dict[int, Strengths | None] = {}
    shown: list[Strengths] = []
    for player in sorted(hands, key=lambda player: (player < first, player)):
        if player in always_show or _wins_a_part(hands[player], shown):
            shown.append(hands[player])
            showdown[player] = hands[player]
        else:
            showdown[player] = None
    return showdown


def _wins_a_part(hand: Strengths, shown: list[Strengths]) -> bool:
    return any(
        strength is not None and all(strength >= (other[contest] or 0) for other in shown)
        for contest, strength in enumerate(hand)
    )

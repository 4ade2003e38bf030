"""Who shows, in what order, and who mucks."""

from collections.abc import Container, Mapping
from typing import TypeAlias

from poque.rules.events import Strengths

# By player, in the order of showing. None is a hand that is mucked.
Showdown: TypeAlias = Mapping[int, Strengths | None]


def show_or_muck(hands: Mapping[int, Strengths], first: int, always_show: Container[int]) -> Showdown:
    """From `first` to the left. A hand that can win no part of the pot against those shown is mucked."""
    showdown: dict[int, Strengths | None] = {}
    best: list[int] = []  # of the hands shown, in each contest
    for player in sorted(hands, key=lambda player: (player < first, player)):
        hand = hands[player]
        best = best or [0] * len(hand)
        shows = player in always_show
        for contest, strength in enumerate(hand):
            if strength is not None and strength >= best[contest]:
                shows, best[contest] = True, strength
        showdown[player] = hand if shows else None
    return showdown

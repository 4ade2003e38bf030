"""What a report finds."""

from typing import Literal, NamedTuple, TypeAlias

from poque.archive.fair_play.choices import Scene

Deed: TypeAlias = Literal["folded-better", "folded-worse", "called-worse", "raised-worse"]

FLAGGED_CHANCE = 0.05


class Tally(NamedTuple):
    deed: Deed
    occasions: int
    times: int
    expected: float


class Look(NamedTuple):
    """An occasion for a deed, and the chance of the deed by the player's habits."""

    deed: Deed
    was_done: bool
    usual: float
    scene: Scene


class Pair(NamedTuple):
    giver: str
    taker: str
    evidence: float
    chance: float
    pots: int
    net_bets: float
    tallies: list[Tally]
    looks: list[Look]

    @property
    def flagged(self) -> bool:
        return self.chance <= FLAGGED_CHANCE


class Findings(NamedTuple):
    compared: int
    pairs: list[Pair]

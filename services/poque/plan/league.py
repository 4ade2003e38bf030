"""What holds for each match of a league (rule 9)."""

from dataclasses import replace
from typing import Annotated

from poque.plan.fields import DAY_MS, SECOND_MS, Section, between, lasting
from poque.plan.stakes import stakes_for
from poque.rules.games import Game
from poque.rules.stakes import Stakes

MOST_LEAGUE_ENTRANTS = 100
MATCH_SEATS = 2
# Luck comes from hidden cards, so it is shown only in sums of this many hands or more.
BLOCK_HANDS = 100
USUAL_HANDS, MOST_HANDS = 1000, 1_000_000
THINKING_MS_A_HAND = SECOND_MS
USUAL_LEAST_BET = 100


class League(Section):
    hands: Annotated[int, between(BLOCK_HANDS, MOST_HANDS)] = USUAL_HANDS
    stack: Annotated[int, between(2, 10_000)] = 100  # in least bets
    thinking_ms: Annotated[int, lasting(10, 365 * DAY_MS)]


def usual_stakes(game: Game) -> Stakes:
    """Unless a level states others. As is the custom two-handed, blinds come with no ante."""
    stakes = stakes_for(game, USUAL_LEAST_BET)
    return replace(stakes, ante=0) if stakes.big_blind else stakes


def match_count(entrants: int) -> int:
    return entrants * (entrants - 1) // 2

"""The kinds of turn that are worked out from a game's data, against those that the engine deals."""

from random import Random

import pytest

from poque.arena.players import Player
from poque.arena.table import Packs, play_hand
from poque.client_check import opponents, tournaments
from poque.client_check.coverage import Coverage
from poque.client_check.kinds import ALL_IN, kinds_in
from poque.plan import make_plan
from poque.rules.games import GAMES


def dealt(setup, level_number, stacks, strategy, is_enough):
    """The kinds that a caller meets in that level, within 500 seeded hands."""
    plan = make_plan({"name": "Check", "pace": "fast", **setup.settings})
    level = plan.resolved.level(level_number, plan.structure)
    coverage, luck = Coverage(), Random(1)

    def caller(turn):
        coverage.note(turn)
        return turn.draw(turn.cards[:2]) if turn.is_draw else turn.stay()

    seats = [
        (Player("Client", caller), stacks[0]),
        *((Player("Opponent", strategy), each) for each in stacks[1:]),
    ]
    for number in range(1, 500):
        seats.append(seats.pop(0))
        players, chips = zip(*seats, strict=True)
        entries = range(1, len(seats) + 1)
        play_hand(level.game, level.stakes, players, chips, Packs(luck), entries=entries, number=number)
        if number > 12 and is_enough(set(coverage.dealt)):
            break
    return set(coverage.dealt)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_tournaments_bring_about_exactly_the_kinds_that_a_game_is_said_to_have(game):
    deep, short = tournaments.every_game([game]), tournaments.short_stack([game])
    plain, stack = kinds_in(game) - ALL_IN, deep.settings["stack"]
    assert dealt(deep, 1, [stack] * 3, opponents.bold_by_turns, plain.issubset) == plain

    stacks = [short.settings["stack"], stack]
    seen = set()
    for level, strategy in ((1, opponents.meek), (1, opponents.pressing), (2, opponents.pressing)):
        seen |= dealt(short, level, stacks, strategy, lambda kinds: True)
    assert seen & ALL_IN == kinds_in(game) & ALL_IN

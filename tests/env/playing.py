"""Tables to test, and hands that can be dealt again."""

from itertools import count
from random import Random

import pytest

from poque.arena.table import Packs
from poque.env import ACTIONS, env
from poque.rules.games import GAMES

FUMBLING = {"mishaps": 0.2}
CHANGED = [
    ("draw-1895", FUMBLING),
    ("jackpot-1870", FUMBLING | {"limit": "pot"}),
    ("stud-1864", FUMBLING | {"joker": True, "opening": "jacks"}),
    ("holdem", {"big_blind_ante": False, "limit": "spread"}),
]
every_game = pytest.mark.parametrize(("game", "rules"), [*((game, {}) for game in GAMES), *CHANGED], ids=str)


def dealt(game, rules, stacks, seed, swaps=None):
    """From the arena's packs of this seed, with some cards standing in for others."""
    table, packs, numbers = env(game, len(stacks), rules=rules, stack=stacks), Packs(Random(seed)), count()

    def next_pack():
        order, luck = packs.pack(next(numbers))
        return [(swaps or {}).get(card, card) for card in order], luck

    table._shuffled_pack = next_pack
    table.reset(seed=seed)
    return table


def hand_of(table):
    return table._stock.hand


def any_action(observation, luck):
    """Mostly a check or a call, or few hands would come to their later streets."""
    legal = [int(number) for number in observation["action_mask"].nonzero()[0]]
    staying = [number for number in legal if ACTIONS[number] in ("check", "call", "decline")]
    return luck.choice(staying if staying and luck.random() < 0.7 else legal)


def plain(observation):
    return {key: array.tobytes() for key, array in observation.items()}

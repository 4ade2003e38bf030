"""A tournament at one table, played in process to the last chip."""

from collections.abc import Sequence
from itertools import count
from random import Random

from poque.arena.players import Player
from poque.arena.table import Packs, play_hand
from poque.plan.stakes import HUMAN_RISE, opening_unit, risen, stakes_for
from poque.rules.games import Game

STACK = 10_000
HANDS_A_LEVEL = 15  # about what people play in the default ten minutes


def play_freezeout(game: Game, players: Sequence[Player], seed: str) -> list[int]:
    """The players' indices from the winner down. Seats are drawn, and the stakes rise as at human pace."""
    luck = Random(seed)
    for player in players:
        player.luck.seed(luck.getrandbits(64))
    stacks = dict.fromkeys(luck.sample(range(len(players)), len(players)), STACK)  # from the dealer's left
    out: list[int] = []
    for number in count():
        unit = risen(opening_unit(STACK, "human"), number // HANDS_A_LEVEL, HUMAN_RISE)
        after = play_hand(
            game,
            stakes_for(game, unit),
            [players[index] for index in stacks],
            list(stacks.values()),
            Packs(luck),
            entries=[index + 1 for index in stacks],
            number=number + 1,
        ).hand.stacks
        ends = list(zip(stacks, after, strict=True))
        out += sorted((index for index, stack in ends if not stack), key=stacks.__getitem__)
        stacks = {index: stack for index, stack in ends[1:] + ends[:1] if stack}
        if len(stacks) == 1:
            break
    return [*stacks, *reversed(out)]

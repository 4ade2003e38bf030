"""Opponents whose gain against `solved` can be computed, and then played for in the arena."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from poque.arena.match import LEAST_BET, STACK, play_deals
from poque.arena.players import Player, load
from poque.arena.table import Played
from poque.client import Action, Strategy, Turn
from poque.rules.cards import BY_NAME
from poque.rules.games import Game
from poque.strategies.solved import betting_so_far
from poque.strategies.solved.solution import CALL, FIRST_RAISE, FOLD, LEAST_RAISE, Solution, Stage
from tools.equilibrium.hands import Hands
from tools.equilibrium.response import Menu, gain
from tools.equilibrium.tree import SEATS

PER_100_HANDS = 100 / LEAST_RAISE  # least bets, for a blind a hand
_ODD_SIZE = 4.74  # blinds: 237 chips in the arena, which is no size that the solver knows


class Opponent(NamedTuple):
    name: str
    play: Strategy
    gains: list[float]  # computed, by seat, in least bets per 100 hands


class Measured(NamedTuple):
    """In least bets per 100 hands."""

    gain: float
    standard_error: float


def best_response(hands: Hands, solution: Solution, menu: Menu) -> Opponent:
    chosen: defaultdict[Stage, list[np.ndarray]] = defaultdict(list)

    def choose(stage: Stage, options: np.ndarray) -> np.ndarray:
        chosen[stage].append(options.argmax(axis=1).astype(np.uint16))
        return options.max(axis=1)

    gains = [PER_100_HANDS * gain(hands, solution, seat, menu, choose) for seat in SEATS]
    actions = {stage: np.hstack(chosen.pop(stage)) for stage in list(chosen)}

    def play(turn: Turn) -> Action:
        called, raises = betting_so_far(turn.hand)
        line = 0
        for before, size in enumerate(raises):
            sizes = solution.sizes_to_make(before) if (len(raises) - before) % 2 else menu[before]
            line = line * len(sizes) + sizes.index(size)
        action = actions[called, len(raises)][line, hands.number_of([BY_NAME[card] for card in turn.cards])]
        if action < FIRST_RAISE:
            return turn.fold() if action == FOLD else turn.call()
        return _raise_by(turn, menu[len(raises)][action - FIRST_RAISE])

    return Opponent("best response", play, gains)


def caller(hands: Hands, solution: Solution) -> Opponent:
    return Opponent("`caller`", load("caller"), _gains_of_always(CALL, hands, solution))


def odd_raiser(hands: Hands, solution: Solution) -> Opponent:
    """It takes every hand down lines that the solver never saw."""
    gains = _gains_of_always(FIRST_RAISE, hands, solution)
    return Opponent("always raises 237", lambda turn: _raise_by(turn, _ODD_SIZE), gains)


def _gains_of_always(action: int, hands: Hands, solution: Solution) -> list[float]:
    menu = [[_ODD_SIZE]] * len(solution.known_sizes)
    return [
        PER_100_HANDS * gain(hands, solution, seat, menu, lambda _, options: options[:, action])
        for seat in SEATS
    ]


def _raise_by(turn: Turn, blinds: float) -> Action:
    return turn.raise_to(turn.hand.price + round(blinds * turn.stakes.blind))


def play_match(game: Game, opponent: Opponent, seed: int, deals: int) -> list[Measured]:
    """The opponent's gain in each seat, and then over both."""
    players, chips = [Player(opponent.name, opponent.play), Player("solved", load("solved"))], []

    def note(played: Played) -> None:
        chips.append(played.hand.stacks[played.players[1] is players[0]] - STACK)

    result = play_deals(game, players, seed, range(deals), note)
    if faults := [faults.first for faults in result.faults if faults.first]:
        raise RuntimeError(faults[0])
    as_age, as_dealer = 100 / LEAST_BET * np.reshape(chips, (deals, 2)).T
    return [
        Measured(gains.mean(), gains.std(ddof=1) / deals**0.5)
        for gains in (as_dealer, as_age, (as_dealer + as_age) / 2)
    ]

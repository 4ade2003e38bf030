"""The tools that solve and measure `solved`, each against something that shares no code with it."""

from functools import cache
from itertools import chain, combinations
from random import Random
from statistics import fmean
from xml.etree import ElementTree

import numpy as np
import pytest

from poque.arena.match import LEAST_BET, STACK
from poque.plan.stakes import stakes_for
from poque.rules.actions import CALL, FOLD, Action
from poque.rules.cards import names, parse_cards
from poque.rules.games import GAMES
from poque.rules.strength.batch import strengths
from poque.rules.strength.ranking import ranking_of
from poque.strategies import solved
from poque.strategies.solved.solution import LEAST_RAISE, MOST_RAISE, Solution
from tests.rules.playing import LiveHand, stacked
from tests.strategies.test_solved import turn_after
from tools.equilibrium import solve
from tools.equilibrium.cfr import Solver
from tools.equilibrium.matches import PER_100_HANDS, best_response, caller, odd_raiser, play_match
from tools.equilibrium.picture import picture
from tools.equilibrium.response import gain, most_gain
from tools.equilibrium.tree import AGE, DEALER, SEATS, betting_tree

TWENTY, BLUFF = GAMES["twenty-card"], GAMES["bluff"]
BLIND = LEAST_BET // 2
DEALER_WINS = "TcTdJhQsKc", "AcAdAhAsKd"  # from the age
hands_of = cache(solve.hands_of)


def hand_after(game, actions):
    hand = LiveHand(game, stakes_for(game, LEAST_BET), [STACK] * 2)
    hand.take_pack(stacked(*DEALER_WINS))
    for action in actions:
        hand.act(hand.turn, action)
    if hand.awaits == "showdown":
        hand.settle_in_process()
    return hand


def dealers_gain(hand):
    assert hand.awaits == "nothing"
    return hand.stacks[1] - STACK


def all_hands(cards):
    return np.fromiter(chain.from_iterable(combinations(sorted(cards), 5)), np.uint8).reshape(-1, 5)


def test_the_solver_finds_the_value_of_kuhn_poker():
    jack_queen_king = np.arange(3)
    edges = np.sign(jack_queen_king[:, None] - jack_queen_king) / 6
    solver = Solver(betting_tree([[(1,)], [(1,)]], posted=(1, 1), price=1), abs(edges), edges)
    solver.run(1000)
    assert solver.value(0) == pytest.approx(-1 / 18, abs=1e-5)
    # The second player's strategy is unique: after a check, bet a third of jacks, no queen and every king.
    assert solver.average()[solver.tree.after_call][0, -1] == pytest.approx([1 / 3, 0, 1], abs=0.01)


@pytest.mark.parametrize("seat", SEATS)
@pytest.mark.parametrize("game", solved.SOLVED_GAMES, ids=lambda game: game.name)
def test_every_turn_of_the_solvers_tree_is_the_engines(game, seat):
    def check(turns, line, actions):
        hand, price, bet = hand_after(game, actions), BLIND * int(turns.price[line]), BLIND * turns.bet[line]
        assert hand.turn == {DEALER: 1, AGE: 0}[turns.speaker]
        options = hand.options()
        assert (options.fold, options.check, options.call) == (True, False, price - bet)
        assert (options.least_to, options.most_to) == (
            price + BLIND * LEAST_RAISE,
            price + BLIND * MOST_RAISE,
        )
        assert dealers_gain(hand_after(game, [*actions, FOLD])) == (bet if turns.speaker == AGE else -bet)
        if turns.after_call:
            check(turns.after_call, line, [*actions, CALL])
        else:
            assert dealers_gain(hand_after(game, [*actions, CALL])) == price
        for place, size in enumerate(turns.sizes):
            raised = [*actions, Action("raise", price + BLIND * size)]
            check(turns.after_raise, line * len(turns.sizes) + place, raised)

    check(solve.tree_for(seat), 0, [])


def test_the_removal_of_cards_is_counted_as_by_dealing_every_hand():
    hands, ranking, everyone = hands_of(BLUFF), ranking_of(BLUFF), all_hands(BLUFF.cards)
    assert (len(hands.cards), hands.shares.sum()) == (134_459, pytest.approx(1))
    bits, theirs = np.bitwise_or.reduce(1 << everyone.astype(np.int64), axis=1), strengths(ranking, everyone)
    groups, luck = np.searchsorted(hands.floors, theirs, side="right") - 1, Random(3)
    chosen = ["AhJh9h3h2h", "AhKhQhJh2c", "7c5d4h3s2c", "AcAdAhAsKc", "9c9d9h2s2c", "KcKdQcQd3c"]
    for cards in [*map(parse_cards, chosen), *(luck.sample(sorted(BLUFF.cards), 5) for _ in range(6))]:
        number, free = hands.number_of(cards), bits & sum(1 << card for card in cards) == 0
        [met], [edges] = hands.against(slice(number, number + 1))
        assert (met == np.bincount(groups, free)).all()
        assert (edges == np.bincount(groups, free * np.sign(ranking.strength(cards) - theirs))).all()


class Loaded(Random):
    """Notes the chances that it is given, and picks as it is told."""

    pick = 0

    def choices(self, population, weights):
        self.chances = np.divide(weights, sum(weights))
        return [population[self.pick]]


def gain_by_brute_force(seat, menu):
    """In chips. The engine says what is staked, `play` what it does, and every deal is counted."""
    everyone = all_hands(TWENTY.cards)
    # With no flushes, hands of one strength have the same ranks, and suits do not matter.
    _, first, kinds, counts = np.unique(
        strengths(ranking_of(TWENTY), everyone), return_index=True, return_inverse=True, return_counts=True
    )
    deals = np.array([np.bincount(kinds, ~np.isin(everyone, everyone[at]).any(axis=1)) for at in first])
    deals *= counts[:, None] / (counts @ deals.sum(axis=1))
    outcomes = np.sign(np.subtract.outer(np.arange(len(first)), np.arange(len(first))))

    def values(actions, reach):
        hand = hand_after(TWENTY, actions)
        if hand.turn is None and actions[-1] == FOLD:
            return (deals @ reach) * dealers_gain(hand) * (1 if seat == DEALER else -1)
        if hand.turn is None:
            return (deals * outcomes) @ reach * dealers_gain(hand)
        if hand.turn == {DEALER: 1, AGE: 0}[seat]:
            sizes = menu[sum(action.kind == "raise" for action in actions)]
            raises = [Action("raise", hand.price + round(BLIND * size)) for size in sizes]
            return np.max([values([*actions, action], reach) for action in (FOLD, CALL, *raises)], axis=0)
        turn, reaches = turn_after(actions, DEALER_WINS, TWENTY), {}
        turn.random = luck = Loaded()
        for kind in reach.nonzero()[0]:
            turn.message.cards[:] = names(everyone[first[kind]].tolist())
            luck.pick = 0
            solved.play(turn)
            for luck.pick in luck.chances.nonzero()[0]:  # noqa: B020
                played = solved.play(turn)
                taken = reaches.setdefault(Action(played.kind, played.to), np.zeros(len(reach)))
                taken[kind] = reach[kind] * luck.chances[luck.pick]
        return sum(values([*actions, action], taken) for action, taken in reaches.items())

    return values([], np.ones(len(first))).sum()


@pytest.mark.parametrize("seat", SEATS)
def test_the_best_response_is_that_found_by_brute_force_against_play_itself(seat):
    menu = [[2, 2.74, 7.3], [2.5, 6.66], [3.1, 8], [2, 5.5], [4.02], [7]]
    computed = BLIND * gain(hands_of(TWENTY), solved.solution_of(TWENTY), seat, menu)
    assert computed == pytest.approx(gain_by_brute_force(seat, menu), abs=1e-4)


@pytest.mark.parametrize("seat", SEATS)
def test_the_bound_holds_for_sizes_that_it_was_not_given(seat):
    hands, solution = hands_of(TWENTY), solved.solution_of(TWENTY)
    known, every_chip = solution.known_sizes, (np.arange(100, 401) / BLIND).tolist()
    finer = gain(hands, solution, seat, [every_chip, every_chip, *known[2:]])
    assert gain(hands, solution, seat, known) + 1e-4 < finer <= most_gain(hands, solution, seat, known)


def most_over_both_seats(game, solution):
    bounds = [most_gain(hands_of(game), solution, seat, solution.known_sizes) for seat in SEATS]
    return PER_100_HANDS * fmean(bounds)


@pytest.mark.parametrize("game", [TWENTY, pytest.param(BLUFF, marks=pytest.mark.full)], ids=["20", "52"])
def test_no_opponent_gains_a_least_bet_in_100_hands_from_the_stored_table(game):
    assert 0 < most_over_both_seats(game, solved.solution_of(game)) < 1


def test_solving_for_longer_gives_a_table_that_is_harder_to_beat(tmp_path):
    gains = []
    for rounds in (10, 150):
        solve.solve(hands_of(TWENTY), rounds).save(tmp_path / "table.npz")
        gains.append(most_over_both_seats(TWENTY, Solution.load(tmp_path / "table.npz")))
    assert gains[0] > 5 and 0 < gains[1] < 1


def responder(hands, solution):
    return best_response(hands, solution, [[2, 4.5, 8]] * len(solution.known_sizes))


@pytest.mark.parametrize(
    "make", [responder, *(pytest.param(each, marks=pytest.mark.full) for each in (caller, odd_raiser))]
)
def test_the_arena_agrees_with_the_computed_gains(make):
    opponent = make(hands_of(TWENTY), solved.solution_of(TWENTY))
    *played, _ = play_match(TWENTY, opponent, seed=1, deals=6000)
    margins = 3 * np.array([measured.standard_error for measured in played])
    assert (np.abs(opponent.gains) > margins).any(), "too few deals to tell a gain from none"
    assert (np.abs(np.subtract(opponent.gains, [measured.gain for measured in played])) < margins).all()


def test_the_picture_in_the_manual_is_of_the_stored_tables(request):
    drawn = picture([(game, hands_of(game), solved.solution_of(game)) for game in solved.SOLVED_GAMES])
    assert ElementTree.fromstring(drawn).tag.endswith("svg")
    assert drawn == (request.config.rootpath / "docs/solved.svg").read_text("utf-8")

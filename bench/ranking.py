"""Seven cards ranked, and exact equity, beside phevaluator and eval7. Both are compiled."""

import math
import random
import time
from collections.abc import Callable
from itertools import combinations

import numpy as np

from bench.engines import rates
from bench.report import report
from poque.rules.cards import NAMES, Card, parse_cards
from poque.rules.chances.equity import Question
from poque.rules.games import GAMES
from poque.rules.strength import judge_batch
from poque.rules.strength.judges import judges_of

_GAME = GAMES["holdem"]
_PACK = sorted(_GAME.cards)
_MATCHUP = parse_cards("AsKs"), parse_cards("QdQh")


def seven_cards() -> None:
    """Each is given the same random hands, as the cards that it takes fastest."""
    import eval7
    import phevaluator

    chance, (judge,) = random.Random(1), judges_of(_GAME)
    hands = [chance.sample(_PACK, 7) for _ in range(100_000)]
    ours, strength = [(tuple(hand[:2]), tuple(hand[2:])) for hand in hands], judge.strength
    array = np.array(hands, np.uint8)
    owns, boards = array[:, :2].copy(), array[:, 2:].copy()
    cards = {card: eval7.Card(NAMES[card]) for card in _PACK}
    for_eval7, evaluate = [[cards[card] for card in hand] for hand in hands], eval7.evaluate
    ids = {card: phevaluator.Card(NAMES[card]).id_ for card in _PACK}
    for_ph, evaluate_7cards = [[ids[card] for card in hand] for hand in hands], phevaluator.evaluate_7cards

    def one_a_call() -> list[int | None]:
        return [strength(own, board) for own, board in ours]

    def in_batches() -> np.ndarray:
        return judge_batch.strengths(judge, owns, boards)

    def by_eval7() -> list[int]:
        return [evaluate(hand) for hand in for_eval7]

    def by_phevaluator() -> list[int]:
        return [evaluate_7cards(*hand) for hand in for_ph]

    ways = one_a_call, in_batches, by_eval7, by_phevaluator
    places = [np.unique(way(), return_inverse=True)[1] for way in ways]
    places[-1] = places[-1].max() - places[-1]  # its best hand is 1
    assert all(np.array_equal(each, places[0]) for each in places), "They put the hands in different orders."

    single, batched, *peers = rates(*(lambda way=way: len(way()) for way in ways))
    theirs = f"eval7 {peers[0] / 1e6:.2f}, phevaluator {peers[1] / 1e6:.2f}"
    for name, target, rate in (("one a call", 1, single), ("batches of 100,000", 10, batched)):
        figures = f"{rate / 1e6:.2f} million hands/s, {theirs}: {rate / max(peers):.2f}x"
        report(f"Seven cards, {name}", figures, f"at least {target}x", met=rate >= target * max(peers))


def exact_equity() -> None:
    """eval7 enumerates only hands against a whole board, so the boards are enumerated for it."""
    import eval7

    def cards(ours: list[Card]) -> list[eval7.Card]:
        return [eval7.Card(NAMES[card]) for card in ours]

    hero, villain = map(cards, _MATCHUP)
    stock = cards(sorted(_GAME.cards.difference(*_MATCHUP)))
    boards, evaluate = math.comb(len(stock), 5), eval7.evaluate

    def by_us() -> float:
        question = Question(_GAME, _MATCHUP)
        assert question.is_exact
        return question.answer()[0].equity

    def enumerated() -> float:
        halves = 0
        for board in combinations(stock, 5):
            first, second = evaluate([*hero, *board]), evaluate([*villain, *board])
            halves += (first > second) + (first >= second)
        return halves / 2 / boards

    def sampled() -> float:
        return eval7.py_hand_vs_range_monte_carlo(hero, [(tuple(villain), 1.0)], [], boards)

    first_s, _ = _timed(by_us, times=1)
    (ours_s, equity), (theirs_s, their_equity), (sampled_s, _) = map(_timed, (by_us, enumerated, sampled))
    assert math.isclose(equity, their_equity)
    figures = f"{ours_s * 1000:.0f} ms, eval7 {theirs_s * 1000:,.0f}: {theirs_s / ours_s:.0f}x"
    report(f"Exact equity over {boards:,} boards", figures, "at least 1x", met=ours_s <= theirs_s)
    report("  the first time in this run", f"{first_s * 1000:.0f} ms")
    report("  eval7's compiled loop over as many random boards", f"{sampled_s * 1000:.0f} ms")


def _timed(work: Callable[[], float], times: int = 3) -> tuple[float, float]:
    """The median of its seconds, and its answer."""
    runs = []
    for _ in range(times):
        began, answer = time.perf_counter(), work()
        runs.append((time.perf_counter() - began, answer))
    return sorted(runs)[times // 2]

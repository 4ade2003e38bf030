"""The rules and the ranking in process, beside PokerKit and treys."""

import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import treys
from pokerkit import Automation, BettingStructure, Deck, Mode, StandardHighHand, State, Street
from pokerkit import Opening as PokerKitOpening

from bench.report import report
from poque.rules.actions import CALL, CHECK, STAND_PAT
from poque.rules.cards import NAMES
from poque.rules.games import GAMES
from poque.rules.hand import Hand
from poque.rules.stakes import Stakes
from poque.rules.stock import Stock
from poque.rules.strength import batch
from poque.rules.strength.ranking import ranking_of

_GAME = GAMES["modern-draw"]
_STAKES = Stakes(blind=5, big_blind=10, min_bet=10)
_CASES = Path(__file__).parents[1] / "tests/cases/random.phhs"


def rates(*works: Callable[[], int]) -> list[float]:
    """For each, the median of five runs of about half a second, in whatever it counts, a second.

    They take turns, since a machine's speed wanders.
    """
    turns = [[_run(work) for work in works] for _ in range(5)]
    return [statistics.median(runs) for runs in zip(*turns, strict=True)]


def rate(work: Callable[[], int]) -> float:
    return rates(work)[0]


def _run(work: Callable[[], int]) -> float:
    began, count = time.perf_counter(), 0
    while (seconds := time.perf_counter() - began) < 0.5:
        count += work()
    return count / seconds


def _pokerkit_street(*, down: int = 0, board: int = 0, draw: bool = False) -> Street:
    return Street(False, (False,) * down, board, draw, PokerKitOpening.POSITION, 10, None)  # noqa: FBT003


_POKERKIT_STREETS = {
    "modern-draw": (_pokerkit_street(down=5), _pokerkit_street(draw=True)),
    "holdem": (_pokerkit_street(down=2), *(_pokerkit_street(board=cards) for cards in (3, 1, 1))),
}


def _pokerkit_hand(game: str) -> int:
    """Six-handed and no-limit. Everyone checks or calls, and stands pat."""
    rules = Deck.STANDARD, (StandardHighHand,), _POKERKIT_STREETS[game], BettingStructure.NO_LIMIT
    state = State(tuple(Automation), *rules, True, 0, (5, 10), 0, (1000,) * 6, 6, mode=Mode.TOURNAMENT)  # noqa: FBT003
    actions = 0
    while state.status:
        if state.actor_index is None:
            state.stand_pat_or_discard()
        else:
            state.check_or_call()
        actions += 1
    return actions


def _our_hand(game: str) -> int:
    """The same game and policy, with a shuffle and a showdown too."""
    hand, order = Hand(GAMES[game], _STAKES, [1000] * 6), list(range(61))
    random.shuffle(order)
    stock = Stock(hand)
    stock.take_pack(order)
    while (player := hand.turn) is not None:
        options = hand.options()
        hand.act(player, STAND_PAT if options.discard else CHECK if options.check else CALL)
        stock.deal()
    hand.settle_in_process()
    return hand.actions


def pokerkit_rate(game: str = "modern-draw") -> float:
    """Actions a second, at `modern-draw` or `holdem`."""
    assert _pokerkit_hand(game) == _our_hand(game)
    return rate(partial(_pokerkit_hand, game))


def rules_engine() -> None:
    for game in _POKERKIT_STREETS:
        assert _pokerkit_hand(game) == _our_hand(game)
        ours, theirs = rates(partial(_our_hand, game), partial(_pokerkit_hand, game))
        figures = f"{ours:,.0f} actions/s, PokerKit {theirs:,.0f}: {ours / theirs:.1f}x"
        report(f"Rules engine, {game}", figures, "at least 30x", met=ours >= 30 * theirs)


def evaluator() -> None:
    chance, pack = random.Random(1), sorted(_GAME.cards)
    hands = [chance.sample(pack, 5) for _ in range(100_000)]
    their_hands = [[treys.Card.new(NAMES[card]) for card in hand] for hand in hands]
    halves = [(hand[:2], hand[2:]) for hand in their_hands]
    evaluate, ranking, array = treys.Evaluator().evaluate, ranking_of(_GAME), np.array(hands, dtype=np.uint8)
    strength = ranking.strength

    theirs = rate(lambda: len([evaluate(hole, board) for hole, board in halves]))
    for name, target, work in (
        ("Evaluator, one hand a call", 2, lambda: len([strength(hand) for hand in hands])),
        ("Evaluator, batches of 100,000", 30, lambda: len(batch.strengths(ranking, array))),
    ):
        ours = rate(work)
        figures = f"{ours / 1e6:.1f} million hands/s, treys {theirs / 1e6:.2f}: {ours / theirs:.1f}x"
        report(name, figures, f"at least {target}x", met=ours >= target * theirs)


def offline_start() -> None:
    for words in (["--help"], ["eval", "--game", "bluff", "AsKsQsJsTs"], ["replay", "--json", str(_CASES)]):
        began = time.perf_counter()
        command = [sys.executable, "-X", "importtime", "-m", "poque", *words]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
        seconds = time.perf_counter() - began
        heavy = {line.rpartition("|")[2].strip() for line in lines} & {"grpc", "celery", "redis"}
        report(f"poque {words[0]}", f"{seconds:.2f} s", "no gRPC, Celery or Redis", met=not heavy)

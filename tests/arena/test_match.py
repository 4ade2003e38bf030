from random import Random
from statistics import stdev
from xml.etree import ElementTree

import pytest

from poque.arena.freezeout import STACK, play_freezeout
from poque.arena.match import Result, play_deals
from poque.arena.players import Player, load
from poque.arena.plot import plot
from poque.plan.win_rates import critical_value
from poque.rules.games import GAMES


def match(first, second, deals, game="draw-1895", seed=1):
    players = [Player(str(bot), load(bot) if isinstance(bot, str) else bot) for bot in (first, second)]
    return play_deals(GAMES[game], players, seed, range(deals))


@pytest.mark.parametrize("game", ["draw-1895", "all-jacks", "modern-stud"])
def test_duplicate_deals_cancel_the_luck_of_the_cards(game):
    assert match("book", "book", 40, game).gains == [0] * 40


def test_the_win_rate_is_in_least_bets_per_hundred_hands():
    # Whoever folds at once loses only his blind as the age: half a least bet in every other hand.
    result = match(lambda turn: turn.fold(), "caller", 10, "bluff")
    assert (result.hands, result.win_rate, result.ci95, result.winner) == (20, -25, 0, 1)


def test_the_interval_is_students_over_deals():
    gains = [300, -100, 0, 250, -50, 700, 100, 0, -400, 200]
    assert Result(gains).ci95 == pytest.approx(2.262 * stdev(gains) / 10**0.5 / 2, rel=1e-3)
    assert [critical_value(n) for n in (4, 5, 30, 10**6)] == pytest.approx(
        [2.776, 2.571, 2.042, 1.96], abs=1e-3
    )


def test_equal_strategies_have_luck_of_their_own_and_intervals_that_cover_zero():
    results = [match("random", "random", 50, "bluff", seed) for seed in range(100)]
    assert all(result.ci95 > 0 for result in results)
    assert 88 <= sum(result.winner is None for result in results) < 100


@pytest.mark.parametrize(("better", "worse"), [("book", "caller"), ("book", "random"), ("sharp", "caller")])
def test_the_better_strategy_wins(better, worse):
    assert match(better, worse, 250).winner == 0


def test_faults_are_counted_and_cost_only_the_turn():
    def cheat(turn):
        turn.options.most_raise_to = 10**9
        return turn.raise_to(10**8)

    timed_out = match(lambda turn: turn.default(), "caller", 5, "bluff")
    for strategy, counts in [(lambda turn: 1 / 0, (10, 0)), (lambda turn: "call", (0, 10)), (cheat, (0, 10))]:
        result = match(strategy, "caller", 5, "bluff")
        assert result.gains == timed_out.gains
        assert [(faults.errors, faults.illegal) for faults in result.faults] == [counts, (0, 0)]


def test_a_freezeout_keeps_its_chips_raises_its_stakes_and_places_everyone():
    totals, least_bets = set(), []

    def watcher(turn):
        totals.add(turn.pot + sum(player.stack for player in turn.hand.players))
        least_bets.append(turn.stakes.min_bet)
        return load("book")(turn)

    places = play_freezeout(GAMES["draw-1895"], [Player("watcher", watcher) for _ in range(6)], "1")
    assert sorted(places) == list(range(6))
    assert totals == {6 * STACK}
    assert least_bets == sorted(least_bets)
    assert least_bets[0] == STACK // 100 < least_bets[-1]


@pytest.mark.parametrize("gains", [[0, 0], [100, 100, 100], Random(1).choices(range(-900, 900), k=999)])
def test_the_plot_is_well_formed_whatever_the_result_and_the_names(gains):
    picture = ElementTree.fromstring(plot(Result(gains), "<b>&.py"))
    assert picture.find("{*}title").text == "<b>&.py"
    assert picture.find(".//{*}polyline").get("points").split()[-1].startswith("730.0,")

"""The arena's mode that plays as a league does."""

from pathlib import Path
from statistics import mean
from xml.etree import ElementTree

import pytest

from poque.arena.league import LeagueResult, play_hands, play_league
from poque.arena.match import STACK
from poque.arena.players import Player, load
from poque.arena.plot import plot
from poque.arena.pool import play_match
from poque.rules import events as ev
from poque.rules.cards import names
from poque.rules.games import GAMES

REMEMBERING = str(Path(__file__).with_name("remembering_bot.py"))


class Learner:
    def __init__(self, strategy="caller"):
        self.turns, self.results, self._strategy = [], [], load(strategy)

    def __call__(self, turn):
        self.turns.append(turn)
        return self._strategy(turn)

    def hand_ended(self, result):
        self.results.append(result)


def league(first, second, hands, game="bluff", seed=1, watcher=None):
    result = LeagueResult()
    for block in play_league(GAMES[game], (first, second), hands=hands, seed=seed, watcher=watcher):
        result.add(block)
    return result


def dealt(played):
    return [event.cards for event in played.hand.events if isinstance(event, ev.Dealt)]


def test_every_deal_is_fresh_the_deal_alternates_and_the_stacks_are_restored():
    hands = []
    result = league("book", "caller", 251, watcher=hands.append)
    assert result.hands == len(hands) == 251
    assert len({cards for played in hands for cards in dealt(played)}) == 2 * 251
    assert [played.players[0].name for played in hands[:4]] == ["book", "caller"] * 2
    assert {tuple(played.hand.starting_stacks) for played in hands} == {(STACK, STACK)}
    # A least bet is 100 chips, so chips a hand are least bets per 100 hands.
    gains = [played.hand.stacks[index % 2] - STACK for index, played in enumerate(hands)]
    assert result.win_rate == pytest.approx(mean(gains))


def test_a_seed_repeats():
    first, again, other = (league("random", "random", 30, "holdem", seed).sums for seed in (1, 1, 2))
    assert first == again != other


def test_between_two_who_only_call_all_is_luck_and_the_adjusted_score_takes_it_out():
    result = league("caller", "caller", 100)
    assert abs(result.win_rate) > 1 and result.ci95 > 10
    assert (result.sums.adjusted.rate, result.sums.adjusted.ci95) == pytest.approx((0, 0), abs=1e-6)


def test_remembering_the_last_deal_wins_at_duplicate_and_not_in_a_league():
    [duplicate] = play_match(GAMES["bluff"], (REMEMBERING, "book"), deals=100, seed=1, jobs=1)
    assert duplicate.winner == 0
    assert league(REMEMBERING, "book", 600).sums.adjusted.rate < 0


def test_one_instance_plays_the_whole_match_and_its_file_has_its_hook(tmp_path, capsys):
    (file := tmp_path / "bot.py").write_text("""
print("loaded")
numbers = []
def play(turn):
    assert numbers == list(range(1, turn.hand.number))
    assert turn.opponent_ids == ["house/caller"]
    return turn.stay()
def hand_ended(result):
    numbers.append(result.hand.number)
""")
    result = league(str(file), "caller", 210)
    assert (result.faults[0].first, capsys.readouterr().out) == ("", "loaded\n")


@pytest.mark.parametrize("game", ["draw-1895", "all-jacks", "seven-stud", "holdem"])
def test_a_result_has_your_cards_and_of_the_others_only_those_that_were_shown(game):
    learner, hands = Learner("random"), []
    players = [Player("random", load("random")), Player("learner", learner, lasting_id="me")]
    outcome = play_hands(GAMES[game], players, 1, range(40), hands.append)

    assert sum(result.gain for result in learner.results) == pytest.approx(-outcome.win_rate * 40)
    assert {tuple(result.opponent_ids) for result in learner.results} == {("house/random",)}
    assert {1 in result.shown for result in learner.results} == {True, False}
    for result, played in zip(learner.results, hands, strict=True):
        own, other = (played.hand.seats[seat] for seat in (result.position, 1 - result.position))
        assert (result.entry, result.cards) == (2, names(own.cards))
        if 1 not in result.shown:
            assert not [
                card for card in names(set(other.cards) - set(other.faced)) if f'"{card}"' in str(result.hand)
            ]


def test_a_fault_in_the_hook_is_counted_and_costs_nothing():
    faulty = Learner()
    faulty.hand_ended = lambda result: 1 / 0
    outcomes = [
        play_hands(GAMES["bluff"], [Player("a", bot), Player("book", load("book"))], 1, range(6))
        for bot in (faulty, Learner())
    ]
    assert outcomes[0].sums == outcomes[1].sums
    assert (outcomes[0].faults[0].hook_errors, outcomes[0].faults[0].errors) == (6, 0)


def test_an_opponent_sees_a_faulty_turn_as_refused():
    learner = Learner()
    play_hands(GAMES["bluff"], [Player("a", lambda turn: None), Player("b", learner)], 1, range(4))
    marks = {
        (move.entry, move.refused, move.timed_out) for each in learner.results for move in each.hand.moves
    }
    assert marks == {(1, True, False), (2, False, False)}


@pytest.mark.parametrize("hands", [3, 2201])
def test_the_plot_ends_at_the_adjusted_score(hands):
    result = league("random", "caller", hands)
    picture = plot(result, "title")
    assert f"{result.sums.adjusted.rate:+,.1f} ± {result.sums.adjusted.ci95:,.1f}" in picture
    line = ElementTree.fromstring(picture).find(".//{*}polyline")
    assert line.get("points").split()[-1].startswith("730.0,")

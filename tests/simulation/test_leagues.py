"""Whole leagues. A failure names its seed and its field: `LeagueWorld(seed, entrants).run()` repeats it."""

from collections import Counter

import pytest

from poque.tournament.machine import league, league_scores, places
from poque.v1.director_pb2 import CancelTournamentRequest
from tests.simulation.leagues import LeagueWorld
from tests.simulation.people import DIRECTOR


def simulate(seeds, fields=(2, 3, 3, 4)):
    seen = Counter()
    for seed in seeds:
        entrants = fields[seed % len(fields)]
        try:
            seen += LeagueWorld(seed, entrants).run()
        except Exception as error:
            error.add_note(f"seed {seed}, {entrants} entrants")
            raise
    return seen


@pytest.mark.long
@pytest.mark.timeout(1800)
def test_random_leagues_finish_with_hands_scores_places_and_prizes_in_order(size):
    seen = simulate(range(size(4, 150)), size((2, 3, 3, 4), (2, 3, 4, 5, 7)))
    worth_simulating = ["finished", "crash", "come_back", "disqualify_after_end"]
    worth_simulating += size(
        [],
        [
            *("pause_tournament", "withdraw_player", "disqualify_player", "remove_no_show", "set_turn_clock"),
            *("void_tournament", "brought back", "The player had not connected when play ended."),
        ],
    )
    assert [thing for thing in worth_simulating if not seen[thing]] == []


def test_a_league_cancelled_in_play_returns_every_point_and_closes_its_tables():
    world = LeagueWorld(0, 6)
    world.wish(DIRECTOR, "cancel_tournament", CancelTournamentRequest(), 30_000)
    seen = world.run()
    assert seen["cancelled"] and seen["hand_played"]


def _without_luck(add_hand):
    return lambda t, match, won, luck, **position: add_hand(t, match, won, 0, **position)


def _worst_first(merits):
    return lambda t, left: {entry: -merit for entry, merit in merits(t, left).items()}


def _same_dealer(deal):
    def dealt(t, table):
        if is_dealt := deal(t, table):
            table.hand.players = table.seats
        return is_dealt

    return dealt


@pytest.mark.parametrize(
    ("module", "name", "sabotage"),
    [
        (league_scores, "add_hand", _without_luck),
        (places, "_merits", _worst_first),
        (league, "deal_if_ready", _same_dealer),
    ],
)
def test_the_checkers_notice_a_broken_league(monkeypatch, module, name, sabotage):
    monkeypatch.setattr(module, name, sabotage(getattr(module, name)))
    with pytest.raises(AssertionError):
        simulate(range(10), fields=(2,))

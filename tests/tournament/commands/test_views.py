"""What the API and `poque tournament show` say of a deal, a break and the levels to come."""

import pytest

from poque.cli.render.tournaments import overview
from poque.tournament.api.listing import show_agreed_prizes
from poque.tournament.commands import formats, reads, views
from poque.tournament.machine import corrections, deals, director
from poque.tournament.machine.state import DealMethod
from poque.v1.account_pb2 import Account
from poque.v1.formats_pb2 import ListLevelsRequest
from poque.v1.lobby_pb2 import GetTournamentRequest
from tests.tournament.room import MINUTE, Room

AGREED = [234, 102, 68, 48, 48]


def read(room):
    room.t.now_ms = room.now
    return reads.get_tournament(room.t, GetTournamentRequest(), Account()).tournament


def levels(room, **fields):
    return formats.list_levels(room.t, ListLevelsRequest(**fields), Account())


@pytest.fixture
def dealt():
    room = Room.started(5, game="holdem", prizes={"buy_in": 100, "shares": [50, 30, 20]})
    deal = room.do(deals.propose, room[1], DealMethod.CHIPS)
    room.pay(1, dict(enumerate(AGREED, 1)))
    assert read(room).prizes == [250, 150, 100]
    for number in range(1, 6):
        room.do(deals.answer, room[number], deal.number, accept=True)
    return room


def test_the_prizes_are_those_that_a_deal_agreed(dealt):
    for tournament in (read(dealt), views.tournament(dealt.t)):
        assert (tournament.prizes, tournament.paid_places) == (AGREED, 5)
    shown = overview(read(dealt))
    assert "Prizes      234, 102, 68, 48, 48 (a pool of 500, shared by the deal)" in shown
    assert "End         Fri 2027-01-15 08:00:00 UTC, by a deal" in shown
    assert "Start       Fri 2027-01-15 08:00:00 UTC" in shown


def test_a_summary_that_the_first_release_stored_is_listed_with_the_agreed_prizes(dealt):
    summary = views.tournament(dealt.t)
    summary.prizes[:], summary.paid_places = [250, 150, 100], 3
    for _ in range(2):
        show_agreed_prizes(summary)
        assert summary == views.tournament(dealt.t)


def test_a_deals_prizes_follow_a_correction(dealt):
    dealt.direct(corrections.disqualify, dealt[1])
    summary = read(dealt)
    show_agreed_prizes(summary)
    assert summary.prizes == [dealt[number].prize for number in range(2, 6)]
    assert sum(summary.prizes) == 500
    dealt.direct(corrections.void)
    assert read(dealt).prizes == []


def test_in_a_break_the_level_shown_is_the_one_to_come():
    room = Room.started(2, levels=[{"blind": 1, "break_ms": 5 * MINUTE}, {"blind": 7}])
    room.wait(11 * MINUTE)
    [line] = [each for each in overview(read(room)) if each.startswith("Level")]
    assert line.startswith("Level 2     draw-1895, blind 7") and line.endswith("after the break")
    assert levels(room).levels[0] == read(room).clock.level


def test_the_levels_are_listed_from_the_one_in_force_until_the_end():
    room = Room.started(2)
    room.direct(director.set_level, 3)
    first = levels(room, page_size=2)
    second = levels(room, page_size=1000, page_token=first.next_page_token)
    assert [level.number for level in (*first.levels, *second.levels)] == list(range(3, 105))
    room.direct(director.set_level, director.HIGHEST_LEVEL)
    assert (len(levels(room).levels), levels(room).next_page_token) == (1, "")
    room.direct(director.cancel)
    assert not levels(room).levels


@pytest.mark.parametrize("format", ["freezeout", "shootout"])
def test_the_results_of_every_format_count_each_players_timeouts_and_refused_turns(format):
    room = Room.started(2, format=format)
    for _ in range(3):
        is_first = [entry is room[1] for entry in room.players(1)]
        room.play(
            turns_timed_out=[2 * each for each in is_first], turns_refused=[1 - each for each in is_first]
        )
    room.play_out()
    shown = [views.entry(room.t, room[number]) for number in (1, 2)]
    assert [(each.timeouts, each.refused) for each in shown] == [(6, 0), (0, 3)]

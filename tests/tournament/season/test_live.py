"""Lists and counting on real Redis."""

import contextlib

import pytest

from poque.errors import Refusal
from poque.v1 import director_pb2, lobby_pb2
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_CANCELLED, TOURNAMENT_STATE_RUNNING
from tests.platform import wait_for


def create(client, request_id=""):
    settings = {"name": "Yearly", "game": {"name": "bluff"}, "schedule": {"cron": "@yearly"}}
    return client.director.CreateTournament(
        director_pb2.CreateTournamentRequest(settings=settings, request_id=request_id)
    )


def test_a_repeated_request_creates_one_series(platform):
    with platform.client() as client:
        assert (
            create(client, "yearly").series.id
            == create(client, "yearly").series.id
            != create(client).series.id
        )


def test_a_filtered_list_comes_in_whole_pages(platform):
    with platform.client() as client:
        id = create(client).series.id
        for _ in range(5):
            client.director.SkipOccurrence(director_pb2.SkipOccurrenceRequest(series_id=id))
        request = lobby_pb2.ListTournamentsRequest(
            series_id=id, states=[TOURNAMENT_STATE_CANCELLED], page_size=2
        )
        pages = client.pages(client.lobby.ListTournaments, request)
        assert [[each.id[-1] for each in page.tournaments] for page in pages] == [
            ["5", "4"],
            ["3", "2"],
            ["1"],
        ]


def test_a_director_who_starts_an_occurrence_and_ends_the_series_keeps_that_one_running(platform):
    with platform.client() as client:
        created = create(client)
        id = created.tournament.id
        client.director.AddHouseBots(director_pb2.AddHouseBotsRequest(tournament_id=id, count=2))
        client.director.StartTournament(director_pb2.StartTournamentRequest(tournament_id=id))
        client.director.EndSeries(director_pb2.EndSeriesRequest(series_id=created.series.id))
        running = client.lobby.GetTournament(lobby_pb2.GetTournamentRequest(tournament_id=id)).tournament
        assert running.state == TOURNAMENT_STATE_RUNNING
        client.director.CancelTournament(director_pb2.CancelTournamentRequest(tournament_id=id))


def test_a_player_may_not_read_the_ledger_of_another(platform):
    (other, _), (_, token) = platform.player("Thrifty"), platform.player("Nosy")
    with platform.client(token) as client, pytest.raises(Refusal, match="Only a director"):
        client.lobby.ListLedgerLines(lobby_pb2.ListLedgerLinesRequest(account_id=other.id))


@pytest.mark.full
def test_a_series_goes_on_through_crashes_and_counts_each_result_once(start_platform):
    platform = start_platform()
    client = platform.client()
    settings = {
        "name": "Stubborn",
        "game": {"name": "bluff"},
        "pace": "fast",
        "schedule": {"cron": "*/3 * * * * *"},
        "house_bots": {"counts": {"caller": 1, "random": 1}},
        "structure": {"level_hands": 1},
    }
    id = client.director.CreateTournament(director_pb2.CreateTournamentRequest(settings=settings)).series.id

    def counted():
        with contextlib.suppress(Refusal):
            return client.lobby.GetSeries(
                lobby_pb2.GetSeriesRequest(series_id=id)
            ).series.finished_tournaments
        return 0

    def listed():
        return client.lobby.ListTournaments(lobby_pb2.ListTournamentsRequest(series_id=id)).tournaments

    for count, victim in enumerate(("tournament", "redis"), 1):
        wait_for(lambda count=count: counted() >= count, "a result")
        platform.kill(victim)
    wait_for(lambda: counted() >= 4, "more results")
    client.director.EndSeries(director_pb2.EndSeriesRequest(series_id=id))
    wait_for(lambda: all(each.HasField("end_time") for each in listed()), "the last occurrence")
    played = sum(each.state != TOURNAMENT_STATE_CANCELLED for each in listed())
    wait_for(lambda: counted() >= played, "the last result")
    ratings = client.lobby.ListRatings(lobby_pb2.ListRatingsRequest()).ratings
    assert [counted(), *(rating.tournaments for rating in ratings)] == [played] * 3
    assert len({each.due_time.seconds for each in listed()}) == len(listed())

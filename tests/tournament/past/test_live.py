"""Tournaments that are over leave Redis and read as before.

The tests share one platform and run in order: later ones stop its archive and kill its processes.
"""

import asyncio
import contextlib
import os
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import redis

from poque.cli import find
from poque.errors import Code, Refusal
from poque.runtime.cluster.presence import Directory
from poque.runtime.process.credentials import credentials_file, read_credentials
from poque.runtime.redis.connection import connect
from poque.runtime.rpc.peers import Peers
from poque.tournament import keys
from poque.tournament.past.archive import Archive
from poque.tournament.past.lists import Lists
from poque.v1 import director_pb2 as director
from poque.v1 import lobby_pb2 as lobby
from poque.v1 import play_pb2
from poque.v1 import tournament_pb2 as api
from poque.v1.event_pb2 import GAP_EXPIRED
from tests.calls import export, refused
from tests.gateway.tournaments import cancel, create, follow, start, until
from tests.operations.conftest import operator  # noqa: F401
from tests.platform import LivePlatform, wait_for
from tests.tournament.past.moving import storage_of, wait_until_moved

# Each hand is all in, and a player who is away loses at once.
QUICK = {
    "game": {"name": "draw-1895"},
    "pace": "fast",
    "stack": 2,
    "prizes": {"buy_in": 10},
    "clock": {"turn": {"seconds": 1}, "time_bank": {}},
}


def timeless(message):
    """All but the time at which it was read."""
    for field, value in message.ListFields():
        if field.name == "read_time":
            message.ClearField("read_time")
        elif field.message_type and not field.message_type.GetOptions().map_entry:
            for part in [value] if hasattr(value, "ListFields") else value:
                timeless(part)
    return message


def answers(club, boss, ann):
    def pages(client, method, request):
        return [timeless(page) for page in client.pages(getattr(client.lobby, method), request)]

    def refusal(call, request):
        with pytest.raises(Refusal) as raised:
            call(request)
        return raised.value.reason, raised.value.message

    said = {
        "ledger": pages(ann, "ListLedgerLines", lobby.ListLedgerLinesRequest(page_size=2)),
        "series": boss.lobby.GetSeries(lobby.GetSeriesRequest(series_id=club.series)),
        "standings": pages(
            ann, "ListSeriesStandings", lobby.ListSeriesStandingsRequest(series_id=club.series)
        ),
        "ratings": pages(ann, "ListRatings", lobby.ListRatingsRequest()),
        "repeated creation": timeless(boss.director.CreateTournament(club.creation)),
        "repeated cancellation": boss.director.CancelTournament(club.cancellation),
    }
    for states in [], [api.TOURNAMENT_STATE_CANCELLED], [api.TOURNAMENT_STATE_FINISHED, 1]:
        for series in "", club.series:
            request = lobby.ListTournamentsRequest(states=states, series_id=series, page_size=2)
            said[f"list {states} {series}"] = pages(ann, "ListTournaments", request)
    for id in club.over:
        said[id] = [
            [
                timeless(who.lobby.GetTournament(lobby.GetTournamentRequest(tournament_id=id)))
                for who in (boss, ann)
            ],
            pages(ann, "ListEntries", lobby.ListEntriesRequest(tournament_id=id, page_size=2)),
            pages(ann, "ListTables", lobby.ListTablesRequest(tournament_id=id)),
            pages(ann, "ListRecordLines", lobby.ListRecordLinesRequest(tournament_id=id, page_size=2)),
            refusal(ann.lobby.Register, lobby.RegisterRequest(tournament_id=id)),
            refusal(boss.director.Announce, director.AnnounceRequest(tournament_id=id, text="Late news")),
            [timeless(event) for event in events_of(ann.play.Watch(play_pb2.WatchRequest(tournament_id=id)))],
            export(ann, id),
        ]
    said["entry"] = ann.lobby.GetEntry(lobby.GetEntryRequest(tournament_id=club.played))
    said["joined"] = [timeless(event) for event in events_of(follow(ann, club.played))]
    return said


def events_of(stream):
    return [event for response in stream for event in response.events]


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """An open event, and three that have moved: an occurrence played, one skipped, an event cancelled."""
    with LivePlatform(tmp_path_factory.mktemp("club")) as platform, storage_of(platform) as storage:
        boss, token = platform.client(), platform.player("Ann")[1]
        ann = platform.client(token)
        club = SimpleNamespace(platform=platform, storage=storage, boss=boss, ann=ann, token=token)

        def enter(id):
            ann.lobby.Register(lobby.RegisterRequest(tournament_id=id))
            return id

        settings = {**QUICK, "name": "Yearly", "schedule": {"cron": "@yearly"}}
        created = boss.director.CreateTournament(director.CreateTournamentRequest(settings=settings))
        club.series, club.played = created.series.id, enter(created.tournament.id)
        boss.director.AddHouseBots(
            director.AddHouseBotsRequest(tournament_id=club.played, count=2, strategy="caller")
        )
        stream = follow(ann, club.played)
        _, club.cursor = until(stream, "welcome")
        start(platform, club.played)
        club.heard = events_of(stream)
        boss.director.SkipOccurrence(director.SkipOccurrenceRequest(series_id=club.series))

        club.creation = director.CreateTournamentRequest(settings={**QUICK, "name": "Off"}, request_id="one")
        off = enter(boss.director.CreateTournament(club.creation).tournament.id)
        club.cancellation = director.CancelTournamentRequest(
            tournament_id=off, reason="Rain", request_id="two"
        )
        boss.director.CancelTournament(club.cancellation)
        club.over = [club.played, f"{club.series}-2", off]
        wait_for(lambda: not storage.xlen("tournament:outcomes"), "the results to be counted")

        club.open = enter(create(platform, name="Open", prizes={"buy_in": 7}))
        newest = lobby.ListTournamentsRequest(page_size=1)
        wait_for(lambda: ann.lobby.ListTournaments(newest).tournaments[0].counts.entrants, "Ann to be listed")
        club.before = answers(club, boss, ann)
        wait_until_moved(storage, *club.over)
        yield club


def test_every_answer_is_as_before(club):
    assert answers(club, club.boss, club.ann) == club.before
    assert club.before["series"].series.finished_tournaments == 1
    assert len(club.before["ledger"]) > 1


def test_redis_keeps_only_a_mark_of_each(club):
    for id in club.over:
        assert club.storage.strlen(f"tournament:journal:{id}") < 16
    assert not club.storage.exists("tournament:results")
    assert club.storage.hexists("tournament:summaries", club.open)


def test_a_client_that_comes_back_after_the_move_misses_no_event(club):
    responses = list(follow(club.ann, club.played, club.cursor))
    assert events_of(responses) == club.heard
    assert events_of(follow(club.ann, club.played, responses[-1].cursor)) == []
    (opened,) = follow(club.ann, club.played)
    assert opened.cursor == responses[-1].cursor
    (event,) = events_of(follow(club.ann, club.played, f"{club.played}.1.999999"))
    assert event.welcome.gap == GAP_EXPIRED


def test_a_backup_holds_them(club, operator, start_platform, tmp_path):  # noqa: F811
    file, data = tmp_path / "club.backup", tmp_path / "data"
    assert operator.of(club.platform).run("backup", file).status == 0
    assert operator.run("restore", file, "--data", data).status == 0
    restored = start_platform(data)
    now = answers(club, restored.client(), restored.client(club.token))
    assert now == club.before


@pytest.mark.full
def test_without_the_archive_the_past_is_refused_clearly_and_the_rest_goes_on(club):
    ann, archive = club.ann.lobby, club.platform.kill("archive", signal.SIGSTOP)
    try:
        late = create(club.platform)
        cancel(club.platform, late)
        with ThreadPoolExecutor() as threads:
            reads = [
                threads.submit(ann.ListTournaments, lobby.ListTournamentsRequest()),
                threads.submit(ann.ListRecordLines, lobby.ListRecordLinesRequest(tournament_id=club.played)),
                threads.submit(ann.ListLedgerLines, lobby.ListLedgerLinesRequest()),
            ]
            named = threads.submit(find.tournament, club.ann, "Open")
            live = ann.ListTournaments(
                lobby.ListTournamentsRequest(states=[api.TOURNAMENT_STATE_REGISTERING])
            )
        assert [each.id for each in live.tournaments] == [club.open, f"{club.series}-3"]
        assert named.result().id == club.open
        assert {(read.exception().code, read.exception().reason) for read in reads} == {
            (Code.UNAVAILABLE, "ARCHIVE_UNAVAILABLE")
        }
        assert club.storage.exists(f"tournament:record:{late}")
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.kill(archive, signal.SIGCONT)
    wait_until_moved(club.storage, late)


@pytest.mark.full
def test_kills_in_mid_move_lose_and_repeat_nothing(club):
    platform, storage = club.platform, club.storage
    bob, ids = platform.client(platform.player("Bob")[1]), []
    for _ in range(30):
        ids.append(create(platform, prizes={"buy_in": 5}))
        bob.lobby.Register(lobby.RegisterRequest(tournament_id=ids[-1]))
    for id in ids:
        cancel(platform, id)
    ledger = bob.lobby.ListLedgerLines(lobby.ListLedgerLinesRequest())

    for victim in "tournament", "archive", "redis":
        if _moves_on(storage, ids):
            platform.kill(victim)
    wait_for(lambda: _is_up(storage), "Redis")
    wait_until_moved(storage, *ids)

    assert (len(ledger.lines), bob.lobby.ListLedgerLines(lobby.ListLedgerLinesRequest())) == (60, ledger)
    for id in ids:
        lines = bob.lobby.ListRecordLines(lobby.ListRecordLinesRequest(tournament_id=id)).lines
        assert [line.number for line in lines] == [1, 2, 3]
        entry = bob.lobby.GetEntry(lobby.GetEntryRequest(tournament_id=id, entry=1)).entry
        assert entry.name == "Bob"


def _moves_on(storage, ids):
    """Waits until one more has moved. False if none is left."""

    def left():
        return sum(summary is not None for summary in storage.hmget("tournament:summaries", ids))

    before = left()
    return before and wait_for(lambda: left() < before, "a move")


def _is_up(storage):
    with contextlib.suppress(redis.RedisError):
        return storage.ping()


def test_one_that_the_archive_has_lost_is_named_and_is_not_created_again(club):
    off = club.cancellation.tournament_id
    with contextlib.closing(sqlite3.connect(club.platform.data / "archive.sqlite")) as database, database:
        # The count stays right, or else the whole archive would be put out of use.
        database.execute("UPDATE tournaments SET id = 'garbled' WHERE id = ?", [off])

    def refusal():
        """One that was read a moment ago is still in memory."""
        try:
            club.boss.director.CreateTournament(club.creation)
        except Refusal as error:
            return error.reason

    assert wait_for(refusal, "the loss to show") == "UNREADABLE_DATA"
    listed = [each.id for each in find.tournaments(club.ann)]
    assert club.played in listed
    assert off not in listed


def test_nothing_leaves_redis_for_an_archive_that_was_deleted(club):
    (club.platform.data / "archive.sqlite").unlink()
    cancel(club.platform, club.open)

    # What the tournament service asks as it moves one, with no wait for the archive to notice by itself.
    async def put():
        login = read_credentials(credentials_file(club.platform.secrets, "tournament"))
        async with connect(club.platform.redis_url, login) as storage:
            await (directory := Directory(storage, "tournament", ["archive"])).read()
            await Lists(storage, Archive(Peers(directory, login.token))).move([keys.record(club.open)])

    with refused("ARCHIVE_UNAVAILABLE"):
        asyncio.run(put())
    assert (
        len(club.ann.lobby.ListRecordLines(lobby.ListRecordLinesRequest(tournament_id=club.open)).lines) == 3
    )

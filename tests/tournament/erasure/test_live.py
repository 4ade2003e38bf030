"""Corrections and an erasure on the real services, with two replicas of the tournament service.

The tests share one club and run in order.
"""

import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import pytest

from poque.errors import Refusal
from poque.operations import backup
from poque.v1 import account_pb2 as accounts
from poque.v1 import chat_pb2, history_pb2, play_pb2
from poque.v1 import correction_pb2 as api
from poque.v1 import director_pb2 as director
from poque.v1 import lobby_pb2 as lobby
from poque.v1 import seasons_pb2 as seasons
from tests.calls import export, refused
from tests.gateway.tournaments import start, until
from tests.operations.conftest import operator  # noqa: F401
from tests.platform import LivePlatform, wait_for
from tests.tournament.erasure.search import places_with
from tests.tournament.past.moving import storage_of, wait_until_moved
from tests.tournament.past.test_live import QUICK

pytestmark = pytest.mark.full

NAMES, TAGS = ["Zelda Quince", "Zelda Marrow", "Zeldina Q"], ["zq@example.org", "marrow@example.org"]
WORDS = ["Zelda Quince", "Zelda Marrow", "Zeldina", *TAGS]
# The first is erased too, and the second is their namesake.
OTHERS = [("Ann", "first"), ("Ann", "second"), ("Ann Lee", "")]


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """A night of a series and a lone event, both in the archive, and the series' next night."""
    data = tmp_path_factory.mktemp("club")
    # It is bound and never listens, so notices wait in their queue.
    deaf = socket.socket()
    deaf.bind(("127.0.0.1", 0))
    notices = {"POQUE_NOTICE_URLS": f"json://127.0.0.1:{deaf.getsockname()[1]}"}
    platform = LivePlatform(data, replicas={"tournament": 2}, environment=notices)
    with deaf, platform, storage_of(platform) as storage:
        boss = platform.client()
        people = [(NAMES[0], TAGS[0]), *OTHERS, (NAMES[2], "")]
        asked = accounts.CreateAccountsRequest(accounts=[{"name": name, "tag": tag} for name, tag in people])
        issued = boss.accounts.CreateAccounts(asked).accounts
        ids = [each.account.id for each in issued]
        club = SimpleNamespace(platform=platform, storage=storage, boss=boss, ids=ids[:4])

        def create(name, members, **more):
            roster = [{"account_id": id} for id in members]
            prizes = {"buy_in": 25, "fee": 1, "shares": [50, 30, 20]}
            settings = {**QUICK, "name": name, "entries": {"roster": roster}, "prizes": prizes, **more}
            return boss.director.CreateTournament(
                director.CreateTournamentRequest(settings=settings)
            ).tournament.id

        club.night = create("Annual cup", ids[:4], schedule={"cron": "@yearly"}, description=f"By {NAMES[0]}")
        club.lone = create(f"{NAMES[0]}'s birthday", ids[1:])
        club.next = club.night[:-1] + "2"
        season = boss.seasons.CreateSeason(seasons.CreateSeasonRequest(settings={"name": "This year"})).season
        boss.seasons.AdjustSeasonPoints(
            seasons.AdjustSeasonPointsRequest(
                season_id=season.id, account_id=ids[0], points=2, reason=NAMES[0]
            )
        )
        off = create(
            f"{NAMES[0]}'s party", [], schedule={"start_time": {"seconds": int(time.time()) + 86_400}}
        )
        boss.director.CancelTournament(director.CancelTournamentRequest(tournament_id=off, reason=TAGS[0]))
        for id in club.night, club.lone:
            boss.director.Announce(director.AnnounceRequest(tournament_id=id, text=f"Write to {TAGS[0]}"))
            for speaker in issued[:2]:
                platform.client(speaker.token).chat.Say(chat_pb2.SayRequest(tournament_id=id, text=NAMES[0]))
            start(platform, id)
        wait_until_moved(storage, club.night, club.lone)
        boss.accounts.UpdateAccount(
            accounts.UpdateAccountRequest(account_id=ids[0], name=NAMES[1], tag=TAGS[1])
        )
        boss.accounts.MergeAccounts(accounts.MergeAccountsRequest(account_id=ids[4], into_account_id=ids[0]))
        yield club


@pytest.fixture
def poque(club, operator, monkeypatch):  # noqa: F811
    monkeypatch.setenv("POQUE_ADDRESS", club.platform.address)
    monkeypatch.setenv("POQUE_TOKEN", club.platform.director_token)

    def run(*words):
        ran = operator.of(club.platform).run(*words)
        assert ran.status == 0, ran.err
        return json.loads(ran.out) if "--json" in words else ran.out

    return run


def entries(client, id):
    return client.lobby.ListEntries(lobby.ListEntriesRequest(tournament_id=id)).entries


def ledgers(client, ids):
    found = [
        client.lobby.ListLedgerLines(lobby.ListLedgerLinesRequest(account_id=id)) for id in (*ids, "house")
    ]
    assert all(each.balance == sum(line.points for line in each.lines) for each in found)
    return found


def balances(client, ids):
    return [each.balance for each in ledgers(client, ids)]


def test_a_tournament_in_the_archive_is_corrected_once_and_moves_again(club, poque):
    boss, before = club.boss, balances(club.boss, club.ids)
    # Each replica has now read it, and keeps a copy.
    winner, _ = (entries(boss, club.night)[0] for _ in range(2))
    asked = api.AdjustEntryRequest(
        tournament_id=club.night, entry=1, points=9, reason="Owed", request_id="one"
    )
    with ThreadPoolExecutor() as threads:
        assert {each.entry.adjustment for each in threads.map(boss.corrections.AdjustEntry, [asked] * 4)} == {
            9
        }
    assert balances(boss, club.ids) == [before[0] + 9, *before[1:4], before[4] - 9]
    poque("tournament", "disqualify", club.night, winner.number, "--reason", f"{NAMES[1].lower()} saw it")
    poque("tournament", "adjust", club.night, "Ann Lee", "-4", "--reason", "Late")
    wait_until_moved(club.storage, club.night)

    assert boss.corrections.AdjustEntry(asked).entry.adjustment == 9
    for _ in range(2):
        last = entries(boss, club.night)[-1]
        assert (last.number, last.place, last.prize) == (winner.number, 4, 0)
    assert sum(each.prize for each in entries(boss, club.night)) == 100
    assert sum(balances(boss, club.ids)) == sum(before)
    results = poque("tournament", "results", club.night, "--json")
    assert [each["kind"] for each in results["corrections"]] == ["adjust", "disqualify", "adjust"]
    assert sorted(each["adjustment"] for each in results["standings"]) == [-4, 0, 0, 9]
    for command in "show", "results", "record":
        assert "Ann Lee loses 4 points." in poque("tournament", command, club.night)
    assert "corrected" in poque("tournament", "list")
    assert "Late" in poque("account", "ledger", "Ann Lee")


def test_a_balance_is_adjusted_once(club, poque):
    adjust, before = club.boss.corrections.AdjustBalance, balances(club.boss, club.ids)
    asked = api.AdjustBalanceRequest(account_id=club.ids[3], points=30, reason=TAGS[1], request_id="two")
    assert adjust(asked) == adjust(asked)
    assert (
        poque("account", "adjust", "Ann Lee", "-5", "--reason", "Paid", "--json")["balance"] == before[3] + 25
    )
    assert balances(club.boss, club.ids) == [*before[:3], before[3] + 25, before[4] - 25]
    for reason, change in {
        "REQUEST_ID_REUSED": {"points": 31, "request_id": "two"},
        "BAD_TEXT": {"reason": " "},
        "BAD_AMOUNT": {"points": 0},
        "ACCOUNT_NOT_FOUND": {"account_id": "house"},
    }.items():
        with refused(reason):
            adjust(
                api.AdjustBalanceRequest(**{"account_id": club.ids[3], "points": 1, "reason": "Why"} | change)
            )


def test_a_backup_that_a_void_overtakes_is_of_one_moment(club, poque, monkeypatch, start_platform, tmp_path):
    read_all, voided = backup.keys.read_all, []

    async def read_and_void(redis):
        read = await read_all(redis)
        if not voided:
            asked = api.VoidTournamentRequest(tournament_id=club.lone, reason="Misdealt")
            voided.append(club.boss.corrections.VoidTournament(asked))
            wait_until_moved(club.storage, club.lone)
        return read

    monkeypatch.setattr(backup.keys, "read_all", read_and_void)
    poque("backup", file := tmp_path / "club.backup")
    poque("restore", file, "--data", data := tmp_path / "data")
    assert "void" in poque("tournament", "show", club.lone).splitlines()[0]
    restored = start_platform(data).client()
    assert restored.lobby.GetTournament(lobby.GetTournamentRequest(tournament_id=club.lone)).tournament.voided
    now = ledgers(restored, club.ids)
    assert now == ledgers(club.boss, club.ids)
    for ledger in now:
        assert sum(line.points for line in ledger.lines if line.tournament_id == club.lone) == 0
    asked = api.AdjustEntryRequest(tournament_id=club.night, entry=1, points=1, reason="After the restore")
    assert restored.corrections.AdjustEntry(asked).entry.adjustment == 10


def test_an_erased_member_is_found_nowhere_and_all_still_adds_up(club, poque, tmp_path):
    platform, boss, storage = club.platform, club.boss, club.storage
    watching = boss.play.Watch(play_pb2.WatchRequest(tournament_id=club.next))
    _, cursor = until(watching, "welcome")
    boss.director.Announce(director.AnnounceRequest(tournament_id=club.next, text=f"{NAMES[1]} leaves"))
    before = [(each.number, each.place, each.prize) for each in entries(boss, club.night)]
    found = places_with(WORDS, platform, storage)
    assert {"archived tournaments", f"feed:{club.next}", "tournament:series"} <= found
    assert all(
        any(part in place for place in found)
        for part in ("archive.sqlite", ".aof", "chat", "calendar", "notices:queue", "tournament:season:")
    ), found
    assert poque("account", "erasure", club.ids[0], "--json")["state"] == "not-erased"

    label, anns = (poque("account", "erase", id, "--yes", "--json")["name"] for id in club.ids[:2])
    kills = [("tournament", api.ERASURE_STATE_RECORDS), ("archive", api.ERASURE_STATE_ARCHIVE)]
    for victim, state in [*kills, ("redis", api.ERASURE_STATE_LOG)]:
        wait_for(lambda: _state(boss, club.ids[0]) >= state, "the next stage")  # noqa: B023
        platform.kill(victim)
    for id in club.ids[:2]:
        wait_for(lambda: _state(boss, id) == api.ERASURE_STATE_DONE, "the erasure")  # noqa: B023
    assert "is erased" in poque("account", "erasure", label.split()[-1], "--wait")
    assert places_with(WORDS, platform, storage) == set()

    after = entries(boss, club.night)
    assert [(each.number, each.place, each.prize) for each in after] == before
    assert {each.account_id: each.name for each in after} == dict(
        zip(club.ids, [label, anns, "Ann", "Ann Lee"], strict=True)
    )
    record = poque("tournament", "record", club.night, "--json")
    assert [line["text"] for line in record if line["kind"] == "enter"] == [
        f"{name} enters." for name in (label, anns, "Ann", "Ann Lee")
    ]
    assert poque("tournament", "show", club.night, "--json")["settings"]["name"] == "Annual cup"
    assert sum(balances(boss, club.ids)) == -26 * len(entries(boss, club.next))

    said = [poque("tournament", "list", "--json"), poque("ratings", "--json"), record]
    said += [poque("series", "standings", club.night[:-2], "--json"), ledgers(boss, club.ids)]
    for id in club.night, club.lone:
        (file := tmp_path / f"{id}.phhs").write_text(
            export(boss, id, viewpoint=history_pb2.VIEWPOINT_ORGANISER)
        )
        poque("verify", file)
        assert label in file.read_text()
        said.append(file.read_text())
    assert [word for word in WORDS if word.lower() in str(said).lower()] == []

    # A client that had a cursor misses nothing.
    resumed = boss.play.Watch(play_pb2.WatchRequest(tournament_id=club.next, cursor=cursor))
    events, _ = until(resumed, "tournament")
    assert f"{label} leaves" in [event.tournament.announcement.text for event in events]


def _state(client, account_id):
    with suppress(Refusal):
        return client.corrections.GetErasure(api.GetErasureRequest(account_id=account_id)).state
    return 0

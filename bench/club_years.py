"""A data folder with years of a club's nights. One night is played, and the rest are copies of it.

To play a million hands would take most of an hour. The copies have other ids, dates and members, and are
stored as the platform stores a night that has moved to the archive.
"""

import sqlite3
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

import redis

from bench.latency import issue_accounts
from bench.storage import storage_of
from poque.archive.pairing import PAIRING_KEY
from poque.client import Client, take_seat
from poque.inputs.folders import DataFolder
from poque.internal.v1.results_pb2 import Result
from poque.internal.v1.writer_pb2 import Journal
from poque.operations.launcher import Platform
from poque.plan import make_plan
from poque.runtime.journal.journaled_machine import snapshot_of
from poque.runtime.journal.store import journal_key
from poque.runtime.process.credentials import SERVICES
from poque.runtime.redis.keys import MOVED_LINES_KEY, MOVED_TOURNAMENTS_KEY
from poque.strategies import caller
from poque.tournament import keys
from poque.tournament.results.keys import RESULTS
from poque.v1.account_pb2 import IssuedAccount
from poque.v1.director_pb2 import CreateTournamentRequest
from poque.v1.history_pb2 import ListMyHandsRequest
from poque.wire.plan import plan_to_proto

NIGHTS_A_SEASON = 50
_MEMBERS, _MEMBERS_A_NIGHT, _BOTS_A_NIGHT, _HANDS_A_NIGHT = 40, 4, 2, 200
_DAY_MS = 86_400_000


class Club(NamedTuple):
    members: Sequence[IssuedAccount]
    # The night that was played, by the first of the members.
    night_id: str


class _Copy(NamedTuple):
    id: str
    days_ago: int
    # For the id of the night that was played, and of each of its members, that in the copy.
    ids: Mapping[str, str]

    def of(self, stored: bytes) -> bytes:
        """Ids of one kind have one length, so a message stays whole."""
        for old, new in self.ids.items():
            stored = stored.replace(old.encode(), new.encode())
        return stored


def season_name(seasons_ago: int) -> str:
    return f"Season {seasons_ago}"


def play_a_night(data: Path) -> Club:
    with Platform(data) as platform, Client(platform.address, platform.director_token) as director:
        members = issue_accounts(platform, "Member ", _MEMBERS)
        plan = {
            "name": "Club night",
            "game": "holdem",
            "pace": "fast",
            "stack": 10_000,
            "levels": [{"blind": 1, "hands": _HANDS_A_NIGHT}, {"blind": 10_000, "hands": 1}],
            "schedule": {"when_full": True},
            "entries": {"most": _MEMBERS_A_NIGHT + _BOTS_A_NIGHT},
            "house_bots": {"counts": {"caller": _BOTS_A_NIGHT}},
        }
        request = CreateTournamentRequest(settings=plan_to_proto(make_plan(plan)))
        night_id = director.director.CreateTournament(request).tournament.id

        def play(member: IssuedAccount) -> None:
            with Client(platform.address, member.token) as client:
                take_seat(client, night_id, caller.play)

        with ThreadPoolExecutor(_MEMBERS_A_NIGHT) as seats:
            list(seats.map(play, members[:_MEMBERS_A_NIGHT]))
        with storage_of(platform) as storage, Client(platform.address, members[0].token) as client:
            wait_until(lambda: storage.hget(MOVED_LINES_KEY, RESULTS) and not storage.hlen(keys.SUMMARIES))
            wait_until(lambda: not client.history.ListMyHands(ListMyHandsRequest()).incomplete)
    return Club(members, night_id)


def wait_until(holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline, "The platform has not settled."
        time.sleep(0.2)


def copy_the_night(data: Path, club: Club, nights: int) -> int:
    """Until there are so many, one a day. Returns how many hands there are then."""
    ids = [member.account.id for member in club.members]
    players, others = ids[:_MEMBERS_A_NIGHT], ids[_MEMBERS_A_NIGHT:]
    with (
        Platform(data, replicas=dict.fromkeys(SERVICES, 0)) as platform,
        storage_of(platform) as storage,
        closing(sqlite3.connect(DataFolder(data).archive)) as archive,
    ):
        archive.execute("PRAGMA cache_size = -500000")
        night = _StoredNight(club.night_id, players, storage, archive)
        for days_ago in range(nights - 1, 0, -1):
            # The first member never misses a night, and so has the most hands that anyone could.
            guests = {
                old: others[(7 * days_ago + seat) % len(others)] for seat, old in enumerate(players[1:])
            }
            id = f"{days_ago:0{len(club.night_id)}}"
            night.copy(_Copy(id, days_ago, {club.night_id: id, **guests}))
        return night.finish()


class _StoredNight:
    def __init__(
        self, id: str, players: Sequence[str], storage: redis.Redis, archive: sqlite3.Connection
    ) -> None:
        self._id, self._players, self._archive = id, players, archive
        self._writes, run = storage.pipeline(transaction=False), archive.execute
        self._mark = storage.hget(MOVED_TOURNAMENTS_KEY, id)
        self._journal_mark = storage.get(journal_key("tournament", id))
        self._created_ms = storage.zscore(keys.CREATED, id)
        self._tournament = run("SELECT end_ms, summary, journal FROM tournaments").fetchone()
        self._record = run("SELECT position, line FROM lines WHERE list = ?", [keys.record(id)]).fetchall()
        (self._result,) = run("SELECT line FROM lines WHERE list = ?", [RESULTS]).fetchone()
        self._hands = run("SELECT id, table_number, number, entries, record FROM hands").fetchall()
        self._nights = 1

    def copy(self, copy: _Copy) -> None:
        self._copy_tournament(copy)
        self._copy_result(copy)
        self._copy_hands(copy, skip=self._nights * len(self._hands))
        self._nights += 1

    def finish(self) -> int:
        hands = self._nights * len(self._hands)
        self._archive.execute("UPDATE index_reach SET last = ?", [hands])
        self._archive.commit()
        self._writes.hset(PAIRING_KEY, "last", hands).hset(MOVED_LINES_KEY, RESULTS, self._nights).execute()
        return hands

    def _copy_tournament(self, copy: _Copy) -> None:
        (end_ms, summary, stored), ago_ms = self._tournament, copy.days_ago * _DAY_MS
        journal = Journal.FromString(stored)
        journal.snapshot, journal.compressed = zlib.compress(copy.of(snapshot_of(journal))), True
        row = copy.id, end_ms - ago_ms, copy.of(summary), journal.SerializeToString()
        self._archive.execute("INSERT INTO tournaments VALUES (?, ?, ?, ?)", row)
        lines = [(keys.record(copy.id), at, copy.of(line)) for at, line in self._record]
        self._archive.executemany("INSERT INTO lines VALUES (?, ?, ?)", lines)
        self._writes.hset(MOVED_LINES_KEY, keys.record(copy.id), len(lines))
        self._writes.hset(MOVED_TOURNAMENTS_KEY, copy.id, self._mark)
        self._writes.set(journal_key("tournament", copy.id), self._journal_mark)
        self._writes.zadd(keys.CREATED, {copy.id: self._created_ms - ago_ms})

    def _copy_result(self, copy: _Copy) -> None:
        result = Result.FromString(copy.of(self._result))
        result.date = str(date.fromisoformat(result.date) - timedelta(copy.days_ago))
        result.season, result.weight = season_name((copy.days_ago - 1) // NIGHTS_A_SEASON), 1
        row = RESULTS, self._nights, result.SerializeToString()
        self._archive.execute("INSERT INTO lines VALUES (?, ?, ?)", row)

    def _copy_hands(self, copy: _Copy, skip: int) -> None:
        """With their rows in the index of members' hands."""
        run = self._archive.execute
        rows = [(skip + id, copy.id, *where, copy.of(record)) for id, *where, record in self._hands]
        self._archive.executemany("INSERT INTO hands VALUES (?, ?, ?, ?, ?, ?)", rows)
        the_list = "(SELECT id FROM hand_lists WHERE account = ? AND tournament = ?)"
        for player in self._players:
            for listed in (copy.ids.get(player, player), copy.id), (copy.ids.get(player, player), ""):
                run("INSERT OR IGNORE INTO hand_lists (account, tournament) VALUES (?, ?)", listed)
                run(
                    f"INSERT INTO listed_hands SELECT {the_list}, hand + ?, pot"
                    f" FROM listed_hands WHERE list = {the_list}",
                    (*listed, skip, player, self._id),
                )

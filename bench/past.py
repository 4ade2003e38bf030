"""What members read, after 5,000 tournaments and after a tenth of that. The two platforms take turns."""

import shutil
import statistics
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.club_years import NIGHTS_A_SEASON, Club, copy_the_night, play_a_night, season_name, wait_until
from bench.report import report
from bench.storage import storage_of
from poque.client import Client
from poque.operations.launcher import Platform
from poque.plan import make_plan
from poque.runtime.redis.keys import RATED_KEY
from poque.v1 import history_pb2, seasons_pb2
from poque.v1.director_pb2 import CreateTournamentRequest
from poque.v1.lobby_pb2 import ListTournamentsRequest
from poque.wire.plan import plan_to_proto

_NIGHTS = 500, 5000
_TRIES = 31
# As the browser's lobby asks.
_SECTIONS = ("RUNNING", "ON_BREAK", "PAUSED"), ("REGISTERING",), ("FINISHED", "CANCELLED")
_SECTION_SIZE, _COMING = 12, 3
_HANDS_A_PAGE = 20


class _Reader:
    """The member who has played every night. Each method gives the seconds that they waited."""

    def __init__(self, stack: ExitStack, data: Path, club: Club, nights: int) -> None:
        platform = stack.enter_context(Platform(data))
        self._director = stack.enter_context(Client(platform.address, platform.director_token))
        self._client = stack.enter_context(Client(platform.address, club.members[0].token))
        self._id, self._nights = club.members[0].account.id, nights
        for number in range(_COMING):
            settings = plan_to_proto(make_plan({"name": f"Coming {number}", "game": "holdem"}))
            self._director.director.CreateTournament(CreateTournamentRequest(settings=settings))
        season = seasons_pb2.CreateSeasonRequest(
            settings={"name": season_name(0), "first_date": "2000-01-01"}
        )
        self._season_id = self._director.seasons.CreateSeason(season).season.id
        with storage_of(platform) as storage:
            wait_until(lambda: storage.get(RATED_KEY).startswith(b"%d " % nights))

    def lobby(self) -> float:
        began, counts = time.perf_counter(), []
        for names in _SECTIONS:
            states = [f"TOURNAMENT_STATE_{name}" for name in names]
            request = ListTournamentsRequest(states=states, page_size=_SECTION_SIZE)
            counts.append(len(self._client.lobby.ListTournaments(request).tournaments))
        assert counts == [0, _COMING, _SECTION_SIZE]
        return time.perf_counter() - began

    def season_table(self) -> float:
        """After a change, so that it is counted afresh."""
        change = {
            "season_id": self._season_id,
            "account_id": self._id,
            "points": 1,
            "reason": "For the bench",
        }
        self._director.seasons.AdjustSeasonPoints(seasons_pb2.AdjustSeasonPointsRequest(**change))
        request, began = (
            seasons_pb2.ListSeasonStandingsRequest(season_id=self._season_id),
            time.perf_counter(),
        )
        assert len(self._client.seasons.ListSeasonStandings(request).nights) == NIGHTS_A_SEASON
        return time.perf_counter() - began

    def newest_hands(self) -> float:
        return self._hands(history_pb2.ListMyHandsRequest())

    def biggest_hands(self) -> float:
        return self._hands(history_pb2.ListMyHandsRequest(order=history_pb2.HAND_SORT_BIGGEST_POT))

    def own_record(self) -> float:
        began = time.perf_counter()
        record = self._client.seasons.ListMemberResults(seasons_pb2.ListMemberResultsRequest()).record
        assert record.played == self._nights
        return time.perf_counter() - began

    def _hands(self, request: history_pb2.ListMyHandsRequest) -> float:
        request.page_size, began = _HANDS_A_PAGE, time.perf_counter()
        page = self._client.history.ListMyHands(request)
        assert len(page.hands) == _HANDS_A_PAGE and not page.incomplete
        return time.perf_counter() - began


def years_of_reading() -> None:
    with TemporaryDirectory(prefix="poque-") as folder, ExitStack() as stack:
        club, readers, sizes = play_a_night(first := Path(folder, "first")), [], []
        for nights in _NIGHTS:
            data = shutil.copytree(first, Path(folder, str(nights)))
            sizes.append(f"{nights:,} tournaments and {copy_the_night(data, club, nights):,} hands")
            readers.append(_Reader(stack, data, club, nights))
        report("The past", f"{sizes[1]}, against {sizes[0]}")
        _compare("a season's table, the first since the start", readers, _Reader.season_table, tries=1)
        for name, read in (
            ("the lobby", _Reader.lobby),
            (f"a season's table of {NIGHTS_A_SEASON} nights", _Reader.season_table),
            ("a player's newest hands", _Reader.newest_hands),
            ("a player's biggest hands", _Reader.biggest_hands),
        ):
            _compare(name, readers, read, tries=_TRIES, target=2)
        _compare("a player's record, the first since a result", readers, _Reader.own_record, tries=1)


def _compare(
    name: str, readers: list[_Reader], read: Callable[[_Reader], float], tries: int, target: int = 0
) -> None:
    turns = [[read(reader) for reader in readers] for _ in range(tries)]
    few, many = (statistics.median(waits) * 1000 for waits in zip(*turns, strict=True))
    figures = f"{many:,.1f} ms against {few:,.1f}: {many / few:.2f}x"
    report(f"  {name}", figures, f"at most {target}x" if target else "", met=many <= target * few)

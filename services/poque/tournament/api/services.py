"""Puts the gRPC services together from handlers that each have one job."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import grpc
from google.protobuf.descriptor import ServiceDescriptor
from redis.asyncio import Redis

from poque.internal.v1.attendance_pb2_grpc import add_AttendanceServiceServicer_to_server
from poque.internal.v1.chat_pb2_grpc import add_VoiceServiceServicer_to_server
from poque.internal.v1.engagements_pb2_grpc import add_EngagementServiceServicer_to_server
from poque.runtime.cluster.presence import Directory
from poque.runtime.journal.router import Router
from poque.runtime.redis.members import Members
from poque.tournament.api.attendance import Attendance
from poque.tournament.api.books import Books
from poque.tournament.api.chat import Voices
from poque.tournament.api.check import Checks
from poque.tournament.api.clock import ClockHandlers
from poque.tournament.api.corrections import Corrections
from poque.tournament.api.engagements import Engagements
from poque.tournament.api.ledger import LedgerHandlers
from poque.tournament.api.listing import ListingHandlers
from poque.tournament.api.name_warnings import NameWarnings
from poque.tournament.api.ratings import RatingHandlers
from poque.tournament.api.routing import Tournaments
from poque.tournament.api.season_directing import SeasonDirecting
from poque.tournament.api.season_reading import SeasonReading
from poque.tournament.api.series import SeriesHandlers
from poque.tournament.api.strategy_warnings import StrategyWarnings
from poque.tournament.api.targets import TAKING_SETTINGS, Targets
from poque.tournament.api.tournament import TournamentHandlers
from poque.tournament.past.archive import Archive
from poque.tournament.past.lists import Lists
from poque.tournament.results.rater import Rater
from poque.tournament.results.store import Results
from poque.tournament.season.finals import Finals
from poque.tournament.season.store import Seasons
from poque.v1 import (
    director_pb2,
    formats_pb2,
    league_pb2,
    live_director_pb2,
    lobby_pb2,
    roll_call_pb2,
    seasons_pb2,
)
from poque.v1.books_pb2_grpc import add_BooksServiceServicer_to_server
from poque.v1.check_pb2_grpc import add_CheckServiceServicer_to_server
from poque.v1.correction_pb2_grpc import add_CorrectionServiceServicer_to_server
from poque.v1.director_pb2_grpc import add_DirectorServiceServicer_to_server
from poque.v1.formats_pb2_grpc import add_FormatServiceServicer_to_server
from poque.v1.league_pb2_grpc import add_LeagueServiceServicer_to_server
from poque.v1.live_director_pb2_grpc import add_LiveDirectorServiceServicer_to_server
from poque.v1.lobby_pb2_grpc import add_LobbyServiceServicer_to_server
from poque.v1.roll_call_pb2_grpc import add_RollCallServiceServicer_to_server
from poque.v1.seasons_pb2_grpc import add_SeasonServiceServicer_to_server


def add_services(
    server: grpc.aio.Server,
    directory: Directory,
    router: Router,
    redis: Redis,
    archive: Archive,
    tournaments: Tournaments,
    lists: Lists,
    warnings: StrategyWarnings,
    results: Results,
    rater: Rater,
    seasons: Seasons,
    finals: Finals,
) -> None:
    series = SeriesHandlers(router, tournaments, redis, results)
    season_directing = SeasonDirecting(redis, seasons, finals, tournaments)
    clocks = ClockHandlers(tournaments, directory)
    season_reading = SeasonReading(redis, seasons, results)
    ledgers = LedgerHandlers(lists, Members(redis), redis, archive)
    parts = (
        clocks,
        TournamentHandlers(tournaments, series, lists, NameWarnings(redis)),
        ListingHandlers(redis, archive),
        series,
        RatingHandlers(redis, rater),
        season_reading,
        season_directing,
        ledgers,
    )
    targets = Targets(tournaments, redis)
    add_CheckServiceServicer_to_server(Checks(warnings, targets, seasons), server)
    lobby = lobby_pb2.DESCRIPTOR.services_by_name["LobbyService"]
    director = director_pb2.DESCRIPTOR.services_by_name["DirectorService"]
    lobbying = _servicer(lobby, parts, warnings)
    lobbying.GetTournament = clocks.noting_outages(lobbying.GetTournament)
    add_LobbyServiceServicer_to_server(lobbying, server)
    directing = _servicer(director, parts, warnings)
    for name in TAKING_SETTINGS:
        setattr(directing, name, season_directing.checking(targets.filled_in_for(getattr(directing, name))))
    add_DirectorServiceServicer_to_server(directing, server)
    season = seasons_pb2.DESCRIPTOR.services_by_name["SeasonService"]
    add_SeasonServiceServicer_to_server(_servicer(season, parts, warnings), server)
    formats = formats_pb2.DESCRIPTOR.services_by_name["FormatService"]
    add_FormatServiceServicer_to_server(_servicer(formats, parts, warnings), server)
    leagues = league_pb2.DESCRIPTOR.services_by_name["LeagueService"]
    add_LeagueServiceServicer_to_server(_servicer(leagues, parts, warnings), server)
    add_VoiceServiceServicer_to_server(Voices(tournaments), server)
    live = live_director_pb2.DESCRIPTOR.services_by_name["LiveDirectorService"]
    add_LiveDirectorServiceServicer_to_server(_servicer(live, parts, warnings), server)
    roll_call = roll_call_pb2.DESCRIPTOR.services_by_name["RollCallService"]
    add_RollCallServiceServicer_to_server(_servicer(roll_call, parts, warnings), server)
    add_CorrectionServiceServicer_to_server(Corrections(tournaments, redis), server)
    add_BooksServiceServicer_to_server(Books(redis, tournaments, season_reading, ledgers), server)
    add_AttendanceServiceServicer_to_server(Attendance(tournaments, archive), server)
    add_EngagementServiceServicer_to_server(Engagements(tournaments, redis), server)


def _servicer(service: ServiceDescriptor, parts: Sequence[object], warnings: StrategyWarnings) -> Any:
    """Each RPC goes to the one part that has a method of its name. Otherwise the service does not start."""
    handlers = {}
    for name in service.methods_by_name:
        found = [getattr(part, name) for part in parts if hasattr(part, name)]
        if len(found) != 1:
            raise TypeError(f"{service.name}.{name} needs one handler, and has {len(found)}.")
        warns = "warnings" in service.methods_by_name[name].output_type.fields_by_name
        handlers[name] = warnings.added_to(found[0]) if warns else found[0]
    return SimpleNamespace(**handlers)

"""The tournament service's process."""

from poque.internal.v1.attendance_pb2_grpc import add_AttendanceServiceServicer_to_server
from poque.runtime.journal.exchange import serve_writer
from poque.runtime.journal.router import Router
from poque.runtime.process.service import Service
from poque.runtime.process.settings import Settings
from poque.tournament.api.handlers import Attendance
from poque.tournament.api.routing import Tournaments
from poque.tournament.api.season import SeasonDirector, SeasonLobby
from poque.tournament.season.outcomes import Outcomes
from poque.tournament.season.writer import SeasonWriter
from poque.tournament.writer import WATCHED
from poque.v1.director_pb2_grpc import add_DirectorServiceServicer_to_server
from poque.v1.lobby_pb2_grpc import add_LobbyServiceServicer_to_server


async def serve(settings: Settings) -> None:
    service = Service("tournament", settings, watched=WATCHED)
    router = Router(service, "tournament")
    serve_writer(service, SeasonWriter(service, router))
    service.spawn(Outcomes(service.redis, router).follow())
    add_AttendanceServiceServicer_to_server(Attendance(Tournaments(router)), service.server)
    add_LobbyServiceServicer_to_server(SeasonLobby(router, service.redis), service.server)
    add_DirectorServiceServicer_to_server(SeasonDirector(router, service.redis), service.server)
    await service.run()

"""The tournament service's process."""

from poque.internal.v1.attendance_pb2_grpc import add_AttendanceServiceServicer_to_server
from poque.runtime.exchange import serve_writer
from poque.runtime.router import Router
from poque.runtime.service import Service
from poque.runtime.settings import Settings
from poque.tournament.calls import Tournaments
from poque.tournament.handlers import Attendance, Director, Lobby
from poque.tournament.writer import WATCHED, TournamentWriter
from poque.v1.director_pb2_grpc import add_DirectorServiceServicer_to_server
from poque.v1.lobby_pb2_grpc import add_LobbyServiceServicer_to_server


async def serve(settings: Settings) -> None:
    service = Service("tournament", settings, watched=WATCHED)
    serve_writer(service, TournamentWriter(service))
    tournaments = Tournaments(Router(service, "tournament"))
    add_AttendanceServiceServicer_to_server(Attendance(tournaments), service.server)
    add_LobbyServiceServicer_to_server(Lobby(tournaments, service.redis), service.server)
    add_DirectorServiceServicer_to_server(Director(tournaments), service.server)
    await service.run()

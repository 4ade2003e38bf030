"""The tournament service's process."""

from poque.runtime.journal.exchange import serve_writer
from poque.runtime.journal.router import Router
from poque.runtime.process.service import Service
from poque.runtime.process.settings import Settings
from poque.tournament.api.services import add_services
from poque.tournament.season.outcomes import Outcomes
from poque.tournament.season.writer import SeasonWriter
from poque.tournament.writer import WATCHED


async def serve(settings: Settings) -> None:
    service = Service("tournament", settings, watched=WATCHED)
    router = Router(service, "tournament")
    serve_writer(service, SeasonWriter(service, router))
    service.spawn(Outcomes(service.redis, router).follow())
    add_services(service.server, router, service.redis)
    await service.run()

"""The tournament service's process."""

from poque.internal.v1.membership_pb2_grpc import add_MembershipServiceServicer_to_server
from poque.runtime.journal.exchange import serve_writer
from poque.runtime.journal.router import Router
from poque.runtime.process.service import Service
from poque.runtime.process.settings import Settings
from poque.runtime.redis.members import Members
from poque.tournament.api.membership import Membership
from poque.tournament.api.routing import Tournaments
from poque.tournament.api.services import add_services
from poque.tournament.api.strategy_warnings import StrategyWarnings
from poque.tournament.past.archive import Archive
from poque.tournament.past.lists import Lists
from poque.tournament.past.mover import Mover
from poque.tournament.past.reader import PastTournaments
from poque.tournament.results.rater import Rater
from poque.tournament.results.store import Results
from poque.tournament.results.upgrade import Upgrade
from poque.tournament.season.outcomes import Outcomes
from poque.tournament.season.writer import SeasonWriter
from poque.tournament.writer import WATCHED


async def serve(settings: Settings) -> None:
    service = Service("tournament", settings, watched=WATCHED)
    router = Router(service, "tournament")
    archive = Archive(service.peers)
    past, lists = PastTournaments(archive), Lists(service.redis, archive)
    serve_writer(service, SeasonWriter(service, router, past))
    warnings = StrategyWarnings(service)
    service.spawn(warnings.watch())
    membership = Membership(service.redis, router, Tournaments(router, past, Members(service.redis)), archive)
    add_MembershipServiceServicer_to_server(membership, service.server)
    service.spawn(membership.follow())
    service.spawn(Mover(service, router, archive, lists).run())
    service.spawn(Outcomes(service.redis, router).follow())
    results = Results(service.redis, lists, Upgrade(service.redis, Tournaments(router, past), archive))
    rater = Rater(service.redis, results)
    service.spawn(rater.follow())
    add_services(service.server, router, service.redis, archive, past, lists, warnings, results, rater)
    await service.run()

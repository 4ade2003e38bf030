"""The tournament service's process."""

from poque.internal.v1.membership_pb2_grpc import add_MembershipServiceServicer_to_server
from poque.internal.v1.notices_pb2_grpc import add_CalendarFeedServiceServicer_to_server
from poque.runtime.journal.exchange import serve_writer
from poque.runtime.journal.router import Router
from poque.runtime.process.service import Service
from poque.runtime.process.settings import Settings
from poque.runtime.redis.members import Members
from poque.tournament.api.challenges import Challenges
from poque.tournament.api.membership import Membership
from poque.tournament.api.routing import Tournaments
from poque.tournament.api.services import add_services
from poque.tournament.api.strategy_warnings import StrategyWarnings
from poque.tournament.erasure.sweep import Sweep
from poque.tournament.notices.calendar import Calendar
from poque.tournament.notices.notifier import Notifier
from poque.tournament.past.archive import Archive
from poque.tournament.past.lists import Lists
from poque.tournament.past.mover import Mover
from poque.tournament.past.reader import PastTournaments
from poque.tournament.results.outcomes import Outcomes
from poque.tournament.results.rater import Rater
from poque.tournament.results.store import Results
from poque.tournament.results.upgrade import Upgrade
from poque.tournament.season.finals import Finals
from poque.tournament.season.store import Seasons
from poque.tournament.series.writer import SeriesWriter
from poque.tournament.writer import WATCHED
from poque.v1.challenge_pb2_grpc import add_ChallengeServiceServicer_to_server
from poque.v1.notices_pb2_grpc import add_NoticeServiceServicer_to_server


async def serve(settings: Settings) -> None:
    service = Service("tournament", settings, watched=WATCHED)
    router = Router(service, "tournament")
    archive = Archive(service.peers)
    past, lists = PastTournaments(service.redis, router, archive), Lists(service.redis, archive)
    serve_writer(service, SeriesWriter(service, router, past))
    warnings = StrategyWarnings(service)
    service.spawn(warnings.watch())
    tournaments = Tournaments(router, past, Members(service.redis))
    service.spawn(Mover(service, router, archive, lists).run())
    calendar, notifier = Calendar(service.redis), Notifier(service)
    add_CalendarFeedServiceServicer_to_server(calendar, service.server)
    add_NoticeServiceServicer_to_server(notifier, service.server)
    service.spawn(Outcomes(service.redis, router, (calendar.note, notifier.note)).follow())
    results = Results(service.redis, lists, Upgrade(service.redis, tournaments, archive))
    rater = Rater(service.redis, results)
    service.spawn(rater.follow())
    seasons = Seasons(service.redis, results)
    membership = Membership(service.redis, router, tournaments, archive, seasons)
    add_MembershipServiceServicer_to_server(membership, service.server)
    service.spawn(membership.follow())
    finals = Finals(service.redis, seasons, tournaments)
    service.spawn(finals.follow())
    challenges = Challenges(service, settings, tournaments)
    add_ChallengeServiceServicer_to_server(challenges, service.server)
    service.spawn(challenges.tend())
    add_services(
        service.server,
        service.directory,
        router,
        service.redis,
        archive,
        tournaments,
        lists,
        warnings,
        results,
        rater,
        seasons,
        finals,
    )
    service.spawn(Sweep(service, router, tournaments, lists, results, (seasons, calendar, notifier)).run())
    await service.run()

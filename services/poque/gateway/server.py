"""The gateway's process."""

from grpc_health.v1 import health
from grpc_reflection.v1alpha import reflection

from poque.gateway.accounts.codes import Codes
from poque.gateway.accounts.membership import Membership
from poque.gateway.accounts.roster_service import RosterService
from poque.gateway.accounts.service import AccountService
from poque.gateway.accounts.sign_up import SignUps
from poque.gateway.accounts.store import Accounts
from poque.gateway.admission import Admission
from poque.gateway.agendas.agendas import Agendas
from poque.gateway.agendas.news import follow_news
from poque.gateway.agendas.offers import Offers
from poque.gateway.calendar import CalendarService
from poque.gateway.certificate import Certificate
from poque.gateway.chat.service import ChatService
from poque.gateway.connections import Connections
from poque.gateway.entrance import Entrance
from poque.gateway.feeds import Feeds
from poque.gateway.forwarding import FORWARDED, add_forwarded_services
from poque.gateway.limits import UNREAD_BYTES
from poque.gateway.platform_service import PlatformService
from poque.gateway.play_service import PlayService
from poque.gateway.probes import Probes
from poque.gateway.roll_call import RollCall
from poque.gateway.session import Backends
from poque.gateway.visitors.access import Visitors
from poque.gateway.workload import Workload
from poque.internal.v1.streams_pb2_grpc import add_StreamsServiceServicer_to_server
from poque.runtime.cluster.roll import Listeners
from poque.runtime.journal.router import Router
from poque.runtime.process.credentials import SERVICES
from poque.runtime.process.service import Service, listen
from poque.runtime.process.settings import Settings
from poque.runtime.redis.members import Members
from poque.runtime.rpc.guard import Guard
from poque.v1.account_pb2_grpc import add_AccountServiceServicer_to_server
from poque.v1.calendar_pb2_grpc import add_CalendarServiceServicer_to_server
from poque.v1.chat_pb2_grpc import add_ChatServiceServicer_to_server
from poque.v1.platform_pb2_grpc import add_PlatformServiceServicer_to_server
from poque.v1.play_pb2_grpc import add_PlayServiceServicer_to_server
from poque.v1.roll_call_pb2_grpc import add_RollCallServiceServicer_to_server
from poque.v1.roster_pb2_grpc import add_RosterServiceServicer_to_server
from poque.web.server import start_web
from poque.wire.channels import MESSAGE_BYTES, Options, server_options

PUBLIC_SERVICES = (
    "poque.v1.AccountService",
    "poque.v1.PlayService",
    "poque.v1.CalendarService",
    "poque.v1.ChatService",
    "poque.v1.RosterService",
    "poque.v1.RollCallService",
    "poque.v1.PlatformService",
    *(each.full_name for each in FORWARDED),
)


async def serve(settings: Settings) -> None:
    service = Service("gateway", settings, watched=SERVICES)
    tables = Router(service, "table")
    service.health = Probes(service, tables)
    accounts, feeds = Accounts(service.redis), Feeds(service.redis)
    visitors = Visitors(service.redis)
    admission = Admission(accounts, service.credentials, visitors)
    connections, workload = Connections(service.problems), Workload()
    entrance = Entrance(accounts, connections, workload, visitors, settings.reachable_host())
    # Its internal port serves the public API too, without TLS, to the house bots and the web app.
    service.server = server = service.new_server(Guard(admission.admit, entrance), _options(connections))

    chat = ChatService(service)
    add_ChatServiceServicer_to_server(chat, server)
    backends = Backends(feeds, service.peers, tables, chat.rooms)
    offers = Offers(service)
    agendas = Agendas(backends, offers)
    play = PlayService(backends, accounts, admission.actions, workload, visitors, agendas)
    add_PlayServiceServicer_to_server(play, server)
    membership = Membership(accounts, service.peers)
    codes = Codes(service.redis)
    sign_ups = SignUps(accounts, Members(service.redis), codes, is_open=settings.sign_up == "open")
    add_AccountServiceServicer_to_server(AccountService(accounts, membership, sign_ups, codes), server)
    add_RosterServiceServicer_to_server(RosterService(accounts, service.peers), server)
    roll_call = RollCall(service, feeds, agendas)
    add_RollCallServiceServicer_to_server(roll_call, server)
    add_StreamsServiceServicer_to_server(roll_call, server)
    calendar = CalendarService(service)
    add_CalendarServiceServicer_to_server(calendar, server)
    add_PlatformServiceServicer_to_server(PlatformService(service.redis, visitors), server)
    add_forwarded_services(service, accounts)
    reflection.enable_server_reflection(
        (*PUBLIC_SERVICES, health.SERVICE_NAME, reflection.SERVICE_NAME), server
    )
    certificate = None
    if settings.tls_certificate and settings.tls_key:
        certificate = Certificate(settings.tls_certificate, settings.tls_key)
        service.spawn(certificate.watch(service.problems))
    port = listen(server, settings.host, settings.port, certificate.for_grpc() if certificate else None)
    connections.public_ports.add(port)

    async def prepare() -> None:
        await accounts.admit_first_director(service.credentials.director)
        await feeds.start()
        for name in PUBLIC_SERVICES:
            await service.health.set(name, "SERVING")

    async def serve_web() -> None:
        tls = certificate.for_web() if certificate else None
        web = await start_web(
            settings, service.directory.address, entrance, calendar.feed, tls, connections.note_fetch
        )
        connections.public_ports.update(port for _, port, *_ in web.addresses)
        service.on_leaving.append(web.cleanup)

    service.on_starting.append(prepare)
    service.on_leaving.append(play.end_streams)
    service.spawn(feeds.run())
    service.spawn(agendas.run())
    service.spawn(offers.run())
    service.spawn(follow_news(service.redis, agendas.note_change, agendas.note_gap))
    service.spawn(connections.tend())
    service.spawn(workload.forget_the_idle())
    service.spawn(play.tend_streams())
    service.on_listening.append(serve_web)
    service.roll.listeners = Listeners(
        settings.public_host(), port, settings.web_port, bool(certificate), settings.domain, settings.proxy
    )
    await service.run()


def _options(connections: Connections) -> Options:
    return [
        *server_options(MESSAGE_BYTES),
        # Left to itself, gRPC widens each call's window until whole requests arrive unasked.
        ("grpc.http2.bdp_probe", 0),
        ("grpc.http2.lookahead_bytes", UNREAD_BYTES),
        ("grpc.max_allowed_incoming_connections", connections.most),
    ]

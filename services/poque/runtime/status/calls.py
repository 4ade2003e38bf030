"""Real calls to each gateway's public ports, through them to each service, and to a proxy in front."""

import asyncio
import contextlib
import secrets
import ssl
from collections.abc import AsyncIterator
from typing import Any

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from poque.runtime.cluster.presence import Directory
from poque.runtime.cluster.roll import Listeners, read_roll
from poque.runtime.process.certificate_dates import near_end, trusting
from poque.runtime.process.credentials import SERVICES
from poque.runtime.process.settings import address
from poque.runtime.redis.keys import probe_key
from poque.runtime.redis.scripts import EVEN_WHEN_FULL, UNLOGGED
from poque.runtime.status.report import Status
from poque.wire.channels import direct_options
from poque.wire.hosts import is_loopback

_ANSWER_S = 4
_LEAVE_PASS = f"{EVEN_WHEN_FULL}\n{UNLOGGED}\nredis.call('SET', KEYS[1], 1, 'EX', 30)"


async def call_services(redis: Any, directory: Directory, status: Status) -> None:
    given = secrets.token_hex(16)
    await redis.eval(_LEAVE_PASS, 1, probe_key(given))
    gateways, roles = directory.alive("gateway"), [role for role in SERVICES if directory.alive(role)]
    proxies = {}
    # Within the group, an error of Redis's would come out wrapped.
    roll = await read_roll(redis, "gateway")
    async with asyncio.TaskGroup() as calls:
        for name, _, _, public in roll.values():
            if public is None or name not in gateways:
                continue
            if public.domain:
                proxies[public.domain] = public.proxy or f"{public.domain}:443"
            internal = gateways[name].address
            if is_loopback(public.host) and not is_loopback(internal.rpartition(":")[0]):
                # Its public ports are for its own host, which we may not be on. This port serves the same.
                calls.create_task(_call_through(name, internal, roles, given, status))
            else:
                calls.create_task(_call_public_port(name, public, roles, given, status))
                if public.web_port:
                    calls.create_task(_fetch_web_app(name, public, status))
        for domain, place in proxies.items():
            calls.create_task(_call_proxy(domain, place, given, status))
    await redis.delete(probe_key(given))


async def _call_proxy(domain: str, place: str, given: str, status: Status) -> None:
    """As a player does. The services behind it are called through each gateway's own port."""
    name, (host, _, port) = f"The proxy for {domain}", place.rpartition(":")
    public = Listeners(host, int(port), int(port), tls=True)
    try:
        async with asyncio.timeout(_ANSWER_S):
            served = await _shake_hands(public, domain, _any_certificate("h2"))
            checked = await _shake_hands(public, domain, trusting(served.getpeercert(binary_form=True)))
    except ssl.SSLError:
        message = f"{name} has no certificate. The name must lead to this host, with ports 80 and 443 open."
        status.add("PORT_UNREACHABLE", message)
    except (OSError, OverflowError):
        status.add("PORT_UNREACHABLE", f"{name} does not answer at {place}, so players cannot connect.")
    else:
        if end := near_end(checked.getpeercert()):
            status.add("CERTIFICATE_ENDING", f"{name} has a certificate that {end}. Its log says why.")
        await asyncio.gather(
            _call_public_port(name, public, ["gateway"], given, status, domain),
            _fetch_web_app(name, public, status, domain),
        )


async def _shake_hands(public: Listeners, domain: str, tls: ssl.SSLContext) -> Any:
    _, writer = await asyncio.open_connection(public.host, public.port, ssl=tls, server_hostname=domain)
    with contextlib.closing(writer):
        return writer.get_extra_info("ssl_object")


async def _call_public_port(
    name: str, public: Listeners, roles: list[str], given: str, status: Status, domain: str | None = None
) -> None:
    place = address(public.host, public.port)
    async with _tls_tunnel(public, domain) if public.tls else contextlib.nullcontext(place) as target:
        await _call_through(name, place, roles, given, status, target, domain)


async def _call_through(
    name: str,
    place: str,
    roles: list[str],
    given: str,
    status: Status,
    target: str | None = None,
    domain: str | None = None,
) -> None:
    options = [*direct_options(), ("grpc.default_authority", domain or place)]
    async with grpc.aio.insecure_channel(target or place, options) as channel:
        check = health_pb2_grpc.HealthStub(channel).Check
        requests = [health_pb2.HealthCheckRequest(service=f"{role} {given}") for role in roles]
        replies = await asyncio.gather(
            *(check(request, timeout=_ANSWER_S) for request in requests), return_exceptions=True
        )
    serving = health_pb2.HealthCheckResponse(status="SERVING")
    silent = [role for role, reply in zip(roles, replies, strict=True) if reply != serving]
    if "gateway" in silent:
        status.add("PORT_UNREACHABLE", f"{name} does not answer a call to {place}, so players cannot use it.")
        return
    for role in silent:
        message = f"The {role} service is up, but a call to it through {name} gets no answer."
        status.add("SERVICE_UNREACHABLE", message)


async def _fetch_web_app(name: str, public: Listeners, status: Status, domain: str | None = None) -> None:
    with contextlib.suppress(OSError, ValueError):
        async with asyncio.timeout(_ANSWER_S):
            tls = _any_certificate("http/1.1") if public.tls else None
            reader, writer = await asyncio.open_connection(
                public.host, public.web_port, ssl=tls, server_hostname=domain
            )
            with contextlib.closing(writer):
                writer.write(f"HEAD / HTTP/1.0\r\nHost: {domain or 'poque'}\r\n\r\n".encode())
                if b" 200 " in await reader.readline():
                    return
    place = address(public.host, public.web_port)
    status.add("PORT_UNREACHABLE", f"{name} does not serve the web app at {place}.")


def _any_certificate(protocol: str) -> ssl.SSLContext:
    """We know neither the certificate's name nor its authority, and we send nothing of lasting worth."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.set_alpn_protocols([protocol])
    return context


@contextlib.asynccontextmanager
async def _tls_tunnel(public: Listeners, domain: str | None) -> AsyncIterator[str]:
    """A plain address that leads to the TLS port, since gRPC's own TLS cannot take just any certificate."""

    async def relay(near_reader: asyncio.StreamReader, near_writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(near_writer), contextlib.suppress(OSError, asyncio.CancelledError):
            reader, writer = await asyncio.open_connection(
                public.host, public.port, ssl=_any_certificate("h2"), server_hostname=domain
            )
            await asyncio.gather(_copy(near_reader, writer), _copy(reader, near_writer))

    with contextlib.closing(await asyncio.start_server(relay, "127.0.0.1", 0)) as server:
        yield address(*server.sockets[0].getsockname())


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.suppress(OSError):
        try:
            while data := await reader.read(1 << 16):
                writer.write(data)
        finally:
            writer.transport.abort()

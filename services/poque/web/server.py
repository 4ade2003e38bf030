"""The gateway's HTTP listener: the app's files, the calendar, and the bridge."""

import logging
import ssl
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from poque.errors import BadInput, Refusal
from poque.runtime.process.settings import Settings, address
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.rpc.door import Peer, WebDoor
from poque.web.api_fields import api_fields_module
from poque.web.bridge import REQUEST_BYTES, Bridge
from poque.web.game_table import game_table_module

# Given the key in an address, the feed, or None if that is not its key.
CalendarFeed = Callable[[str], Awaitable[bytes | None]]

STATIC = Path(__file__).with_name("static")

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "font-src 'self'",
    "connect-src 'self'",
    "manifest-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # The browser then refuses to read any string as markup, should the app ever ask it to.
    "require-trusted-types-for 'script'",
    # It gives the address of the worker that a phone needs for notifications.
    "trusted-types notifier",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Server": "poque",
}
_LEAVING_SECONDS = 0.25


async def start_web(
    settings: Settings,
    grpc_address: str,
    door: WebDoor,
    calendar: CalendarFeed,
    tls: ssl.SSLContext | None = None,
    on_fetch: Callable[[Peer], None] = lambda peer: None,
) -> web.AppRunner:
    """Serves until the runner's `cleanup`. Calls go to the gateway's plain listener at `grpc_address`."""
    bridge = Bridge(grpc_address, door, is_behind_proxy=bool(settings.domain))

    @web.middleware
    async def note_fetch(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.method == "GET":
            on_fetch(request.get_extra_info("peername", ("", 0)))
        return await handler(request)

    app = web.Application(client_max_size=REQUEST_BYTES, middlewares=[note_fetch])
    app.router.add_get("/", _index)
    app.router.add_get("/game-table.js", partial(_module, game_table_module))
    app.router.add_get("/api-fields.js", partial(_module, api_fields_module))
    app.router.add_get("/calendar/{key}.ics", partial(_calendar, calendar))
    app.router.add_static("/static", STATIC)
    app.router.add_post("/{service}/{method}", bridge.handle)
    app.on_response_prepare.append(_add_headers)
    app.on_shutdown.append(lambda _: bridge.close())
    runner = web.AppRunner(
        app,
        access_log=None,
        logger=_silent_logger(),
        handler_cancellation=True,
        auto_decompress=False,
        shutdown_timeout=_LEAVING_SECONDS,
    )
    await runner.setup()
    try:
        await web.TCPSite(runner, settings.host, settings.web_port, ssl_context=tls).start()
    except OSError as error:
        await runner.cleanup()
        raise BadInput(
            f"The web app cannot listen on {address(settings.host, settings.web_port)}: {error.strerror}. "
            "Choose another port with --web-port or POQUE_WEB_PORT."
        ) from None
    return runner


async def _index(_: web.Request) -> web.FileResponse:
    return web.FileResponse(STATIC / "index.html")


async def _module(write: Callable[[], str], _: web.Request) -> web.Response:
    return web.Response(text=write(), content_type="text/javascript")


async def _calendar(calendar: CalendarFeed, request: web.Request) -> web.Response:
    try:
        feed = await calendar(request.match_info["key"])
    except (Refusal, *STORAGE_ERRORS):
        # A subscriber keeps what it has, which it would not if it were given an empty calendar.
        raise web.HTTPServiceUnavailable(text="The calendar cannot be read just now.") from None
    if feed is None:
        raise web.HTTPNotFound(text="There is no calendar here. Ask the organiser for its address.")
    return web.Response(body=feed, content_type="text/calendar", charset="utf-8")


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    # Files are checked on each load, so that an upgrade never mixes old modules with new.
    response.headers["Cache-Control"] = "no-store" if request.method == "POST" else "no-cache"


def _silent_logger() -> logging.Logger:
    """aiohttp quotes a header that it cannot parse, which may hold a token. The bridge logs for itself."""
    logger = logging.getLogger(__name__)
    logger.disabled = True
    return logger

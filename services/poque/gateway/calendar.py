"""poque.v1.CalendarService, and the feed itself. The key in its address opens nothing else."""

import asyncio
import re
import secrets
import time
from typing import Any

from poque.errors import Code, Refusal
from poque.internal.v1.notices_pb2 import WriteCalendarRequest, WriteCalendarResponse
from poque.runtime.process.service import Service
from poque.v1 import calendar_pb2 as api
from poque.v1.calendar_pb2_grpc import CalendarServiceServicer

_KEY = "gateway:calendar-key"
_WRITE = "/poque.internal.v1.CalendarFeedService/WriteCalendar"
_HOST = re.compile(r"[\w.-]{0,253}|\[[0-9A-Fa-f:.]{2,45}\]", re.ASCII)
# A feed is kept for so many times as long as it took to write, so no crowd of readers can slow play.
_KEPT_TIMES, _LONGEST_KEPT_S = 20, 60


class CalendarService(CalendarServiceServicer):
    def __init__(self, service: Service) -> None:
        self._redis: Any = service.redis
        self._peers, self._settings = service.peers, service.settings
        self._writing: asyncio.Task[bytes] | None = None
        self._fresh_until = 0.0

    async def GetCalendar(self, request: api.GetCalendarRequest, context: Any) -> api.GetCalendarResponse:
        origin = self._origin(request.host)
        await self._redis.set(_KEY, secrets.token_hex(16), nx=True)
        return api.GetCalendarResponse(calendar=await self._calendar(origin))

    async def ReplaceCalendar(
        self, request: api.ReplaceCalendarRequest, context: Any
    ) -> api.ReplaceCalendarResponse:
        origin = self._origin(request.host)
        await self._redis.set(_KEY, secrets.token_hex(16))
        return api.ReplaceCalendarResponse(calendar=await self._calendar(origin))

    async def feed(self, key: str) -> bytes | None:
        """None unless that is the key."""
        right = await self._redis.get(_KEY)
        if not right or not secrets.compare_digest(key.encode(errors="replace"), right):
            return None
        if self._writing is None or (self._writing.done() and time.monotonic() >= self._fresh_until):
            self._writing = asyncio.create_task(self._write())
        return await asyncio.shield(self._writing)

    async def _write(self) -> bytes:
        began = time.monotonic()
        answer = await self._peers.call("tournament", _WRITE, WriteCalendarRequest())
        now = time.monotonic()
        self._fresh_until = now + min(_KEPT_TIMES * (now - began), _LONGEST_KEPT_S)
        return WriteCalendarResponse.FromString(answer).ics

    async def _calendar(self, origin: str) -> api.Calendar:
        path = f"/calendar/{(await self._redis.get(_KEY)).decode()}.ics"
        return api.Calendar(path=path, url=origin and origin + path)

    def _origin(self, host: str) -> str:
        settings = self._settings
        if not _HOST.fullmatch(host):
            raise Refusal(
                Code.INVALID_ARGUMENT, "BAD_REQUEST", "`host` is a name or an address, with no port."
            )
        if settings.domain:
            return f"https://{settings.domain}"
        return host and f"{'https' if settings.tls_certificate else 'http'}://{host}:{settings.web_port}"

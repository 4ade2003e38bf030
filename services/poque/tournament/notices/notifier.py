"""Finds what there is to tell, and serves each address by itself. With no address it does nothing."""

import asyncio
import contextlib
from typing import Any

from poque.errors import Code, Refusal
from poque.internal.v1.notices_pb2 import Notice
from poque.internal.v1.tournament_pb2 import Outcome
from poque.runtime.process.clock import now_ms
from poque.runtime.process.service import Service
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.rpc.rights import director
from poque.tournament import keys
from poque.tournament.notices import words
from poque.tournament.notices.address import UNKNOWN, Address
from poque.tournament.notices.queues import Queues
from poque.v1.notices_pb2 import NoticeDelivery, SendTestNoticeRequest, SendTestNoticeResponse
from poque.v1.notices_pb2_grpc import NoticeServiceServicer
from poque.v1.tournament_pb2 import Tournament
from poque.wire.eraser import Eraser

_LOOK_EVERY_S = 1
_FAILURES_NAMED = 3
_TEST = Notice(title="A test from poque", body="Notices of registration, starts and results will come here.")


class Notifier(NoticeServiceServicer):
    def __init__(self, service: Service) -> None:
        self._redis: Any = service.redis
        self._problems = service.problems
        self._addresses = [Address(*each) for each in enumerate(service.settings.notice_addresses(), 1)]
        self._queues = Queues(service.redis, self._addresses)
        self._unknown: set[Address] = set()
        self._testing: asyncio.Future[list[str]] | None = None
        if self._addresses:
            service.spawn(self._watch())
        for address in self._addresses:
            service.spawn(self._serve(address))

    async def note(self, outcome: Outcome) -> None:
        if self._addresses and (notice := words.results(outcome)):
            await self._queues.add(notice, outcome.tournament)

    async def erase(self, eraser: Eraser) -> None:
        await self._queues.erase(eraser)

    async def SendTestNotice(self, request: SendTestNoticeRequest, context: Any) -> SendTestNoticeResponse:
        director()
        if not self._addresses:
            message = "Notices have no address. The operator sets them in POQUE_NOTICE_URLS."
            raise Refusal(Code.FAILED_PRECONDITION, "NO_NOTICE_ADDRESS", message)
        # Callers at the same time share one test, so there is never a crowd of senders.
        if self._testing is None or self._testing.done():
            self._testing = asyncio.gather(*(address.send(_TEST) for address in self._addresses))
        response = SendTestNoticeResponse()
        for address, fault in zip(self._addresses, await asyncio.shield(self._testing), strict=True):
            response.deliveries.append(
                NoticeDelivery(number=address.number, scheme=address.scheme, fault=fault)
            )
            if not fault:
                await self._queues.forget_failures(address)
        return response

    async def _watch(self) -> None:
        offered: set[str] = set()
        while True:
            await asyncio.sleep(_LOOK_EVERY_S)
            with contextlib.suppress(*STORAGE_ERRORS):
                await self._name_failing_addresses()
                due = set()
                async for _, summary in self._redis.hscan_iter(keys.SUMMARIES, count=100):
                    if notice := words.before_the_start(t := Tournament.FromString(summary), now_ms()):
                        due.add(notice.id)
                        if notice.id not in offered:
                            await self._queues.add(notice, t)
                offered = due

    async def _serve(self, address: Address) -> None:
        if await address.send(Notice()) == UNKNOWN:
            self._unknown.add(address)
            return
        while True:
            with contextlib.suppress(*STORAGE_ERRORS):
                while await self._queues.serve(address):
                    pass
            await asyncio.sleep(_LOOK_EVERY_S)

    async def _name_failing_addresses(self) -> None:
        faults = []
        for address in self._addresses:
            count, fault = await self._queues.failures(address)
            if address in self._unknown or count >= _FAILURES_NAMED:
                faults.append(f"{address}: {UNKNOWN if address in self._unknown else fault}")
        advice = "Check POQUE_NOTICE_URLS, then run `poque notices test`."
        message = f"Notices fail at {'; and at '.join(faults)}. {advice}"
        self._problems.set("NOTICES_FAILING", message if faults else None)

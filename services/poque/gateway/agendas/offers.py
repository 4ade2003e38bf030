"""The streams on this gateway whose accounts will take a challenge."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from poque.errors import BadInput
from poque.runtime.cluster.presence import BEAT_MS
from poque.runtime.cluster.willing import Offer, publish_offers
from poque.runtime.process.service import Service
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.rpc.peers import PATIENCE_S
from poque.v1.game_pb2 import Abilities
from poque.wire.game import check_abilities

# Another gateway may have died, or have taken this one for dead.
_RENEW_S = 5


class Offers:
    def __init__(self, service: Service) -> None:
        self._redis, self._directory = service.redis, service.directory
        self._offers: dict[Offer, Abilities] = {}
        self._changed = asyncio.Event()
        # Set once the offers, as they are now, have been written.
        self._written = asyncio.Event()

    @asynccontextmanager
    async def standing(self, offer: Offer, abilities: Abilities) -> AsyncIterator[None]:
        check_abilities(abilities)
        if not abilities.leagues:
            raise BadInput("A challenge is a league, so `accept_challenges` must have `leagues`.")
        self._offers[offer] = abilities
        self._changed.set()
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._written.wait(), PATIENCE_S)
            yield
        finally:
            del self._offers[offer]
            self._changed.set()

    async def run(self) -> None:
        """The one writer, so that no write overtakes another."""
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _RENEW_S)
            self._changed.clear()
            written, self._written = self._written, asyncio.Event()
            while not written.is_set():
                try:
                    await publish_offers(self._redis, self._directory, self._offers)
                    written.set()
                except STORAGE_ERRORS:
                    await asyncio.sleep(BEAT_MS / 1000)

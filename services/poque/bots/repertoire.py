"""Finds out which strategies this worker can load, before any seat depends on one."""

import asyncio
import contextlib
import time

from poque.bots.plugin import loading_fault
from poque.runtime.cluster.strategies import Repertoire, publish_repertoire
from poque.runtime.process.service import Service
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.strategies import registry

_PUBLISH_EVERY_S = 2
# The operator may install or mend a plug-in at any time.
_LOOK_EVERY_S = 30


class Survey:
    def __init__(self, service: Service) -> None:
        self._service = service
        # A plug-in has the benefit of the doubt until it has been tried.
        self._repertoire: Repertoire = dict.fromkeys(registry.names(), "")
        self._loaded = set(registry.BUILT_IN)

    def note(self, name: str, fault: str) -> None:
        """The outcome of loading a plug-in, here or for a seat."""
        self._repertoire[name] = fault
        (self._loaded.discard if fault else self._loaded.add)(name)

    async def publish(self) -> None:
        with contextlib.suppress(*STORAGE_ERRORS):
            await publish_repertoire(self._service.redis, self._service.directory, self._repertoire)

    async def keep_publishing(self) -> None:
        while True:
            await asyncio.sleep(_PUBLISH_EVERY_S)
            await self.publish()

    async def keep_looking(self) -> None:
        while True:
            began = time.monotonic()
            for name in sorted(self._repertoire.keys() - self._loaded):
                self.note(name, await loading_fault(name))
            await asyncio.sleep(max(_LOOK_EVERY_S, time.monotonic() - began))
            installed = await asyncio.to_thread(registry.names)
            self._repertoire = {name: self._repertoire.get(name, "") for name in installed}

"""The dealer service's process. Its replicas share nothing but the secrets."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

import grpc
from prometheus_client import Counter

from poque.dealer.dealer import Dealer
from poque.dealer.secrets import load_secrets
from poque.internal.v1 import dealer_pb2 as pb
from poque.internal.v1 import dealer_pb2_grpc
from poque.runtime.process.service import Service
from poque.runtime.process.settings import Settings
from poque.runtime.rpc.guard import require_service

PACKS = Counter("poque_dealer_packs", "Packs shuffled or committed to.")
PROOFS = Counter("poque_dealer_proofs", "Packs opened for a history.")

_PROOFS_BETWEEN_SHUFFLES = 8


class Dealing(dealer_pb2_grpc.DealerServiceServicer):
    def __init__(self, service: Service) -> None:
        self._service = service

    async def start(self) -> None:
        self._dealer = Dealer(await load_secrets(self._service.redis))

    async def Shuffle(
        self, requests: AsyncIterator[pb.ShuffleRequest], context: grpc.aio.ServicerContext[Any, Any]
    ) -> AsyncIterator[pb.ShuffleResponse]:
        require_service("table", self._service.credentials, context)
        async for request in requests:
            PACKS.inc(len(request.packs))
            yield pb.ShuffleResponse(packs=map(self._dealer.shuffle, request.packs))

    async def Prove(
        self, request: pb.ProveRequest, context: grpc.aio.ServicerContext[Any, Any]
    ) -> pb.ProveResponse:
        require_service("archive", self._service.credentials, context)
        PROOFS.inc(len(request.packs))
        proofs: list[pb.Proof] = []
        for first in range(0, len(request.packs), _PROOFS_BETWEEN_SHUFFLES):
            proofs += map(self._dealer.prove, request.packs[first : first + _PROOFS_BETWEEN_SHUFFLES])
            await asyncio.sleep(0)
        return pb.ProveResponse(proofs=proofs)


async def serve(settings: Settings) -> None:
    service = Service("dealer", settings)
    dealing = Dealing(service)
    service.on_starting.append(dealing.start)
    dealer_pb2_grpc.add_DealerServiceServicer_to_server(dealing, service.server)
    await service.run()

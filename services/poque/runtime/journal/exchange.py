"""WriterService: calls come to a writer in batches, and its answers go back in batches."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

import grpc

from poque.internal.v1 import writer_pb2_grpc
from poque.internal.v1.writer_pb2 import ExchangeRequest
from poque.runtime.journal.answers import Answer, answers_to_proto
from poque.runtime.journal.writer import Writer
from poque.runtime.process.service import Service
from poque.runtime.rpc.send_queue import SendQueue


class _Exchange(writer_pb2_grpc.WriterServiceServicer):
    def __init__(self, writer: Writer[Any, Any]) -> None:
        self._writer = writer

    async def Exchange(  # type: ignore[override]
        self, requests: AsyncIterator[ExchangeRequest], context: grpc.aio.ServicerContext[Any, Any]
    ) -> None:
        answers: SendQueue[Answer] = SendQueue()

        async def answer() -> None:
            while True:
                await context.write(answers_to_proto(await answers.take()))

        submit, deliver = self._writer.submit, answers.put
        answering = asyncio.create_task(answer())
        try:
            async for request in requests:
                # Fencing stops a stale write, but a stale refusal would need no write.
                in_doubt = self._writer.is_in_doubt
                for call_id, key, command in zip(
                    request.ids[:], request.keys[:], request.commands[:], strict=True
                ):
                    if in_doubt:
                        deliver(Answer(call_id, elsewhere=True))
                    else:
                        submit(key, command, call_id, deliver)
        finally:
            answering.cancel()
            await asyncio.gather(answering, return_exceptions=True)


def serve_writer(service: Service, writer: Writer[Any, Any]) -> None:
    writer_pb2_grpc.add_WriterServiceServicer_to_server(_Exchange(writer), service.server)

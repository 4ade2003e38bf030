"""Why a stream ended, even when grpcio has forgotten.

A write that crosses the server's ending fails, and grpcio then replaces the server's status with a bare
INTERNAL. Taking that at its word would reconnect a stream that had been replaced.
"""

import asyncio
import contextlib
from collections.abc import Coroutine
from typing import Any

import grpc

_PATIENCE_S = 0.2


class Ending:
    def __init__(self, call: grpc.aio.Call) -> None:
        self._status: grpc.aio.AioRpcError | None = None
        self._known = asyncio.Event()
        # It is called for each status as it is set, the server's and the stand-in alike.
        call.add_done_callback(self._note)

    async def behind(self, error: grpc.aio.AioRpcError) -> grpc.aio.AioRpcError:
        """The server's own status, which may be OK, or else the error as it stands."""
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._known.wait(), _PATIENCE_S)
        return self._status or error

    def _note(self, call: Any) -> None:
        code, trailers = _at_once(call.code()), _at_once(call.trailing_metadata())
        if code != grpc.StatusCode.INTERNAL or trailers:
            self._status = grpc.aio.AioRpcError(code, grpc.aio.Metadata(), trailers, _at_once(call.details()))
            self._known.set()


def _at_once(question: Coroutine[Any, Any, Any]) -> Any:
    """A finished call answers without waiting. By the loop's next round its status may be gone."""
    try:
        question.send(None)
    except StopIteration as answered:
        return answered.value
    raise RuntimeError("The call has not finished.")

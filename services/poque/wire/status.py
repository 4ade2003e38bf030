"""Refusals as gRPC carries them: a code, a sentence, and a reason in the manner of AIP 193."""

from typing import Any, NoReturn

import grpc
from google.rpc import error_details_pb2, status_pb2

from poque.errors import Code, Refusal

DOMAIN = "poque"
# The reason is repeated as plain metadata, for clients that have only our protos.
REASON_KEY = "poque-reason"
_DETAILS_KEY = "grpc-status-details-bin"
# A status travels in the trailers, which clients cap at 8 kB, and a message may quote the request.
_MESSAGE_BYTES = 1000

_STATUS_CODES = {status.value[0]: status for status in grpc.StatusCode}
_LOST = {grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED}


async def abort(context: grpc.aio.ServicerContext[Any, Any], refusal: Refusal) -> NoReturn:
    message = refusal.message.encode(errors="replace")[:_MESSAGE_BYTES].decode(errors="ignore")
    status = status_pb2.Status(code=refusal.code, message=message)
    status.details.add().Pack(error_details_pb2.ErrorInfo(reason=refusal.reason, domain=DOMAIN))
    trailers = ((REASON_KEY, refusal.reason), (_DETAILS_KEY, status.SerializeToString()))
    await context.abort(_STATUS_CODES[refusal.code], message, trailers)
    raise AssertionError("abort always raises")


def refusal_of(error: Any) -> Refusal:
    """The refusal that a failed call, blocking or asyncio, stands for."""
    reason = next((value for key, value in error.trailing_metadata() or () if key == REASON_KEY), None)
    if reason is not None:
        return Refusal(Code(error.code().value[0]), reason, error.details())
    # A proxy resets a stream whose gateway has died, and gRPC calls that INTERNAL.
    if error.code() in _LOST or (
        error.code() == grpc.StatusCode.INTERNAL and "RST_STREAM" in (error.details() or "")
    ):
        return Refusal(Code.UNAVAILABLE, "UNREACHABLE", "The platform did not answer. Try again shortly.")
    if error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED:
        return Refusal(Code.RESOURCE_EXHAUSTED, "MESSAGE_TOO_LARGE", error.details())
    return Refusal(Code.INTERNAL, "INTERNAL", f"The call failed with {error.code().name}: {error.details()}")

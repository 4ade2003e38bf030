"""The Connect protocol's JSON forms: https://connectrpc.com/docs/protocol."""

import base64
import json
import struct

from google.protobuf import json_format
from google.protobuf.message import Message
from google.rpc import error_details_pb2

from poque.errors import Code, Refusal
from poque.wire.status import DOMAIN

PLAIN = "application/json"
ENVELOPED = "application/connect+json"

HTTP_STATUS = {
    Code.INVALID_ARGUMENT: 400,
    Code.FAILED_PRECONDITION: 400,
    Code.UNAUTHENTICATED: 401,
    Code.PERMISSION_DENIED: 403,
    Code.NOT_FOUND: 404,
    Code.ALREADY_EXISTS: 409,
    Code.ABORTED: 409,
    Code.RESOURCE_EXHAUSTED: 429,
    Code.INTERNAL: 500,
    Code.UNAVAILABLE: 503,
}

_HEAD = struct.Struct(">BI")
_MESSAGE, _END_OF_STREAM = 0, 2


def read_message(body: bytes, kind: type[Message]) -> Message:
    try:
        fields = json.loads(body)
        if not isinstance(fields, dict):
            raise ValueError("expected a JSON object")
        return json_format.ParseDict(fields, kind())
    except (json_format.ParseError, ValueError, RecursionError) as error:
        cause = str(error).partition("\n")[0][:300]
        raise _malformed(f"The request is not a {kind.DESCRIPTOR.full_name} in JSON: {cause}") from None


def write_message(message: Message) -> bytes:
    """Zeros and empty lists are spelled out, since a client without generated code knows no defaults."""
    return _json(json_format.MessageToDict(message, always_print_fields_with_no_presence=True))


def write_error(refusal: Refusal) -> bytes:
    return _json(_error(refusal))


def open_envelope(body: bytes) -> bytes:
    content = body[_HEAD.size :]
    if body[: _HEAD.size] != _HEAD.pack(_MESSAGE, len(content)):
        raise _malformed("The request must be one uncompressed message in its envelope.")
    return content


def envelope(message: bytes) -> bytes:
    return _wrap(_MESSAGE, message)


def last_envelope(refusal: Refusal | None) -> bytes:
    return _wrap(_END_OF_STREAM, _json({"error": _error(refusal)} if refusal else {}))


def _error(refusal: Refusal) -> dict[str, object]:
    info = error_details_pb2.ErrorInfo(reason=refusal.reason, domain=DOMAIN)
    detail = {
        "type": info.DESCRIPTOR.full_name,
        "value": base64.b64encode(info.SerializeToString()).decode().rstrip("="),
        "debug": json_format.MessageToDict(info),
    }
    return {"code": refusal.code.name.lower(), "message": refusal.message, "details": [detail]}


def _wrap(flags: int, content: bytes) -> bytes:
    return _HEAD.pack(flags, len(content)) + content


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _malformed(message: str) -> Refusal:
    return Refusal(Code.INVALID_ARGUMENT, "MALFORMED_REQUEST", message)

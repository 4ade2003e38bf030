"""Refusals as items of a list or a stream."""

from poque.errors import Code, Refusal
from poque.v1 import play_pb2


def error_to_proto(refusal: Refusal) -> play_pb2.Error:
    return play_pb2.Error(code=refusal.code, reason=refusal.reason, message=refusal.message)


def error_from_proto(error: play_pb2.Error) -> Refusal:
    return Refusal(Code(error.code), error.reason, error.message)

"""Every public RPC, found in the protos so that a new one cannot be missed."""

import importlib
import pkgutil

import grpc
from google.protobuf import message_factory

import poque.v1
from poque.errors import Refusal
from poque.wire.status import refusal_of

METHODS = {
    method.name: method
    for module in pkgutil.iter_modules(poque.v1.__path__)
    if module.name.endswith("_pb2")
    for service in importlib.import_module(f"poque.v1.{module.name}").DESCRIPTOR.services_by_name.values()
    for method in service.methods
}


def request_class(name):
    return message_factory.GetMessageClass(METHODS[name].input_type)


def call(channel, name, request, token):
    """The first response as bytes, or the Refusal."""
    method = METHODS[name]
    path = f"/{method.containing_service.full_name}/{name}"
    encoded = request if isinstance(request, bytes) else request.SerializeToString()
    metadata = [("authorization", f"Bearer {token}")] if token else []
    stream = channel.stream_stream(path)(iter([encoded]), metadata=metadata, timeout=60)
    try:
        return next(stream) if method.server_streaming else next(iter(list(stream)))
    except grpc.RpcError as error:
        return refusal_of(error)
    finally:
        stream.cancel()


def reason(outcome):
    return outcome.reason if isinstance(outcome, Refusal) else None

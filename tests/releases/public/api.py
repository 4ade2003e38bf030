"""`poque.v1`: its messages, enums and RPCs, and the Python module that holds each."""

import importlib
import pkgutil

from google.protobuf.descriptor_pb2 import FieldDescriptorProto

import poque.v1


def _modules(suffix):
    names = [found.name for found in pkgutil.iter_modules(poque.v1.__path__) if found.name.endswith(suffix)]
    return [importlib.import_module(f"poque.v1.{name}") for name in names]


def rpcs():
    services = [each for module in _modules("_pb2") for each in module.DESCRIPTOR.services_by_name.values()]
    return [method for service in services for method in service.methods]


def promises():
    for module in _modules("_pb2"):
        file = module.DESCRIPTOR
        values = [value.name for enum in file.enum_types_by_name.values() for value in enum.values]
        for name in (*file.message_types_by_name, *file.enum_types_by_name, *values):
            if hasattr(module, name):
                yield f"from {module.__name__} import {name}"
        yield from _types(file.message_types_by_name.values(), file.enum_types_by_name.values())
    for module in _modules("_pb2_grpc"):
        names = [name for name in vars(module) if "Service" in name]
        yield from (f"from {module.__name__} import {name}" for name in names)
    for rpc in rpcs():
        takes = "stream " * rpc.client_streaming + rpc.input_type.full_name
        gives = "stream " * rpc.server_streaming + rpc.output_type.full_name
        yield f"rpc {rpc.full_name}({takes}) returns ({gives})"


def _types(messages, enums):
    for enum in enums:
        yield from (f"enum {enum.full_name}: {value.name} = {value.number}" for value in enum.values)
    for message in messages:
        yield f"message {message.full_name}"
        yield from (f"message {message.full_name}: {_field(field)}" for field in message.fields)
        yield from _types(message.nested_types, message.enum_types)


def _field(field):
    named = field.message_type or field.enum_type
    scalar = FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
    label = "repeated " if field.is_repeated else "optional " if field.has_presence else ""
    oneof = field.containing_oneof
    within = f" in oneof {oneof.name}" if oneof and not oneof.name.startswith("_") else ""
    return f"{label}{named.full_name if named else scalar} {field.name} = {field.number}{within}"

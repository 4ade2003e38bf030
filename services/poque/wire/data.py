"""Messages as plain data, for JSON and CSV."""

from collections.abc import Mapping
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.duration_pb2 import Duration
from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp


def as_data(message: Message) -> dict[str, Any]:
    """Numbers as numbers, lengths in seconds, times in ISO 8601, and null for what is unset."""
    data: dict[str, Any] = {}
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        if isinstance(value, Mapping):
            data[field.name] = dict(value)
        elif field.is_repeated:
            data[field.name] = [_datum(field, item) for item in value]
        else:
            data[field.name] = (
                None if field.has_presence and not message.HasField(field.name) else _datum(field, value)
            )
    return data


def enum_word(enum: Any, number: int) -> str:
    """TOURNAMENT_STATE_ON_BREAK is "on-break"."""
    prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
    value = enum.values_by_number.get(number)
    return value.name.removeprefix(prefix).lower().replace("_", "-") if value else str(number)


def _datum(field: FieldDescriptor | Any, value: Any) -> Any:
    if isinstance(value, Timestamp):
        return value.ToJsonString()
    if isinstance(value, Duration):
        return value.ToMilliseconds() / 1000
    if isinstance(value, Message):
        return as_data(value)
    return enum_word(field.enum_type, value) if field.enum_type else value

"""What is taken out of every answer to a visitor.

The services show a visitor no more than they show a member who has no part in the matter. This takes out
what is for the club alone, and is a second lock on what is for one member alone.
"""

import asyncio
import re
from collections.abc import Iterable
from functools import lru_cache

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from poque.v1.event_pb2 import Event

HIDDEN_FIELDS = frozenset(
    f"poque.v1.{name}"
    for name in (
        "SeasonStanding.balance",
        *("Entry.choices", "EntrySettings.invited", "EntrySettings.roster", "ChatSettings.silenced"),
        # A director's words about a member, which belong to the record.
        *("Tournament.corrections", "EntryChanged.reason"),
    )
)
_EVENTS = ("welcome", "tournament")
# People sign up under their email address, and directors put theirs in descriptions.
_ADDRESS = re.compile(r"[\w.+'%-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}")
_MASK = "[address]"
# A larger answer takes milliseconds, and the gateway's loop has turns to deliver.
_QUICK_BYTES = 4 * 1024


async def answer_for_visitor(kind: type[Message], answer: bytes) -> bytes:
    def blanked() -> bytes:
        return _blank(kind.FromString(answer)).SerializeToString()

    return blanked() if len(answer) <= _QUICK_BYTES else await asyncio.to_thread(blanked)


def events_for_visitor(events: Iterable[bytes]) -> list[bytes]:
    return [event for event in map(_event, events) if event]


# Every visitor to a tournament is sent the same events.
@lru_cache(maxsize=64)
def _event(encoded: bytes) -> bytes:
    event = Event.FromString(encoded)
    is_public = event.WhichOneof("kind") in _EVENTS and not event.to_entry
    return _blank(event).SerializeToString() if is_public else b""


def _blank(message: Message) -> Message:
    for field, value in message.ListFields():
        if field.full_name in HIDDEN_FIELDS:
            message.ClearField(field.name)
        elif field.type == FieldDescriptor.TYPE_STRING and isinstance(value, str):
            if "@" in value:
                setattr(message, field.name, _ADDRESS.sub(_MASK, value))
        elif field.type == FieldDescriptor.TYPE_STRING:
            value[:] = [_ADDRESS.sub(_MASK, text) for text in value]
        elif field.message_type and not field.message_type.GetOptions().map_entry:
            for part in [value] if isinstance(value, Message) else value:
                _blank(part)
    return message

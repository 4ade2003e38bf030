"""What a feed holds. It is MessagePack, which wraps an action's events twenty times faster than protobuf."""

from collections.abc import Sequence

import msgspec


class Takeover(msgspec.Struct, array_like=True):
    """A stream has opened for these entries, so their older streams must end."""

    stream_id: str
    entries: list[int]


class EventBatch(msgspec.Struct, array_like=True, gc=False):
    """The events of one command, and who may hear them.

    It is stored as an array, and releases overlap in an upgrade: add fields only at the end, with defaults.
    """

    # 0 for the tournament itself, whose public events go to every stream.
    table: int = 0
    # Each a serialized poque.v1.Event, which the gateway passes on unread.
    events: Sequence[bytes] = ()
    # For each event, the one entry that may hear it, or 0 if it is public.
    to_entries: Sequence[int] = ()
    # The entries that get a table's public events, beside its spectators.
    audience: Sequence[int] = ()
    # If the last event is a turn, whose it is. No other event is one.
    turn_of: int = 0
    # Set by the writer: the machine's version after the command.
    version: int = 0
    takeover: Takeover | None = None
    # Its public events tell of nothing but progress, for which no player need be woken.
    only_progress: bool = False
    # The tournament is over, and so are its streams.
    last: bool = False


# One entry of a feed is the batches of one commit.
encode_batches = msgspec.msgpack.Encoder().encode
decode_batches = msgspec.msgpack.Decoder(list[EventBatch]).decode

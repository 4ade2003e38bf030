"""Messages put together from the bytes of their fields, for those that are made at every action.

    PLAYER = Fields(Player)
    PLAYER.stack[990] + PLAYER.bet[10] == Player(stack=990, bet=10).SerializeToString()

That is several times faster than protobuf, and a part that does not change is made only once. Join fields in
the order of their numbers, and the bytes are the very ones that protobuf gives.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from google.protobuf.descriptor import FieldDescriptor as Type
from google.protobuf.message import Message

from poque.rules.cards import NAMES, Card

_NUMBERS = (Type.TYPE_BOOL, Type.TYPE_ENUM, Type.TYPE_INT32, Type.TYPE_INT64, Type.TYPE_UINT64)
_SIZED = (Type.TYPE_BYTES, Type.TYPE_MESSAGE, Type.TYPE_STRING)
_SIZED_WIRE_TYPE = 2
_MOST_KEPT = 2048


class Field(dict[int, bytes]):
    """`field[7]` for a number, an enum or a flag. `field.of(body)` for bytes or a serialized message."""

    __slots__ = ("_tag", "_writes_zero")

    def __init__(self, number: int, *, is_sized: bool, writes_zero: bool) -> None:
        self._tag = _varint(number << 3 | (_SIZED_WIRE_TYPE if is_sized else 0))
        self._writes_zero = writes_zero or is_sized

    def __missing__(self, value: int) -> bytes:
        if len(self) >= _MOST_KEPT:
            self.clear()
        self[value] = encoded = self._tag + _varint(value) if value or self._writes_zero else b""
        return encoded

    def of(self, body: bytes) -> bytes:
        """It is written even if it is empty."""
        return self[len(body)] + body

    def holding(self, message: Message) -> bytes:
        return self.of(message.SerializeToString())

    def saying(self, text: str) -> bytes:
        """For a string that is not repeated, and so is left out if it is empty."""
        return self[len(body := text.encode())] + body if text else b""


class Fields:
    """Those of a message, by name. Fractions, signed encodings and packed lists are left to protobuf."""

    def __init__(self, message: type[Message]) -> None:
        for each in message.DESCRIPTOR.fields:
            if each.type in _SIZED or (each.type in _NUMBERS and not each.is_packed):
                field = Field(each.number, is_sized=each.type in _SIZED, writes_zero=each.has_presence)
                setattr(self, each.name, field)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Field: ...


class CardsField:
    """A list of cards' names."""

    def __init__(self, field: Field) -> None:
        self._named = [field.of(name.encode()) for name in NAMES].__getitem__

    def of(self, cards: Iterable[Card]) -> bytes:
        return b"".join(map(self._named, cards))


def _varint(value: int) -> bytes:
    left, encoded = value % (1 << 64), bytearray()
    while left > 0x7F:
        encoded.append(left & 0x7F | 0x80)
        left >>= 7
    encoded.append(left)
    return bytes(encoded)

"""A turn's times, as the fields of each message that tells them."""

from functools import lru_cache
from typing import NamedTuple

from google.protobuf.timestamp_pb2 import Timestamp

from poque.v1.event_pb2 import TurnBegan
from poque.v1.table_pb2 import HandView, Turn
from poque.wire.fields import Fields

_TIME, _VIEW, _TURN, _BEGAN = map(Fields, (Timestamp, HandView, Turn, TurnBegan))


class TurnTimes(NamedTuple):
    in_view: bytes = b""
    in_turn: bytes = b""
    in_turn_began: bytes = b""


@lru_cache(maxsize=64)
def turn_times(bank_time_ms: int, deadline_ms: int, thinking_left_ms: int | None) -> TurnTimes:
    """A busy replica opens many turns in one millisecond."""
    bank_time, deadline = _time(bank_time_ms), _time(deadline_ms)
    thinking_left = b"" if thinking_left_ms is None else _TURN.thinking_left.of(_time(thinking_left_ms))
    return TurnTimes(
        _VIEW.deadline.of(deadline),
        _TURN.bank_time.of(bank_time) + thinking_left,
        _BEGAN.deadline.of(deadline) + _BEGAN.bank_time.of(bank_time),
    )


def _time(ms: int) -> bytes:
    """A Timestamp, or a Duration, which has the same fields."""
    return _TIME.seconds[ms // 1000] + _TIME.nanos[ms % 1000 * 1_000_000]

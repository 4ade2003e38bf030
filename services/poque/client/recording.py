"""A turn in a file: the JSON of a `poque.v1.Turn`, with its table and the time at which it came."""

import json
from datetime import UTC, datetime
from pathlib import Path

from google.protobuf.json_format import MessageToDict, ParseDict, ParseError

from poque.errors import BadInput
from poque.inputs.text import MEGABYTE, LineError, read_text
from poque.v1 import table_pb2


def write_turn(file: Path, message: table_pb2.Turn, table: int, came_s: float) -> None:
    came = datetime.fromtimestamp(came_s, UTC).isoformat(timespec="milliseconds")
    record = {**MessageToDict(message, preserving_proto_field_name=True), "table": table, "came": came}
    try:
        file.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
    except OSError as error:
        raise BadInput(f"{file}: {error.strerror}.") from None


def read_turn(file: Path, now_s: float) -> tuple[table_pb2.Turn, int]:
    """The turn as if it had come just now, and its table. One that does not say when it came has no clock."""
    try:
        text = read_text(file, MEGABYTE)
    except LineError as error:
        raise error.within(file) from None
    try:
        record = json.loads(text)
        if not (isinstance(record, dict) and record.get("hand") and record.get("options")):
            raise ValueError("it has no `hand` and `options`")
        message = ParseDict(record, table_pb2.Turn(), ignore_unknown_fields=True)
        if "came" in record:
            _postpone(message, now_s - datetime.fromisoformat(record["came"]).timestamp())
        else:
            message.hand.ClearField("deadline")
            message.ClearField("bank_time")
        return message, int(record.get("table", 0))
    except json.JSONDecodeError as error:
        raise BadInput(f"{file}, line {error.lineno}: this is not JSON ({error.msg}).") from None
    except (ParseError, ValueError, TypeError, OverflowError, RecursionError) as error:
        raise BadInput(f"{file} is not a recorded turn: {str(error)[:200].rstrip('.')}.") from None


def _postpone(message: table_pb2.Turn, by_s: float) -> None:
    for moment in (message.hand.deadline, message.bank_time):
        if time_ms := moment.ToMilliseconds():
            moment.FromMilliseconds(time_ms + round(by_s * 1000))

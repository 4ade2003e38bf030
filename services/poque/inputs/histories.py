"""Files of hand histories, and of what a client saw live."""

import sys
from pathlib import Path

from poque.errors import BadInput
from poque.fairness.seen import Seen, parse_seen
from poque.history.read import Written, parse_hands
from poque.inputs.text import MEGABYTE, LineError, decode, read_stream, read_text

# Room for the export of the largest tournament.
MOST_HISTORY_BYTES = 2048 * MEGABYTE
MOST_SEEN_BYTES = 1024 * MEGABYTE


def read_hands(file: Path) -> list[Written]:
    """Raises BadInput if the file holds no hand that can be read. The path "-" is standard input."""
    try:
        if str(file) != "-":
            return parse_hands(read_text(file, MOST_HISTORY_BYTES))
        piped, _ = decode(read_stream(sys.stdin.buffer, MOST_HISTORY_BYTES), most_bytes=MOST_HISTORY_BYTES)
        return parse_hands(piped)
    except BadInput as error:
        raise BadInput(f"{file}: {error}") from None


def read_seen(file: Path) -> Seen:
    try:
        return parse_seen(read_text(file, MOST_SEEN_BYTES))
    except LineError as error:
        raise error.within(file) from None
    except BadInput as error:
        raise BadInput(f"{file}, {error}") from None

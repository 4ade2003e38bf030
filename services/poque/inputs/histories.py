"""Files of hand histories, and of what a client saw live. Neither is ever in memory whole."""

import sys
from collections.abc import Iterator
from pathlib import Path

from poque.errors import BadInput
from poque.fairness.seen import Seen, parse_seen
from poque.history.read import Written, each_hand
from poque.inputs.disk_dict import DiskDict
from poque.inputs.text import MEGABYTE, LineError, lines_of, opened, text_blocks

# Room for the export of the largest tournament.
MOST_HISTORY_BYTES = 2048 * MEGABYTE
MOST_SEEN_BYTES = 1024 * MEGABYTE
MOST_SEEN_LINE_BYTES = MEGABYTE


def read_hands(file: Path) -> Iterator[Written]:
    """Raises BadInput, before any hand if the file holds none that can be read. "-" is standard input."""
    try:
        if str(file) == "-":
            yield from each_hand(text_blocks(sys.stdin.buffer, MOST_HISTORY_BYTES))
        else:
            with opened(file) as stream:
                yield from each_hand(text_blocks(stream, MOST_HISTORY_BYTES))
    except BadInput as error:
        raise BadInput(f"{file}: {error}") from None


def read_seen(file: Path) -> Seen:
    try:
        with opened(file) as stream:
            return parse_seen(lines_of(text_blocks(stream, MOST_SEEN_BYTES), MOST_SEEN_LINE_BYTES), DiskDict)
    except LineError as error:
        raise error.within(file) from None
    except BadInput as error:
        raise BadInput(f"{file}, {error}") from None

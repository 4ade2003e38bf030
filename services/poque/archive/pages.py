"""Pages of hands. A listing covers the hands that there were when it began."""

import struct
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import NamedTuple

from poque.archive.database import Choice, Database, Span
from poque.archive.hand_index import HandIndex, Listed, Wanted
from poque.internal.v1.table_pb2 import HandRecord
from poque.runtime.rpc.pages import bad_page_token, page_size

MOST_SIZE = 500

_SPAN = struct.Struct(">qqi")
_START = struct.Struct(">qq")


class Listing(NamedTuple):
    """All of a request that must stay the same from page to page."""

    choice: Choice
    newest_first: bool = False
    viewpoint: int = 0

    def token(self, span: Span) -> str:
        return token_of(_SPAN, span, self)

    def span(self, token: str) -> Span:
        return Span(*read_token(_SPAN, token, self))


def token_of(layout: struct.Struct, numbers: tuple[int, ...], listing: object) -> str:
    """Its checksum ties it to the listing."""
    packed = layout.pack(*numbers)
    return urlsafe_b64encode(packed + zlib.crc32(packed + repr(listing).encode()).to_bytes(4)).decode()


def read_token(layout: struct.Struct, token: str, listing: object) -> tuple[int, ...]:
    try:
        numbers = layout.unpack_from(urlsafe_b64decode(token))
    except (ValueError, struct.error):
        raise bad_page_token() from None
    if token_of(layout, numbers, listing) != token:
        raise bad_page_token()
    return numbers


def indexed_page(
    index: HandIndex, wanted: Wanted, size: int, token: str
) -> tuple[list[tuple[Listed, HandRecord]], str]:
    """With the token of the next."""
    # A merge between two pages spoils no token.
    listing = wanted._replace(accounts=wanted.accounts[:1])
    start = Listed(*read_token(_START, token, listing)) if token else Listed()
    found = index.find(wanted, start, size + 1)
    return index.records(found[:size]), token_of(_START, found[size], listing) if found[size:] else ""


class Page:
    def __init__(self, database: Database, listing: Listing, size: int, token: str) -> None:
        size = page_size(size, MOST_SIZE)
        self._listing = listing
        self._span = listing.span(token) if token else database.span(listing.choice)
        rows = database.read(listing.choice, self._span, size + 1, newest_first=listing.newest_first)
        self._ids = [row_id for row_id, _ in rows]
        self.records: list[HandRecord] = [record for _, record in rows[:size]]
        self.total = self._span.total

    def token_after(self, count: int) -> str:
        """For the page that follows the first `count` records."""
        if count == len(self._ids):
            return ""
        end = "last" if self._listing.newest_first else "first"
        return self._listing.token(self._span._replace(**{end: self._ids[count]}))

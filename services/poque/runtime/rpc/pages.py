"""Pages of a list, as AIP 158 has them."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import NamedTuple, Protocol

from poque.errors import Code, Refusal

USUAL_SIZE = 100
MOST_SIZE = 1000


class PagedRequest(Protocol):
    @property
    def page_size(self) -> int: ...

    @property
    def page_token(self) -> str: ...


class Page(NamedTuple):
    start: int
    stop: int

    def next_token(self, total: int) -> str:
        return urlsafe_b64encode(b"at%d" % self.stop).decode() if self.stop < total else ""


def page_of(request: PagedRequest) -> Page:
    """For a list that is read by position."""
    size = page_size(request.page_size)
    start = _start_of(request.page_token) if request.page_token else 0
    return Page(start, start + size)


def page_size(asked: int, most: int = MOST_SIZE) -> int:
    if asked < 0:
        raise Refusal(Code.INVALID_ARGUMENT, "BAD_PAGE", "page_size cannot be negative.")
    return min(asked or USUAL_SIZE, most)


def bad_page_token() -> Refusal:
    message = "That is not a next_page_token of this request. Send none for the first page."
    return Refusal(Code.INVALID_ARGUMENT, "BAD_PAGE", message)


def _start_of(token: str) -> int:
    try:
        text = urlsafe_b64decode(token)
    except ValueError:
        text = b""
    if not (text.startswith(b"at") and text[2:].isdigit() and len(text) < 14):
        raise bad_page_token()
    return int(text[2:])

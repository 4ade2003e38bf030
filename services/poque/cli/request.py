"""Requests made from what a person typed."""

import secrets
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from google.protobuf.message import Message

from poque.errors import BadInput

Fields = ParamSpec("Fields")
Request = TypeVar("Request", bound=Message)

# The most that any list gives at once.
PAGE_SIZE = 1000


def request(kind: Callable[Fields, Request], *args: Fields.args, **fields: Fields.kwargs) -> Request:
    """With a fresh id, if it takes one. Raises BadInput for a value that its field cannot hold."""
    try:
        made = kind(*args, **fields)
    except ValueError as error:
        raise BadInput(f"That cannot be sent: {error}.") from None
    if hasattr(made, "request_id"):
        made.request_id = secrets.token_hex(8)
    return made

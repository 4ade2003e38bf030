"""The ids in requests: of a tournament, a series or an account, and of the request itself (AIP 155)."""

import re
import secrets
from typing import Any, TypeVar

from google.protobuf.message import Message

from poque.errors import Code, Refusal

R = TypeVar("R", bound=Message)

MOST_REQUEST_ID_CHARS = 128
# An id becomes part of keys, so nothing else may pass for one.
ID = re.compile("[a-z0-9][a-z0-9-]{0,63}")


def tournament_not_found(tournament_id: str) -> Refusal:
    return Refusal(Code.NOT_FOUND, "TOURNAMENT_NOT_FOUND", f"There is no tournament {tournament_id[:64]!r}.")


def account_not_found(account_id: str) -> Refusal:
    message = f"There is no account {account_id[:40]!r}. ListAccounts gives their ids."
    return Refusal(Code.NOT_FOUND, "ACCOUNT_NOT_FOUND", message)


def reused_request_id() -> Refusal:
    message = "That request_id was used for another request. Give each request its own."
    return Refusal(Code.INVALID_ARGUMENT, "REQUEST_ID_REUSED", message)


def checked_tournament_id(tournament_id: str) -> str:
    if not ID.fullmatch(tournament_id):
        raise tournament_not_found(tournament_id)
    return tournament_id


def with_request_id(request: R) -> R:
    """Fills in an id where there is a field for one: a call that gets no answer is made again."""
    if "request_id" in request.DESCRIPTOR.fields_by_name:
        fields: Any = request
        if len(fields.request_id) > MOST_REQUEST_ID_CHARS:
            message = f"A request_id may have at most {MOST_REQUEST_ID_CHARS} characters."
            raise Refusal(Code.INVALID_ARGUMENT, "BAD_REQUEST_ID", message)
        fields.request_id = fields.request_id or secrets.token_hex(16)
    return request

"""A tournament's whole state as bytes. It holds the secret seed."""

from functools import cache

from pydantic import TypeAdapter

from poque.tournament.machine.state import Tournament


def dump(t: Tournament) -> bytes:
    return _adapter().dump_json(t)


def load(snapshot: bytes) -> Tournament:
    return _adapter().validate_json(snapshot)


@cache
def _adapter() -> TypeAdapter[Tournament]:
    return TypeAdapter(Tournament)

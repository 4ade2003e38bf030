"""A tournament's shape as bytes, inside the number of its format."""

import msgspec

from poque.errors import Code, Refusal
from poque.stored import shapes
from poque.stored.formats import FORMAT, is_readable, too_new
from poque.stored.migrations import migrate


class _Envelope(msgspec.Struct):
    """Format 1 had none. Its release cannot mistake one for a tournament."""

    format: int = 1
    tournament: msgspec.Raw = msgspec.Raw(b"null")


def encode(tournament: shapes.Tournament) -> bytes:
    return msgspec.json.encode({"format": FORMAT, "tournament": tournament})


def decode(stored: bytes) -> shapes.Tournament:
    """Migrates an older format. Raises a Refusal that names whatever does not fit."""
    try:
        envelope = msgspec.json.decode(stored, type=_Envelope)
        if not is_readable(envelope.format):
            raise _unreadable(too_new("It is of", envelope.format))
        body = stored if envelope.format == 1 else envelope.tournament
        if envelope.format < FORMAT:
            tournament = msgspec.json.decode(body)
            migrate(tournament, envelope.format)
            body = msgspec.json.encode(tournament)
        return msgspec.json.decode(body, type=shapes.Tournament)
    except KeyError as error:
        raise _unreadable(f"Its migration found no `{error.args[0]}`.") from error
    except msgspec.DecodeError as error:
        raise _unreadable(f"{error}.") from None


def _unreadable(why: str) -> Refusal:
    return Refusal(Code.INTERNAL, "UNREADABLE_DATA", f"The stored tournament cannot be read. {why}")

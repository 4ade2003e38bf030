"""Finding the platform: from the environment, or else from the note that a local `poque up` leaves."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from poque.client.blocking import Client
from poque.client.endpoint import split_address
from poque.errors import BadInput
from poque.inputs.folders import state_file


def connect(*, token: str | None = None) -> Client:
    """A client from POQUE_ADDRESS, POQUE_TOKEN and POQUE_CA_CERTIFICATE.

    With no address it finds a local `poque up`, and with no token it is that platform's director.
    """
    address = os.environ.get("POQUE_ADDRESS", "").strip()
    certificate = os.environ.get("POQUE_CA_CERTIFICATE") or None
    if token is None:
        token = os.environ.get("POQUE_TOKEN") or None
    local = local_platform()
    # The director's token must never travel to an address that is not his platform's.
    if local and (not address or split_address(address)[1] == split_address(local["address"])[1]):
        address = address or local["address"]
        certificate = certificate or local.get("tls_certificate")
        if token is None:
            token = _read_token(Path(local["director_token_file"]))
    if not address:
        raise BadInput("No platform was found. Start one with `poque up`, or set POQUE_ADDRESS to HOST:PORT.")
    return Client(address, token or "", ca_certificate=certificate)


def local_platform() -> dict[str, Any] | None:
    """What a running `poque up` of this user has written of itself."""
    if sys.platform == "win32":
        # None runs there, and `os.kill` would not be a mere question.
        return None
    try:
        note: dict[str, Any] = json.loads(state_file().read_bytes())
        # One that was killed leaves its note behind, and its port may now be someone else's.
        os.kill(note["pid"], 0)
        whole = all(isinstance(note[key], str) for key in ("address", "director_token_file"))
    except (OSError, ValueError, KeyError, TypeError, OverflowError):
        return None
    return note if whole else None


def _read_token(file: Path) -> str:
    try:
        return file.read_text(errors="replace")
    except OSError as error:
        raise BadInput(f"{file}: {error.strerror}. Set POQUE_TOKEN instead.") from None

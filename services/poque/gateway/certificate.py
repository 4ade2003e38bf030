"""The certificate of both public ports. A renewed one is served as soon as its two files are whole."""

import asyncio
import contextlib
import ssl
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grpc

from poque.errors import BadInput
from poque.runtime.process.certificate_dates import near_end, trusting
from poque.runtime.process.problems import Problems
from poque.runtime.process.telemetry import log

_LOOK_EVERY_S = 1.0
# A renewal writes one file and then the other, so the two may be at odds for a moment.
_LOOKS_OF_GRACE = 3


@dataclass(frozen=True)
class _Pair:
    # The key, and the chain.
    files: tuple[bytes, bytes]
    context: ssl.SSLContext
    fields: Any


class Certificate:
    """Open connections keep the certificate that they began with."""

    def __init__(self, certificate: Path, key: Path) -> None:
        self._certificate, self._key = certificate, key
        self._pair = self._load(self._read())

    def for_grpc(self) -> grpc.ServerCredentials:
        given = self._pair

        def renewed() -> Any:
            """gRPC asks before each handshake, from a thread of its own. None keeps what it has."""
            nonlocal given
            if given is self._pair:
                return None
            given = self._pair
            return grpc.ssl_server_certificate_configuration([given.files])

        return grpc.dynamic_ssl_server_credentials(
            grpc.ssl_server_certificate_configuration([given.files]), renewed
        )

    def for_web(self) -> ssl.SSLContext:
        def choose(connection: Any, *_: object) -> None:
            connection.context = self._pair.context

        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        # It is called in every handshake, whether or not the client names a host.
        context.sni_callback = choose
        return context

    async def watch(self, problems: Problems) -> None:
        failures = 0
        while True:
            end = near_end(self._pair.fields)
            problems.set(
                "CERTIFICATE_ENDING", end and f"The certificate {self._certificate} {end}. Renew it."
            )
            await asyncio.sleep(_LOOK_EVERY_S)
            try:
                await asyncio.to_thread(self._renew)
            except BadInput as error:
                if (failures := failures + 1) > _LOOKS_OF_GRACE:
                    message = f"{error} The gateway serves the pair before, but could not start again."
                    problems.set("CERTIFICATE_UNUSABLE", message)
            else:
                failures = 0
                problems.set("CERTIFICATE_UNUSABLE", None)

    def _renew(self) -> None:
        if (files := self._read()) != self._pair.files:
            pair = self._load(files)
            # `ssl` reads the files for itself, and gRPC must get the very bytes that it found good.
            if self._read() == files:
                self._pair = pair
                log.info("renewed the certificate", until=pair.fields["notAfter"])

    def _read(self) -> tuple[bytes, bytes]:
        try:
            return self._key.read_bytes(), self._certificate.read_bytes()
        except OSError as error:
            raise BadInput(f"{error.filename}: {error.strerror}.") from None

    def _load(self, files: tuple[bytes, bytes]) -> _Pair:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(self._certificate, self._key, password="")
            return _Pair(files, context, _shake_hands(context, files[1]))
        except (OSError, ValueError) as error:
            raise BadInput(
                f"{self._certificate} and {self._key} are not a certificate and its unencrypted key in PEM"
                f" form: {error}."
            ) from None


def _shake_hands(serving: ssl.SSLContext, chain: bytes) -> Any:
    """With ourselves, which proves the pair and gives the certificate's fields."""
    there, back = ssl.MemoryBIO(), ssl.MemoryBIO()
    client = trusting(chain.decode("ascii", errors="ignore")).wrap_bio(back, there)
    server = serving.wrap_bio(there, back, server_side=True)
    for side in (client, server) * 3:
        with contextlib.suppress(ssl.SSLWantReadError):
            side.do_handshake()
    return client.getpeercert()

"""Warns while the certificate that the gateway serves is near its end."""

import asyncio
import contextlib
import ssl
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from poque.runtime.process.problems import Problems

_WARNING_S = 14 * 86_400
# Short-lived certificates are renewed with a third of their life left.
_WARNING_SHARE = 0.2
_LOOK_EVERY_S = 60
# OpenSSL's X509_V_FLAG_NO_CHECK_TIME.
_ANY_TIME = 0x200000


async def watch_certificate(certificate: Path, key: Path, problems: Problems) -> None:
    """The files are read once, as the listeners read them."""
    begins_s, ends_s = _validity(certificate, key)
    end = f"{datetime.fromtimestamp(ends_s, UTC):%Y-%m-%d %H:%M} UTC"
    while True:
        left_s = ends_s - time.time()
        is_near = left_s < min(_WARNING_S, (ends_s - begins_s) * _WARNING_SHARE)
        message = (
            f"The certificate {certificate} {'ends' if left_s > 0 else 'ended'} on {end}."
            " Renew it, and restart the gateway."
        )
        problems.set("CERTIFICATE_ENDING", message if is_near else None)
        await asyncio.sleep(_LOOK_EVERY_S)


def _validity(certificate: Path, key: Path) -> tuple[int, int]:
    """`ssl` tells the dates only of a peer's certificate, so we shake hands with ourselves."""
    serving, asking = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    serving.load_cert_chain(certificate, key, password="")
    asking.load_verify_locations(certificate)
    asking.check_hostname = False
    asking.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN | _ANY_TIME
    there, back = ssl.MemoryBIO(), ssl.MemoryBIO()
    client, server = asking.wrap_bio(back, there), serving.wrap_bio(there, back, server_side=True)
    for side in (client, server) * 3:
        with contextlib.suppress(ssl.SSLWantReadError):
            side.do_handshake()
    fields: Any = client.getpeercert()
    return ssl.cert_time_to_seconds(fields["notBefore"]), ssl.cert_time_to_seconds(fields["notAfter"])

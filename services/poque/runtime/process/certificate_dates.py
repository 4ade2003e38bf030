"""When a server's certificate ends. `ssl` tells the dates only of a peer's, once it has checked it."""

import ssl
import time
from datetime import UTC, datetime
from typing import Any

_WARNING_S = 14 * 86_400
# Short-lived certificates are renewed with a third of their life left.
_WARNING_SHARE = 0.2
# OpenSSL's X509_V_FLAG_NO_CHECK_TIME.
_ANY_TIME = 0x200000


def trusting(certificate: str | bytes) -> ssl.SSLContext:
    """A client that takes this very certificate, in PEM or DER, whatever its name, authority or dates."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(cadata=certificate)
    context.check_hostname = False
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN | _ANY_TIME
    return context


def near_end(fields: Any) -> str | None:
    """Of what `getpeercert` gave: "ends on ..." or "ended on ...", or None while that is far off."""
    begins_s, ends_s = (ssl.cert_time_to_seconds(fields[name]) for name in ("notBefore", "notAfter"))
    left_s = ends_s - time.time()
    if left_s >= min(_WARNING_S, (ends_s - begins_s) * _WARNING_SHARE):
        return None
    return f"{'ends' if left_s > 0 else 'ended'} on {datetime.fromtimestamp(ends_s, UTC):%Y-%m-%d %H:%M} UTC"

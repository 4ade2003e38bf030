"""Invitation links as QR codes. A browser gets paths and not images, which its content policy would block."""

from collections.abc import Sequence

from poque.errors import BadInput, Code, Refusal
from poque.v1.roster_pb2 import QrCode

# Each takes some milliseconds of the gateway's time.
CODES_A_REQUEST = 20
LINK_BYTES = 300


def drawn(links: Sequence[str]) -> list[QrCode]:
    if len(links) > CODES_A_REQUEST:
        message = f"Ask for at most {CODES_A_REQUEST} codes at once."
        raise Refusal(Code.INVALID_ARGUMENT, "TOO_MANY_ITEMS", message)
    if not all(0 < len(link.encode()) <= LINK_BYTES for link in links):
        raise BadInput(f"A link in a QR code has from 1 to {LINK_BYTES} bytes.")
    return [_code(link) for link in links]


def _code(link: str) -> QrCode:
    import segno.utils  # slow to import

    code = segno.make_qr(link, error="m")
    margin = code.default_border_size
    runs = segno.utils.matrix_to_lines(code.matrix, margin, margin + 0.5)  # type: ignore[attr-defined]
    path = "".join(f"M{left} {y}H{right}" for (left, y), (right, _) in runs)
    return QrCode(size=int(code.symbol_size()[0]), path=path)

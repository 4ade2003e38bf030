"""Where a platform is, and who is calling it."""

import re
import ssl
from dataclasses import dataclass, field
from pathlib import Path

import grpc

from poque.errors import BadInput
from poque.wire.channels import Options, channel_options, direct_options
from poque.wire.hosts import is_loopback

DEFAULT_PORT = 7895
_ADDRESS = re.compile(r"(?:(https?)://)?([\w.-]+|\[[0-9A-Fa-f:.]+\])(?::([0-9]{1,5}))?/?", re.ASCII)


@dataclass(frozen=True)
class Endpoint:
    address: str
    token: str = field(default="", repr=False)
    tls: grpc.ChannelCredentials | None = None

    @property
    def metadata(self) -> tuple[tuple[str, str], ...]:
        return (("authorization", f"Bearer {self.token}"),) if self.token else ()

    def channel(self) -> grpc.Channel:
        if self.tls is None:
            return grpc.insecure_channel(self.address, self._options())
        return grpc.secure_channel(self.address, self.tls, self._options())

    def asyncio_channel(self) -> grpc.aio.Channel:
        if self.tls is None:
            return grpc.aio.insecure_channel(self.address, self._options())
        return grpc.aio.secure_channel(self.address, self.tls, self._options())

    def _options(self) -> Options:
        return direct_options() if is_loopback(self.address.rpartition(":")[0]) else channel_options()


def read_endpoint(address: str, token: str, *, tls: bool, ca_certificate: Path | str | None) -> Endpoint:
    """Raises BadInput, which never quotes the token."""
    if not re.fullmatch(r"[!-~]{0,512}", token := token.strip()):
        raise BadInput("That is not a token: a token is one word of ASCII, which starts with pq_.")
    scheme, place = split_address(address)
    if not (tls or ca_certificate or scheme == "https"):
        return Endpoint(place, token)
    roots = _read_certificate(Path(ca_certificate)) if ca_certificate else None
    return Endpoint(place, token, grpc.ssl_channel_credentials(roots))


def split_address(address: str) -> tuple[str, str]:
    """The scheme, if any, and HOST:PORT."""
    match = _ADDRESS.fullmatch(address.strip())
    if match is None or not 0 < (port := int(match[3] or DEFAULT_PORT)) < 65536:
        raise BadInput(f"{address[:80]!r} is not an address. Write HOST:PORT, or https://HOST:PORT for TLS.")
    return match[1] or "", f"{match[2]}:{port}"


def _read_certificate(file: Path) -> bytes:
    try:
        # gRPC takes any bytes, and then fails each call as if the platform were down.
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(file)
        return file.read_bytes()
    except ssl.SSLError:
        raise BadInput(f"{file} is not a certificate in PEM form.") from None
    except OSError as error:
        raise BadInput(f"{file}: {error.strerror}.") from None

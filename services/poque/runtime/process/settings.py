"""What an operator can set, each as an environment variable POQUE_NAME."""

import socket
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import parse_qsl, urlencode, urlsplit

from pydantic import Field, FilePath, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from poque.errors import BadInput

PORT, WEB_PORT = 7895, 8895
MOST_NOTICE_ADDRESSES, MOST_NOTICE_CHARS = 10, 8000
# The options of a URL that could switch off a check of Redis's certificate, and the values that leave it on.
_CHECKS = {"ssl_cert_reqs": ["required"], "ssl_check_hostname": ["true", "yes", "1"]}

Port = Annotated[int, Field(ge=0, le=65535)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="POQUE_", env_ignore_empty=True, frozen=True)

    # The service's own file, from `poque credentials`. There is no default secret.
    credentials: FilePath
    redis_url: str = "redis://127.0.0.1:6379"
    # The authority that signed the certificate of a Redis at rediss://, if the system does not know it.
    redis_ca_certificate: FilePath | None = None
    # Where the service listens for other services, and the host that they should call it by.
    internal_host: str = "127.0.0.1"
    internal_port: Port = 0
    advertised_host: str | None = None
    metrics_port: Port | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    # The gateway's public listeners.
    host: str = "127.0.0.1"
    port: Port = PORT
    web_port: Port = WEB_PORT
    tls_certificate: FilePath | None = None
    tls_key: FilePath | None = None
    # Behind a proxy: the name that it serves, and where `poque status` finds it if not at its port 443.
    domain: Annotated[str, Field(pattern=r"^[A-Za-z0-9.-]{1,253}$")] | None = None
    proxy: Annotated[str, Field(pattern=r"^[A-Za-z0-9._-]{1,253}:[0-9]{1,5}$")] | None = None
    sign_up: Literal["roster", "open"] = "roster"

    # For the tournament service: apprise's addresses, with white space between them.
    notice_urls: SecretStr = SecretStr("")
    # For it too: how many challenges may run, in all and of one account, and the most hands in one.
    challenges: Annotated[int, Field(ge=0, le=1000)] = 8
    challenges_an_account: Annotated[int, Field(ge=1, le=1000)] = 2
    challenge_hands: Annotated[int, Field(ge=100, le=100_000)] = 10_000

    # The archive's database.
    archive: Path = Path("archive.sqlite")
    # For the archive, which watches the disks: any folder on the one that holds Redis's log.
    redis_folder: Path | None = None

    @model_validator(mode="after")
    def _tls_is_whole(self) -> Self:
        if (self.tls_certificate is None) != (self.tls_key is None):
            raise ValueError("set both POQUE_TLS_CERTIFICATE and POQUE_TLS_KEY, or neither")
        return self

    @field_validator("redis_url")
    @classmethod
    def _checks_are_on(cls, url: str) -> str:
        for name, value in parse_qsl(urlsplit(url).query):
            if value.lower() not in _CHECKS.get(name, [value.lower()]):
                raise ValueError(
                    f"{name}={value} would trust any server. Name its authority in POQUE_REDIS_CA_CERTIFICATE"
                )
        return url

    @model_validator(mode="after")
    def _authority_is_used(self) -> Self:
        if self.redis_ca_certificate and not self.redis_url.startswith("rediss://"):
            raise ValueError("POQUE_REDIS_CA_CERTIFICATE is set, so POQUE_REDIS_URL must begin rediss://")
        return self

    @field_validator("notice_urls")
    @classmethod
    def _not_too_many(cls, urls: SecretStr) -> SecretStr:
        if len(urls.get_secret_value().split()) > MOST_NOTICE_ADDRESSES or len(urls) > MOST_NOTICE_CHARS:
            limits = f"{MOST_NOTICE_ADDRESSES} addresses, in {MOST_NOTICE_CHARS:,} characters"
            raise ValueError(f"it may have at most {limits}, with spaces only between them")
        return urls

    def notice_addresses(self) -> list[str]:
        return [*dict.fromkeys(self.notice_urls.get_secret_value().split())]

    def redis_location(self) -> str:
        """The URL, with the authority in it as Redis's clients read it."""
        if not self.redis_ca_certificate:
            return self.redis_url
        authority = urlencode({"ssl_ca_certs": self.redis_ca_certificate})
        return f"{self.redis_url}{'&' if '?' in self.redis_url else '?'}{authority}"

    def reachable_host(self) -> str:
        if self.advertised_host:
            return self.advertised_host
        if self.internal_host in ("0.0.0.0", "::"):
            return socket.gethostbyname(socket.gethostname())
        return self.internal_host

    def public_host(self) -> str:
        """One at which the gateway's public ports answer."""
        if self.host == "::":
            # The web app's listener there takes no IPv4.
            return self.reachable_host() if ":" in self.reachable_host() else "::1"
        return self.reachable_host() if self.host == "0.0.0.0" else self.host


def read_settings(**given: object) -> Settings:
    try:
        return Settings(**given)  # type: ignore[arg-type]
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["type"] == "missing" and problem["loc"] == ("credentials",):
            raise BadInput(
                "Set POQUE_CREDENTIALS to the service's own file, which `poque credentials FOLDER` makes."
            ) from None
        name = "".join(f"POQUE_{str(part).upper()}: " for part in problem["loc"][:1])
        raise BadInput(f"{name}{problem['msg'].removeprefix('Value error, ')}") from None


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"

"""What an operator can set, each as an environment variable POQUE_NAME."""

import socket
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, FilePath, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from poque.errors import BadInput

PORT, WEB_PORT = 7895, 8895

Port = Annotated[int, Field(ge=0, le=65535)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="POQUE_", env_ignore_empty=True, frozen=True)

    # The service's own file, from `poque credentials`. There is no default secret.
    credentials: FilePath
    redis_url: str = "redis://127.0.0.1:6379"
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
    sign_up: Literal["roster", "open"] = "roster"

    # The archive's database.
    archive: Path = Path("archive.sqlite")

    @model_validator(mode="after")
    def _tls_is_whole(self) -> Self:
        if (self.tls_certificate is None) != (self.tls_key is None):
            raise ValueError("set both POQUE_TLS_CERTIFICATE and POQUE_TLS_KEY, or neither")
        return self

    def reachable_host(self) -> str:
        if self.advertised_host:
            return self.advertised_host
        if self.internal_host in ("0.0.0.0", "::"):
            return socket.gethostbyname(socket.gethostname())
        return self.internal_host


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

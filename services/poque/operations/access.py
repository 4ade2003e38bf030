"""How the operator reaches a platform's Redis."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from redis import exceptions

from poque.client.discovery import local_platform
from poque.errors import BadInput, Code, Refusal
from poque.inputs.folders import DataFolder
from poque.runtime.process.credentials import OPERATOR, Credentials, read_credentials
from poque.runtime.process.settings import read_settings
from poque.runtime.redis.connection import STORAGE_ERRORS, connect


@dataclass(frozen=True)
class Access:
    redis_url: str
    credentials: Credentials
    # The folder of `poque up`, if the credentials lie in one.
    folder: DataFolder | None

    @classmethod
    def read(cls, redis_url: str, file: Path) -> Self:
        credentials = read_credentials(file)
        if credentials.name != OPERATOR:
            raise BadInput(f"{file} is for the {credentials.name}. This command needs operator.json.")
        folder = DataFolder(file.resolve().parent.parent)
        return cls(redis_url, credentials, folder if folder.lock.exists() else None)

    @classmethod
    def find(cls) -> Self:
        """From POQUE_CREDENTIALS and POQUE_REDIS_URL, or else a local `poque up`."""
        if os.environ.get("POQUE_CREDENTIALS"):
            settings = read_settings()
            return cls.read(settings.redis_location(), settings.credentials)
        if os.environ.get("POQUE_REDIS_URL"):
            raise BadInput(
                "POQUE_REDIS_URL is set, so set POQUE_CREDENTIALS to that platform's operator.json."
            )
        if local := local_platform():
            return cls.read(local["redis_url"], Path(local["credentials"]))
        raise Refusal(
            Code.UNAVAILABLE,
            "NO_PLATFORM",
            "No `poque up` is running. For another platform, set POQUE_CREDENTIALS and POQUE_REDIS_URL.",
        )

    @asynccontextmanager
    async def redis(self, *, timeout_s: float) -> AsyncIterator[Any]:
        """A connection whose failures are refusals."""
        try:
            redis = connect(self.redis_url, self.credentials, timeout_s=timeout_s)
        except ValueError as error:
            raise BadInput(f"POQUE_REDIS_URL: {error}.") from None
        try:
            async with redis:
                yield redis
        except exceptions.AuthenticationError:
            message = "Redis refused the operator's credentials. Restart it if they have been replaced."
            raise Refusal(Code.UNAUTHENTICATED, "REDIS_REFUSED", message) from None
        except exceptions.OutOfMemoryError:
            message = "Redis has no room. Raise POQUE_REDIS_MAX_MEMORY."
            raise Refusal(Code.UNAVAILABLE, "REDIS_FULL", message) from None
        except exceptions.BusyLoadingError:
            message = "Redis is still loading its data. Play goes on when it has done."
            raise Refusal(Code.UNAVAILABLE, "REDIS_DOWN", message) from None
        except STORAGE_ERRORS as error:
            # A file's errors are not Redis's.
            if isinstance(error, OSError) and not isinstance(error, ConnectionError | TimeoutError):
                raise
            message = f"Redis does not answer: {str(error).rstrip('.')}. Play waits until it is back."
            raise Refusal(Code.UNAVAILABLE, "REDIS_DOWN", message) from None

"""Connecting to Redis, and refusing data that this release does not understand."""

import asyncio
import ssl
from typing import Any, cast
from urllib.parse import parse_qsl, urlsplit

import hiredis
from redis import exceptions
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from poque.errors import BadInput, Code, Refusal
from poque.runtime.process.credentials import Credentials
from poque.runtime.process.telemetry import log
from poque.runtime.redis.keys import FORMAT_KEY
from poque.stored.formats import FORMAT, is_readable, too_new

# One step, so that it never lowers the stamp of a later release that is starting too.
_STAMP = "if (redis.call('GET', KEYS[1]) or '') == ARGV[1] then redis.call('SET', KEYS[1], ARGV[2]) end"

STORAGE_ERRORS = (exceptions.RedisError, OSError)


def tls_options(url: str) -> dict[str, Any]:
    """For redis-py, whose defaults have differed from one version to the next. Empty without TLS."""
    if not url.startswith("rediss://"):
        return {}
    given = {name: value for name, value in parse_qsl(urlsplit(url).query) if name.startswith("ssl_")}
    return {**given, "ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}


def connect(url: str, credentials: Credentials, *, timeout_s: float = 5) -> Redis:
    pool = BlockingConnectionPool.from_url(
        url,
        username=credentials.name,
        password=credentials.redis_password,
        protocol=2,
        max_connections=32,
        socket_timeout=timeout_s,
        socket_connect_timeout=2,
        # A write that timed out may have been applied, so only its author can decide to repeat it.
        retry=Retry(NoBackoff(), 0),
        **tls_options(url),
    )
    return Redis.from_pool(pool)


class DedicatedConnection:
    """A connection of one task's own, for the commands on the path of every action.

    The client's pool, retries and metrics cost more than such a command does.
    """

    def __init__(self, redis: Redis) -> None:
        self._pool = cast(Any, redis.connection_pool)
        self._connection = self._pool.make_connection()
        # One timer for the whole exchange, in place of one to write and one to read.
        self._timeout_s, self._connection.socket_timeout = self._connection.socket_timeout, None

    async def call(self, *words: Any) -> Any:
        """Redis's reply as it came. The command is never repeated."""
        try:
            async with asyncio.timeout(self._timeout_s):
                await self._pool.ensure_connection(self._connection)
                await self._connection.send_packed_command(hiredis.pack_command(words))
                return await self._connection.read_response()
        except BaseException:
            # A reply that is still on its way must not be taken for the next command's.
            await self.close()
            raise

    async def close(self) -> None:
        await self._connection.disconnect(nowait=True)


async def check_format(redis: Redis) -> None:
    """Waits for Redis, and stamps it if it is new or older, so that an earlier release refuses it."""
    complaint = ""
    while True:
        try:
            stored: Any = await redis.get(FORMAT_KEY)
            if stored == b"%d" % FORMAT:
                return
            if stored is not None and not is_readable(stored):
                raise BadInput(f"{too_new('Redis holds data of', stored)} Nothing was changed.")
            await cast(Any, redis).eval(_STAMP, 1, FORMAT_KEY, stored or "", FORMAT)
        except exceptions.AuthenticationError:
            raise BadInput("Redis refused these credentials. Start it with their redis.acl.") from None
        except STORAGE_ERRORS as error:
            if str(error) != complaint:
                log.warning("waiting for redis", error=(complaint := str(error)))
            await asyncio.sleep(0.1)


def storage_refusal(error: BaseException) -> Refusal:
    if isinstance(error, exceptions.OutOfMemoryError):
        return Refusal(Code.UNAVAILABLE, "STORAGE_FULL", "The platform's storage is full. Tell its operator.")
    return Refusal(Code.UNAVAILABLE, "UNAVAILABLE", "The platform's storage is down. Try again shortly.")

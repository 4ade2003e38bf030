import asyncio

import pytest

from poque.runtime.redis.connection import DedicatedConnection
from tests.platform import wait_for


@pytest.fixture
async def connection(storage):
    connection = DedicatedConnection(storage.connect("table"))
    yield connection
    await connection.close()


async def test_a_connection_that_redis_has_closed_is_opened_again(storage, connection):
    first = await connection.call("CLIENT", "ID")
    storage.operator.client_kill_filter(_id=first)
    # Lets the loop see the end of the stream, as it would between two commits.
    await storage.connect("table").ping()
    assert await connection.call("CLIENT", "ID") != first


async def test_the_reply_to_an_abandoned_command_is_not_taken_for_the_next(storage, connection):
    waiting = asyncio.create_task(connection.call("BLPOP", "hands", 0))
    await asyncio.to_thread(wait_for, lambda: storage.operator.info("clients")["blocked_clients"])
    storage.operator.rpush("hands", "late")
    waiting.cancel()
    await asyncio.wait([waiting])
    assert await connection.call("ECHO", "next") == b"next"

import asyncio

from poque.gateway import feeds
from poque.gateway.listener import Listener
from poque.runtime.redis.feed import BATCHES_FIELD, feed_key
from poque.wire.event_batch import encode_batches
from tests.storage import storage  # noqa: F401


def test_a_stream_whose_feed_moved_while_the_gateway_was_away_is_told_to_come_back(storage, monkeypatch):  # noqa: F811
    monkeypatch.setattr(feeds, "_AWAY_S", 0)

    async def run():
        async with storage.connect("gateway") as redis:
            reader, listeners = (
                feeds.Feeds(redis),
                {id: Listener("ann", "", tables=(), turns_only=False) for id in ("live", "moved")},
            )
            for id, listener in listeners.items():
                storage.operator.xadd(feed_key(id), {BATCHES_FIELD: encode_batches([])}, "1-0")
                await reader.join(id, listener)
            storage.operator.delete(feed_key("moved"))
            reading = asyncio.create_task(reader.run())
            refusal = await asyncio.wait_for(listeners["moved"].ended, 60)
            reading.cancel()
            assert (refusal.reason, listeners["live"].ended.done()) == ("UNAVAILABLE", False)

    asyncio.run(run())

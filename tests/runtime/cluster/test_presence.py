import asyncio

from poque.runtime.cluster.leases import Leases
from poque.runtime.cluster.presence import Directory, lease_key, presence_key


async def test_a_beat_that_is_under_way_does_not_bring_back_a_replica_that_leaves(storage):
    under_way, may_arrive = asyncio.Event(), asyncio.Event()

    class Slow(Directory):
        async def hold(self, role, names):
            under_way.set()
            await may_arrive.wait()
            return await super().hold(role, names)

        async def let_go(self, role, name):
            storage.operator.hdel(presence_key(role), name)

    directory = Slow(storage.connect("table"), "table", [])
    running = asyncio.create_task(directory.run())
    await under_way.wait()
    leaving = asyncio.create_task(directory.leave())
    may_arrive.set()
    await asyncio.gather(running, leaving)
    assert not storage.operator.hgetall(presence_key("table"))


async def test_a_heartbeat_from_the_future_is_not_alive_and_holds_no_lease(storage):
    future_ms = (storage.operator.time()[0] + 3600) * 1000
    storage.operator.hset(presence_key("table"), "ghost", f"ghost 0 {future_ms} 127.0.0.1:1")
    storage.operator.hset(lease_key("table"), 0, "ghost 7")
    async with storage.connect("table") as redis:
        directory = Directory(redis, "table", [])
        await directory.read()
        assert not directory.alive("table")
        lease, untended_ms = (await Leases(redis, directory).claim([0]))[0]
    assert (lease.decode(), untended_ms < -3_000_000) == (f"{directory.replica} 8", True)

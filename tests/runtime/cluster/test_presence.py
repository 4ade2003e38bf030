import asyncio

from poque.runtime.cluster.presence import Directory, presence_key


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

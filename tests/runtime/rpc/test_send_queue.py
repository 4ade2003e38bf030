"""What one message between services may hold."""

import asyncio

from poque.runtime.rpc.send_queue import SendQueue


def test_a_long_queue_is_taken_in_parts_and_in_order():
    async def parts():
        queue = SendQueue(2)
        for item in range(5):
            queue.put(item)
        taken = [await queue.take() for _ in range(3)]
        asyncio.get_running_loop().call_soon(queue.put, 5)
        return [*taken, await queue.take()]

    assert asyncio.run(parts()) == [[0, 1], [2, 3], [4], [5]]

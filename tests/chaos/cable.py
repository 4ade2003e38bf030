"""A TCP relay on loopback, whose connections can be cut with data on the way."""

import asyncio
import threading
import time


class Cable:
    def __init__(self, address):
        self._host, _, port = address.rpartition(":")
        self._port = int(port)
        self._ends = set()

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._server = self._loop.run_until_complete(asyncio.start_server(self._relay, "127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._thread.start()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def cut(self, *, deaf_s):
        """Actions still get through for a while and their receipts do not. Then every connection drops."""
        ends = list(self._ends)
        for _, server in ends:
            self._loop.call_soon_threadsafe(server.pause_reading)
        time.sleep(deaf_s)
        for end in (end for pair in ends for end in pair):
            self._loop.call_soon_threadsafe(end.abort)

    async def _close(self):
        self._server.close()
        for end in [end for pair in self._ends for end in pair]:
            end.abort()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)

    async def _relay(self, from_client, to_client):
        try:
            from_server, to_server = await asyncio.open_connection(self._host, self._port)
        except OSError:
            to_client.transport.abort()
            return
        self._ends.add(ends := (to_client.transport, to_server.transport))
        await asyncio.gather(_copy(from_client, to_server), _copy(from_server, to_client))
        self._ends.remove(ends)


async def _copy(reader, writer):
    try:
        while (data := await reader.read(1 << 16)) and not writer.is_closing():
            writer.write(data)
    except OSError:
        pass
    finally:
        writer.close()

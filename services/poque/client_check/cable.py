"""The port that the client connects to. It carries bytes, and breaks as a network or a dead server does."""

import asyncio
import contextlib

_CHUNK_BYTES = 1 << 16


class Cable:
    def __init__(self, port: int, far_port: int) -> None:
        self.address = f"127.0.0.1:{port}"
        self.has_been_reached = False
        self._port, self._far_port = port, far_port
        self._server: asyncio.Server | None = None
        self._ends: set[asyncio.StreamWriter] = set()

    async def plug_in(self) -> None:
        self._server = await asyncio.start_server(self._connect, "127.0.0.1", self._port)

    def unplug(self) -> None:
        """Cuts every connection, and refuses new ones."""
        if self._server:
            self._server.close()
        self.cut()

    def cut(self) -> None:
        for end in self._ends:
            end.transport.abort()

    async def _connect(self, near_reader: asyncio.StreamReader, near: asyncio.StreamWriter) -> None:
        self.has_been_reached = True
        ends = [near]
        self._ends.add(near)
        # asyncio would log the cancellation of a connection that is still open as the loop ends.
        with contextlib.suppress(OSError, asyncio.CancelledError):
            far_reader, far = await asyncio.open_connection("127.0.0.1", self._far_port)
            ends.append(far)
            await asyncio.gather(_carry(near_reader, far), _carry(far_reader, near))
        self._ends.remove(near)
        for end in ends:
            end.close()


async def _carry(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    with contextlib.suppress(OSError), contextlib.closing(sink):
        while data := await source.read(_CHUNK_BYTES):
            sink.write(data)
            await sink.drain()

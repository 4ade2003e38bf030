"""This process's TCP connections, found among its open files: gRPC neither lists nor closes a server's."""

import contextlib
import os
import socket
import stat
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from poque.errors import Code, Refusal
from poque.runtime.rpc.door import Peer


class Socket(NamedTuple):
    descriptor: int
    # A descriptor is soon used again, and this tells its sockets apart.
    inode: int
    own_port: int
    peer: Peer


def peer_of_grpc(name: str) -> Peer:
    """From such as "ipv4:10.0.0.7:5123" or "ipv6:%5B::1%5D:5123"."""
    host, _, port = unquote(name).partition(":")[2].rpartition(":")
    if not port:
        raise Refusal(Code.UNAVAILABLE, "UNAVAILABLE", "The connection closed before its call was served.")
    return plain_peer((host.strip("[]"), int(port)))


def plain_peer(peer: Peer) -> Peer:
    """A listener for both families spells an IPv4 address as IPv6."""
    return peer[0].removeprefix("::ffff:").partition("%")[0], peer[1]


class Sockets:
    def __init__(self) -> None:
        # Kept from the start, so that sockets can be closed when no more files can be opened.
        self._null = os.open(os.devnull, os.O_RDONLY)
        self._spare = os.dup(self._null)

    def at(self, descriptor: int, last_seen: Socket | None) -> Socket | None:
        with contextlib.suppress(OSError):
            status = os.fstat(descriptor)
            if last_seen and last_seen.inode == status.st_ino:
                return last_seen
            if stat.S_ISSOCK(status.st_mode):
                with self._borrowed(descriptor) as borrowed:
                    return _describe(descriptor, borrowed)
        return None

    def hang_up(self, found: Socket) -> None:
        """Its owner sees the connection end, and closes the file."""
        with contextlib.suppress(OSError), self._borrowed(found.descriptor) as borrowed:
            if _describe(found.descriptor, borrowed) == found:
                borrowed.shutdown(socket.SHUT_RDWR)

    @contextlib.contextmanager
    def _borrowed(self, descriptor: int) -> Iterator[socket.socket]:
        """A copy, which stays the same socket whatever gRPC's threads close and open meanwhile."""
        os.dup2(descriptor, self._spare, inheritable=False)
        try:
            borrowed = socket.socket(fileno=self._spare)
            try:
                yield borrowed
            finally:
                borrowed.detach()
        finally:
            os.dup2(self._null, self._spare, inheritable=False)


def _describe(descriptor: int, borrowed: socket.socket) -> Socket | None:
    if borrowed.family not in (socket.AF_INET, socket.AF_INET6):
        return None
    inode = os.fstat(borrowed.fileno()).st_ino
    return Socket(descriptor, inode, borrowed.getsockname()[1], plain_peer(borrowed.getpeername()))

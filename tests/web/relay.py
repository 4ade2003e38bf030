"""A loopback relay between the browser and the gateway, which a test can cut and mend."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Relay:
    def __init__(self, url):
        site = urlsplit(url)
        self._target = (site.hostname, site.port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self._is_cut = False
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self._is_cut = True
        for each in self._sockets:
            _hang_up(each)

    def mend(self):
        self._is_cut = False

    def close(self):
        self.cut()
        _hang_up(self._listener)
        for each in (self._listener, *self._sockets):
            each.close()

    def _accept(self):
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                far = socket.create_connection(self._target)
                self._sockets += near, far
                if self._is_cut:
                    self.cut()
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=_pour, args=ends, daemon=True).start()


def _pour(source, sink):
    with suppress(OSError):
        while chunk := source.recv(65536):
            sink.sendall(chunk)
    _hang_up(sink)


def _hang_up(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)

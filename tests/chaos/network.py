"""Hosts on a private network, each a Linux network namespace, and cuts in the links between them.

The network has no route out and the machine's own has none in, so a test calls a host through `Host.reach`.
"""

import contextlib
import ctypes
import itertools
import os
import secrets
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

needs_namespaces = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="only root on Linux can make network namespaces"
)

# Set aside for tests of networks by RFC 2544.
_SUBNET = "198.18.0"
_CLONE_NEWNET = 0x40000000
# Its input ends when we close it or die, so not even SIGKILL leaves a namespace or a process behind.
_JANITOR = """
read -r _
for path in /run/netns/"$1"-*; do
  [ -e "$path" ] || continue
  while pids=$(ip netns pids "${path##*/}") && [ -n "$pids" ]; do
    kill -KILL $pids 2>/dev/null
    sleep 0.1
  done
  ip netns delete "${path##*/}"
done
"""


class Network:
    """A context manager. It needs `ip` and `nft`, from the packages iproute2 and nftables."""

    def __enter__(self):
        self._name = f"poque-{secrets.token_hex(4)}"
        self._switch = f"{self._name}-switch"
        self._hosts = []
        self._janitor = subprocess.Popen(
            ["sh", "-c", _JANITOR, "janitor", self._name], stdin=subprocess.PIPE, start_new_session=True
        )
        try:
            _run("ip", "netns", "add", self._switch)
            _ip(self._switch, "link add hub type bridge", "link set hub up")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._janitor.communicate()
        for host in self._hosts:
            host.close()

    def host(self, name):
        number = len(self._hosts) + 1
        host = Host(name, f"{self._name}-{number}", f"{_SUBNET}.{number}")
        self._hosts.append(host)
        _run("ip", "netns", "add", host.namespace)
        _ip(
            self._switch,
            f"link add port{number} type veth peer name eth0 netns {host.namespace}",
            f"link set port{number} master hub up",
        )
        _ip(host.namespace, f"address add {host.address}/24 dev eth0", "link set eth0 up", "link set lo up")
        return host


class Host:
    def __init__(self, name, namespace, address):
        self.name, self.namespace, self.address = name, namespace, address
        self._processes = []
        self._listeners = []

    def __repr__(self):
        return self.name

    def command(self, *words):
        """The command that runs these words here, in the same process."""
        return ["nsenter", f"--net=/run/netns/{self.namespace}", *map(str, words)]

    def start(self, *words, **options):
        """Takes Popen's options. The process ends with the network, if not before."""
        self._processes.append(subprocess.Popen(self.command(*words), **options))
        return self._processes[-1]

    def call(self, function, *arguments):
        """In a thread that is on this host. Its sockets stay here, but gRPC's are opened elsewhere."""

        def enter():
            with Path("/run/netns", self.namespace).open() as namespace:
                if ctypes.CDLL(None, use_errno=True).setns(namespace.fileno(), _CLONE_NEWNET):
                    raise OSError(ctypes.get_errno(), f"cannot enter {self.namespace}")
            return function(*arguments)

        with ThreadPoolExecutor(1) as thread:
            return thread.submit(enter).result()

    def reach(self, port, target=None):
        """An address on our own loopback, whose connections this host passes on to itself or to `target`."""
        listener = socket.create_server(("127.0.0.1", 0))
        self._listeners.append(listener)
        place = (target.address if target else "127.0.0.1", port)

        def pass_on(near):
            with contextlib.suppress(OSError), near, self.call(socket.create_connection, place) as far:
                back = _in_background(_copy, far, near)
                _copy(near, far)
                back.join()

        def accept():
            with contextlib.suppress(OSError):
                while True:
                    _in_background(pass_on, listener.accept()[0])

        _in_background(accept)
        return f"127.0.0.1:{listener.getsockname()[1]}"

    def close(self):
        for listener in self._listeners:
            listener.shutdown(socket.SHUT_RDWR)
            listener.close()
        for process in self._processes:
            process.wait()


class Cut:
    """Packets from `source` to `target` vanish, with no word to either, until `mend` or the block's end.

    With a `port`, only those sent to that port do. `both_ways` loses the packets that come back too. A host
    may be cut from itself, which cuts its loopback.
    """

    _numbers = itertools.count()

    def __init__(self, source, target, *, port=None, both_ways=False):
        self._tables = []
        self._drop(source, target, f"tcp dport {port}" if port else "")
        if both_ways:
            self._drop(target, source, f"tcp sport {port}" if port else "")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.mend()

    def mend(self):
        while self._tables:
            host, table = self._tables.pop()
            _run(*host.command("nft", f"delete table ip {table}"))

    def _drop(self, source, target, match):
        # On arrival: a packet that is dropped as it leaves gives its sender an error.
        sender = "iif lo" if source is target else f"ip saddr {source.address}"
        table = f"cut{next(self._numbers)}"
        chain = f"chain input {{ type filter hook input priority 0; {sender} {match} drop; }}"
        _run(*target.command("nft", f"table ip {table} {{ {chain}; }}"))
        self._tables.append((target, table))


def _copy(source, target):
    with contextlib.suppress(OSError):
        target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(65536):
            target.sendall(data)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


def _in_background(function, *arguments):
    thread = threading.Thread(target=function, args=arguments, daemon=True)
    thread.start()
    return thread


def _ip(namespace, *commands):
    _run("ip", "-netns", namespace, "-batch", "-", given="\n".join(commands))


def _run(*command, given=""):
    ran = subprocess.run(command, input=given, capture_output=True, text=True)
    assert ran.returncode == 0, f"{' '.join(command)}: {ran.stderr}"

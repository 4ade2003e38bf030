"""A cut that cut nothing would let every test of a cut pass."""

import socket
import subprocess
from pathlib import Path

import pytest

from tests.chaos.network import Cut, Network, needs_namespaces

pytestmark = [pytest.mark.full, needs_namespaces]


def arrives(source, target):
    with target.call(socket.socket, socket.AF_INET, socket.SOCK_DGRAM) as ear:
        ear.bind((target.address, 0))
        with source.call(socket.socket, socket.AF_INET, socket.SOCK_DGRAM) as mouth:
            mouth.sendto(b"?", ear.getsockname())
        ear.settimeout(0.5)
        try:
            return bool(ear.recv(1))
        except TimeoutError:
            return False


def test_a_cut_loses_the_packets_that_it_names_until_it_is_mended():
    with Network() as network:
        one, other = network.host("one"), network.host("other")
        with Cut(one, other):
            assert (arrives(one, other), arrives(other, one)) == (False, True)
        with Cut(one, other, both_ways=True):
            assert (arrives(one, other), arrives(other, one)) == (False, False)
        with other.call(socket.create_server, ("", 7000)) as server:
            with Cut(one, other, port=7000), pytest.raises(TimeoutError):
                assert arrives(one, other)
                one.call(socket.create_connection, (other.address, 7000), 0.5)
            host, port = one.reach(7000, other).split(":")
            with socket.create_connection((host, int(port))) as near:
                near.sendall(b"!")
                far, (caller, _) = server.accept()
                with far:
                    assert (far.recv(1), caller) == (b"!", one.address)


def test_a_network_leaves_nothing_behind():
    with pytest.raises(KeyError), Network() as network:
        host = network.host("one")
        process = host.start("sh", "-c", "echo; exec sleep 600", stdout=subprocess.PIPE)
        with process.stdout:
            process.stdout.readline()
        raise KeyError
    assert process.returncode == -9
    assert not list(Path("/run/netns").glob(f"{host.namespace.rpartition('-')[0]}-*"))

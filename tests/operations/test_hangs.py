"""What counts as a hang, for `poque up` and for the containers' watchdog."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from poque.operations.launcher import hangs
from poque.operations.launcher.hangs import Silence
from poque.operations.launcher.ports import reserve_ports
from poque.operations.launcher.redis_server import find_redis
from poque.operations.launcher.supervisor import Child, Supervisor
from tests.platform import wait_for

WATCHDOG = Path(__file__).parents[2] / "deploy/watchdog.sh"
# Its loop turns until SIGUSR1 or SIGUSR2 blocks it, asleep or at work.
SERVICE = """
import asyncio, os, signal, sys, time
from poque.runtime.process.pulse import start_pulse

def spin():
    for _ in range(10**10): pass

async def main():
    loop = asyncio.get_running_loop()
    loop.add_signal_handler(signal.SIGUSR1, time.sleep, 300)
    loop.add_signal_handler(signal.SIGUSR2, spin)
    loop.add_signal_handler(signal.SIGTERM, os._exit, 7)
    start_pulse()
    loop.call_later(1, lambda: print(os.getpid(), flush=True))
    await asyncio.sleep(300)

asyncio.run(main())
"""
BLOCKS = pytest.mark.parametrize(
    "number",
    [signal.SIGSTOP, signal.SIGUSR1, pytest.param(signal.SIGUSR2, marks=pytest.mark.full)],
    ids=["stopped", "asleep", "spinning"],
)
on_linux = pytest.mark.skipif(not psutil.LINUX, reason="the watchdog reads /proc")


def looks_until_hang(silence, monkeypatch, *, passed_s=0.25, is_busy=False, cpu_s=0.0):
    for look in range(1, 1001):
        monkeypatch.setattr(hangs, "activity", lambda pid, look=look: (is_busy, look * cpu_s))
        if silence.is_hang(1, passed_s, heard=False):
            return look
    return None


@pytest.mark.parametrize(
    ("how", "looks"),
    [
        ({}, 80),
        ({"is_busy": True, "cpu_s": 0.25}, 81),
        ({"is_busy": True, "cpu_s": 0.001}, None),
        ({"passed_s": 3600}, 40),
    ],
    ids=["asleep", "spinning", "starved of a core", "the machine was suspended"],
)
def test_only_time_that_a_process_could_have_used_counts_against_it(monkeypatch, how, looks):
    silence = Silence()
    silence.is_hang(1, 0.25, heard=True)
    assert looks_until_hang(silence, monkeypatch, **how) == looks


def test_a_start_may_take_any_work_and_each_hang_doubles_the_patience(monkeypatch):
    silence = Silence()
    assert looks_until_hang(silence, monkeypatch, is_busy=True, cpu_s=0.25) is None
    for looks in (80, 160, 320):
        silence.restart()
        assert looks_until_hang(silence, monkeypatch) == looks


@BLOCKS
def test_the_launcher_starts_again_a_process_whose_loop_is_blocked(tmp_path, number):
    hung, log = [], tmp_path / "log"
    supervisor = Supervisor(lambda name, status: None, hung.append)
    try:
        supervisor.add("it", Child([sys.executable, "-c", SERVICE], os.environ, log, silence=Silence(1.5)))
        os.kill(int(wait_for(log.read_text)), number)
        wait_for(lambda: len(log.read_text().split()) == 2, "another process")
    finally:
        supervisor.stop(last="it")
    assert hung == ["it"]


@contextlib.contextmanager
def watched(*words):
    environment = {**os.environ, "SUPERVISOR_PATIENCE_S": "2"}
    command = ["bash", WATCHDOG, *map(str, words)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, process_group=0) as watchdog:
        try:
            yield watchdog
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(watchdog.pid, signal.SIGKILL)


@on_linux
@BLOCKS
def test_so_does_the_watchdog_which_passes_on_sigterm_and_the_exit_status(number):
    with watched(sys.executable, "-c", SERVICE) as watchdog:
        os.kill(first := int(watchdog.stdout.readline()), number)
        assert int(watchdog.stdout.readline()) != first
        assert not psutil.pid_exists(first)
        watchdog.terminate()
        assert watchdog.wait() == 7


@on_linux
def test_the_watchdog_starts_again_a_redis_that_hangs_below_a_script(tmp_path):
    with contextlib.ExitStack() as stack:
        [port] = reserve_ports(stack, 0)
        server = [find_redis(install=False), "--bind", "127.0.0.1", "--port", port, "--dir", tmp_path]
        watchdog = stack.enter_context(watched("--redis", port, "sh", "-c", '"$@"; exit', "-", *server))

        def next_server():
            return next(int(line.split(b":")[0]) for line in watchdog.stdout if b"Ready to accept" in line)

        os.kill(first := next_server(), signal.SIGSTOP)
        assert next_server() != first

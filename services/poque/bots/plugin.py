"""An operator's strategy, kept at arm's length: each of its processes decides one turn at a time."""

import asyncio
import contextlib
import json
import os
import signal
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

from poque.bots.plugin_host import HEADER, LOADING_S
from poque.bots.reports import report_fault
from poque.bots.seats import Seats, is_of_league
from poque.client import Action, Turn
from poque.v1.table_pb2 import FAULT_KIND_ERROR, FAULT_KIND_ILLEGAL, FAULT_KIND_UNSPECIFIED, FaultKind

MOST_PROCESSES = 8
# When every process has been on one turn for this long, another is started for the seats that wait.
_SLOW_S = 0.2
_IDLE_S = 120.0
# As an absent player does, a seat that has hung or crashed twice running keeps no one waiting for a while.
_STRIKES, _REST_S = 2, 30.0
_RELOAD_S = 10.0
# A list of what may pass, since secrets come under any name.
_INHERITED = (
    *("PATH", "LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONHOME", "HOME", "TMPDIR"),
    *("LANG", "LC_ALL", "LC_CTYPE", "TZ", "OMP_NUM_THREADS"),
)

# Told a plug-in's name, and why it could not load: "" if it did.
OnLoad: TypeAlias = Callable[[str, str], None]


@dataclass(slots=True)
class _Record:
    strikes: int = 0
    rests_until: float = 0.0


@dataclass(slots=True)
class _Question:
    seats: Seats
    entry: int
    turn: Turn
    record: _Record
    asked_at: float
    timer: asyncio.TimerHandle = field(init=False)

    def answer(self, action: Action, stands_in_for: FaultKind.ValueType = FAULT_KIND_UNSPECIFIED) -> bool:
        return self.seats.runner.answer(self.entry, self.turn, action, stands_in_for)

    @property
    def is_open(self) -> bool:
        return self.seats.runner.is_open(self.turn)


class Plugin:
    def __init__(self, name: str, on_load: OnLoad) -> None:
        self._name, self._on_load = name, on_load
        self._loop = asyncio.get_running_loop()
        self._questions: asyncio.Queue[_Question] = asyncio.Queue()
        self._records: WeakKeyDictionary[Seats, dict[int, _Record]] = WeakKeyDictionary()
        self._hosts: set[asyncio.Task[None]] = set()
        self._slow: set[Process] = set()
        self._broken_until = 0.0
        self._closed = False
        self._keep_one_free()

    def ask(self, seats: Seats, entry: int, turn: Turn) -> None:
        record = self._records.setdefault(seats, {}).setdefault(entry, _Record())
        question = _Question(seats, entry, turn, record, asked_at=self._loop.time())
        if question.asked_at < max(record.rests_until, self._broken_until):
            self._forfeit(question, "resting")
            return
        question.timer = self._loop.call_later(seats.thinking_s, self._forfeit, question, "late")
        self._questions.put_nowait(question)
        self._keep_one_free()

    async def close(self) -> None:
        self._closed = True
        for host in self._hosts:
            host.cancel()
        await asyncio.gather(*self._hosts, return_exceptions=True)

    def _forfeit(self, question: _Question, kind: str, detail: str = "") -> None:
        fault = FAULT_KIND_ILLEGAL if kind == "illegal" else FAULT_KIND_ERROR
        if question.answer(question.turn.default(), fault):
            report_fault(self._name, kind, detail)

    def _keep_one_free(self) -> None:
        if len(self._slow) >= len(self._hosts) < MOST_PROCESSES and not self._closed:
            self._hosts.add(host := asyncio.create_task(self._host()))
            host.add_done_callback(self._host_ended)

    def _host_ended(self, host: asyncio.Task[None]) -> None:
        self._hosts.discard(host)
        if not self._questions.empty():
            self._keep_one_free()

    async def _host(self) -> None:
        """The life of one process: until it hangs, crashes or has had nothing to do for long."""
        try:
            process = await _start(self._name)
        except OSError as error:
            self._cannot_load(str(error))
            return
        try:
            if await self._loads(process):
                with contextlib.suppress(TimeoutError):
                    while await self._decides(process, await self._next_question()):
                        pass
        finally:
            await _end(process)

    async def _next_question(self) -> _Question:
        async with asyncio.timeout(_IDLE_S):
            while not (question := await self._questions.get()).is_open:
                question.timer.cancel()
        return question

    async def _loads(self, process: Process) -> bool:
        if fault := await _first_reply(process):
            self._cannot_load(fault)
        else:
            self._on_load(self._name, "")
        return not fault

    def _cannot_load(self, detail: str) -> None:
        report_fault(self._name, "unloadable", detail)
        self._on_load(self._name, detail)
        self._broken_until = self._loop.time() + _RELOAD_S
        while not self._questions.empty():
            self._forfeit(self._questions.get_nowait(), "unloadable")

    async def _decides(self, process: Process, question: _Question) -> bool:
        """Whether the process is fit for another turn."""
        assert process.stdin
        turn, record, thinking_s = question.turn, question.record, question.seats.thinking_s
        encoded = turn.message.SerializeToString()
        process.stdin.write(HEADER.pack(len(encoded), thinking_s, turn.random.getrandbits(64)) + encoded)
        # In a league, quick answers can be too slow as well: each match pays for its wait in the queue.
        since = question.asked_at if is_of_league(turn) else self._loop.time()
        watch = self._loop.call_at(since + _SLOW_S, self._is_slow, process)
        try:
            self._take(await _reply(process, thinking_s), question)
        except (TimeoutError, ValueError, TypeError) as error:
            record.strikes += 1
            if record.strikes >= _STRIKES:
                record.rests_until = self._loop.time() + _REST_S
            self._forfeit(question, "late" if isinstance(error, TimeoutError) else "crashed")
            return False
        finally:
            watch.cancel()
            question.timer.cancel()
            self._slow.discard(process)
        record.strikes = 0
        return True

    def _take(self, reply: dict[str, Any], question: _Question) -> None:
        if "fault" in reply:
            kind = "raised" if reply["fault"] == "raised" else "illegal"
            self._forfeit(question, kind, str(reply.get("detail"))[:300])
            return
        kind, to, discards = reply.get("action", ())
        # The process has checked it, but the strategy can write to the same pipe.
        if question.turn.allows(action := Action(kind, to, tuple(discards))):
            question.answer(action)
        else:
            self._forfeit(question, "illegal")

    def _is_slow(self, process: Process) -> None:
        self._slow.add(process)
        self._keep_one_free()


async def loading_fault(name: str) -> str:
    """Why the plug-in cannot load, or "". It is tried in a process of its own."""
    try:
        process = await _start(name)
    except OSError as error:
        return str(error)
    try:
        return await _first_reply(process)
    finally:
        await _end(process)


async def _start(name: str) -> Process:
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "poque.bots.plugin_host", name),
        env={variable: os.environ[variable] for variable in _INHERITED if variable in os.environ},
        stdin=PIPE,
        stdout=PIPE,
        # What it prints may name its cards, so it stays out of the logs.
        stderr=DEVNULL,
        process_group=0,
    )


async def _end(process: Process) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    await process.wait()


async def _first_reply(process: Process) -> str:
    """Why it could not load, or ""."""
    try:
        reply = await _reply(process, LOADING_S)
    except (TimeoutError, ValueError):
        return "Its process ended or hung as it started."
    return str(reply.get("detail")) if "fault" in reply else ""


async def _reply(process: Process, within_s: float) -> dict[str, Any]:
    """Raises ValueError if the process has ended or makes no sense."""
    assert process.stdout
    async with asyncio.timeout(within_s):
        reply = json.loads(await process.stdout.readline())
    if not isinstance(reply, dict):
        raise ValueError("A reply is a JSON object.")
    return reply

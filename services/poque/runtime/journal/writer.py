"""The single writer: applies commands to machines in memory, commits in batches, and only then answers."""

import asyncio
import contextlib
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, ClassVar, Generic, TypeVar

from prometheus_client import Counter, Gauge, Histogram

from poque.errors import Code, Refusal
from poque.runtime.cluster.leases import Leases, shard_of
from poque.runtime.cluster.presence import BEAT_MS, LAPSE_MS
from poque.runtime.journal.answers import Answer, Deliver
from poque.runtime.journal.gathering import LONGEST_WAIT_S, Gathering
from poque.runtime.journal.journaled_machine import JournaledMachine, M
from poque.runtime.journal.machine import Step
from poque.runtime.journal.store import Fenced, Store
from poque.runtime.process.clock import now_ms, steady_ms
from poque.runtime.process.service import Service
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.redis.feed import closing_writes
from poque.runtime.redis.writes import Write
from poque.wire.errors import error_to_proto
from poque.wire.event_batch import EventBatch
from poque.words import some_of

E = TypeVar("E")

# How long a dormant machine stays in memory after its last call.
_IDLE_MS = 5_000
# A large field's tables are loaded and rebuilt a few at a time, so that heartbeats go on between.
_KEYS_A_LOAD, _REBUILDS_AT_ONCE = 500, 16
_FAULT = Refusal(Code.INTERNAL, "INTERNAL", "The platform failed on this request, and changed nothing.")

COMMIT_SECONDS = Histogram("poque_commit_seconds", "Time to commit one batch to Redis")
LEASE_CHANGES = Counter("poque_lease_changes", "Shards that this replica gained or gave up", ["change"])
MACHINES = Gauge("poque_machines", "Tables, or tournaments and series, that this replica holds in memory")


@dataclass(slots=True)
class _Commit:
    machines: dict[str, JournaledMachine[Any]] = field(default_factory=dict)
    # By tournament.
    feeds: defaultdict[str, list[EventBatch]] = field(default_factory=lambda: defaultdict(list))
    writes: list[Write] = field(default_factory=list)
    answers: list[tuple[Deliver, Answer]] = field(default_factory=list)
    effects: list[tuple[str, Any]] = field(default_factory=list)


class Writer(ABC, Generic[M, E]):
    """A service says how its machines are made, resumed and timed, and how their effects are run."""

    # How long Redis keeps a dormant machine. None is for good.
    keep_dormant_ms: ClassVar[int | None] = None

    @abstractmethod
    def restore(self, key: str, snapshot: bytes) -> M:
        """The machine that gave this snapshot, or a blank one if it is empty."""

    @abstractmethod
    def resume(self, key: str, machine: M, down_since_ms: int) -> None:
        """A live machine was taken over, or has sat through an outage. Tell it so.

        A time in the future is what the clock read before it was set back.
        """

    @abstractmethod
    def deadline_came(self, key: str, machine: M) -> None:
        """Tell the machine the time. If its deadline stays in the past, this is called again a beat later."""

    @abstractmethod
    def run_effect(self, key: str, effect: E) -> None:
        """Start what a committed step asked for."""

    def resume_after_stall(self, key: str, machine: M, down_since_ms: int) -> None:
        """The outage was this replica's own, or its clock was stepped. Its effects are still under way."""
        self.resume(key, machine, down_since_ms)

    def stamp(self, machine: M, command: bytes, now: int) -> bytes:
        """A new command as it is applied and journalled. One that is replayed does not come this way."""
        return command

    def __init__(self, service: Service) -> None:
        self.machines: dict[str, JournaledMachine[M]] = {}
        self._directory = service.directory
        self._leases = Leases(service.redis, service.directory)
        self._store = Store(service.redis, service.role, self.keep_dormant_ms)
        self._pending = _Commit()
        self._gathering = Gathering()
        # Calls for machines that are not in memory yet.
        self._parked: dict[str, list[tuple[bytes, int, Deliver | None]]] = {}
        self._work = asyncio.Event()
        self._directory_is_new = False
        self._leaving = False
        # When we last minded the clock, and when last with all the time given back by then committed.
        self._beat_ms = self._committed_ms = now_ms()
        # Only a step of the wall clock, or a suspend, changes this.
        self._clock_offset_ms = self._beat_ms - steady_ms()
        self._applied_ms = 0
        # When this replica lost its leases to an outage, until it has them back.
        self._lost_ms: int | None = None
        self._has_claimed = False
        self._problems = service.problems
        # Live keys whose machines cannot be rebuilt.
        self._unreadable: set[str] = set()
        self._directory.listeners.append(self._directory_read)
        self._running = service.spawn(self._run())
        service.on_leaving.append(self._hand_over)
        service.ready_when.append(lambda: self._leases.share() <= set(self._leases.held))
        MACHINES.set_function(lambda: len(self.machines))

    @property
    def is_in_doubt(self) -> bool:
        """It has been stalled or cut off for so long that its leases may be another's by now."""
        return now_ms() - self._beat_ms >= LAPSE_MS

    def submit(self, key: str, command: bytes, call_id: int = 0, deliver: Deliver | None = None) -> None:
        """Applies a command. The answer is delivered once all that came before it is committed."""
        if (journaled := self.machines.get(key)) is not None:
            self._apply(journaled, command, call_id, deliver)
        elif shard_of(key) in self._leases.held:
            self._parked.setdefault(key, []).append((command, call_id, deliver))
        elif deliver:
            deliver(Answer(call_id, elsewhere=True))
        self._work.set()

    def _apply(
        self, journaled: JournaledMachine[M], command: bytes, call_id: int, deliver: Deliver | None
    ) -> None:
        journaled.used_ms = now = now_ms()
        if now != self._applied_ms:
            self._applied_ms = now
            if abs(now - steady_ms() - self._clock_offset_ms) >= LAPSE_MS:
                self._mind_the_clock(now)
        command = self.stamp(journaled.machine, command, now)
        try:
            step = journaled.machine.apply(command, now)
        except Exception as error:
            if not isinstance(error, Refusal):
                log.exception("a command failed", key=journaled.key)
                journaled.rebuild()
            if deliver:
                refusal = error if isinstance(error, Refusal) else _FAULT
                self._pending.answers.append((deliver, Answer(call_id, error=error_to_proto(refusal))))
            return

        if step.changed:
            journaled.record(command, now, compact=step.compact)
        self._stage(journaled, step)
        if deliver and step.refusal:
            self._pending.answers.append((deliver, Answer(call_id, error=error_to_proto(step.refusal))))
        elif deliver and step.reply is not None:
            self._pending.answers.append((deliver, Answer(call_id, step.reply, journaled.version)))
        elif deliver:
            journaled.waiting.append((call_id, deliver))
        self._set_timer(journaled, now, now)

    def _stage(self, journaled: JournaledMachine[M], step: Step[E]) -> None:
        pending = self._pending
        if step.changed or step.batches or step.writes:
            pending.machines[journaled.key] = journaled
        for batch in step.batches:
            batch.version = journaled.version
            pending.feeds[journaled.tournament_id].append(batch)
            if batch.last:
                pending.writes += closing_writes(journaled.tournament_id)
        pending.writes += step.writes
        for effect in step.effects:
            pending.effects.append((journaled.key, effect))
        if step.late_reply is not None:
            for call_id, deliver in journaled.waiting:
                pending.answers.append((deliver, Answer(call_id, step.late_reply, journaled.version)))
            journaled.waiting.clear()

    def _set_timer(self, journaled: JournaledMachine[M], now: int, earliest_ms: int) -> None:
        """A timer that is early stays, and is set again when it fires: most deadlines never come."""
        deadline_ms = journaled.machine.deadline_ms
        if deadline_ms is None or (journaled.timer and journaled.timer_ms <= deadline_ms):
            return
        journaled.stop_timer()
        journaled.timer_ms = max(deadline_ms, earliest_ms)
        # The loop's clock does not follow the wall clock through a suspend or a correction.
        wait_ms = min(journaled.timer_ms - now, 10_000)
        journaled.timer = asyncio.get_running_loop().call_later(wait_ms / 1000, self._timer_fired, journaled)

    def _timer_fired(self, journaled: JournaledMachine[M]) -> None:
        journaled.timer = None
        now, deadline_ms = now_ms(), journaled.machine.deadline_ms
        if deadline_ms is None or deadline_ms > now:
            self._set_timer(journaled, now, now)
            return
        # After a stall, first learn whether it was an outage whose time must be given back.
        if not self.is_in_doubt:
            self.deadline_came(journaled.key, journaled.machine)
        if journaled.machine.deadline_ms == deadline_ms:
            journaled.stop_timer()
            self._set_timer(journaled, now, now + BEAT_MS)

    def _directory_read(self) -> None:
        self._directory_is_new = True
        self._work.set()

    async def _run(self) -> None:
        """Leases, loads and commits take turns in this one task, so that none sees another half done."""
        while not self._leaving or self._leases.held:
            await self._work.wait()
            await self._gather()
            self._work.clear()
            try:
                await self._commit()
                if self._directory_is_new:
                    self._directory_is_new = False
                    await self._tend()
                if self._parked:
                    await self._load(list(islice(self._parked, _KEYS_A_LOAD)))
            except (Fenced, *STORAGE_ERRORS) as error:
                # Memory may be ahead of Redis. Claim afresh, which fences off any write still on its way.
                if self._leases.held:
                    log.warning("leases lost", cause=type(error).__name__, detail=str(error))
                    LEASE_CHANGES.labels("lost").inc(len(self._leases.held))
                self._lost_ms = self._lost_ms or self._committed_ms
                self._send_elsewhere(self._pending)
                self._pending = _Commit()
                self._drop(set(self._leases.held))

    async def _gather(self) -> None:
        machines, wanted = self._pending.machines, self._gathering.wanted(steady_ms())
        if 0 < len(machines) < wanted:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(LONGEST_WAIT_S):
                    while len(machines) < wanted:
                        self._work.clear()
                        await self._work.wait()
        self._gathering.note(machines)

    async def _commit(self, leases: dict[int, bytes] | None = None) -> None:
        pending, self._pending, beat_ms = self._pending, _Commit(), self._beat_ms
        if pending.machines:
            began = time.perf_counter()
            try:
                await self._store.commit(
                    leases or self._leases.held, pending.machines.values(), pending.feeds, pending.writes
                )
            except BaseException:
                self._send_elsewhere(pending)
                raise
            COMMIT_SECONDS.observe(time.perf_counter() - began)
        self._committed_ms = beat_ms
        for deliver, answer in pending.answers:
            deliver(answer)
        for key, effect in pending.effects:
            self.run_effect(key, effect)

    @staticmethod
    def _send_elsewhere(pending: _Commit) -> None:
        for deliver, answer in pending.answers:
            deliver(Answer(answer.call_id, elsewhere=True))

    async def _tend(self) -> None:
        if self._leases.taken():
            raise Fenced
        now = now_ms()
        self._mind_the_clock(now)

        share = frozenset() if self._leaving else self._leases.share()
        if surplus := self._leases.held.keys() - share:
            await self._release(surplus)
        # One that is outside our share is claimed so that it can be released, at the next beat.
        if wanted := (share | self._leases.unsettled) - self._leases.held.keys():
            await self._claim(wanted)

        self._store.forget_feeds_except({journaled.tournament_id for journaled in self.machines.values()})
        for journaled in [journaled for journaled in self.machines.values() if not journaled.listed]:
            if (
                now - journaled.used_ms > _IDLE_MS
                and journaled.key not in self._pending.machines
                and not journaled.waiting
            ):
                del self.machines[journaled.key]

    def _mind_the_clock(self, now: int) -> None:
        """A leap forward is an outage, whether we stalled or the clock was stepped."""
        last_ms, self._beat_ms, self._clock_offset_ms = self._beat_ms, now, now - steady_ms()
        if abs(now - last_ms) >= LAPSE_MS:
            self._resume_all(self.resume_after_stall, list(self.machines.values()), last_ms)

    def _note_unreadable(self, keys: set[str]) -> None:
        self._unreadable = keys
        message = f"These cannot be loaded, so they stand still: {some_of(sorted(keys))}. The log says why."
        self._problems.set("UNREADABLE_DATA", message if keys else None)

    async def _claim(self, shards: Collection[int]) -> None:
        claimed = await self._leases.claim(shards)
        if not claimed:
            return
        claimed_ms, lost_ms = now_ms(), self._lost_ms
        self._leases.held.update({shard: lease for shard, (lease, _) in claimed.items()})
        keys = await self._store.live_keys(claimed)
        async for journaled in self._read_machines(keys):
            self.machines[journaled.key] = journaled
            tended_ms = claimed_ms - claimed[journaled.shard][1]
            # Only a replica that is starting takes a time in the future for a clock that was set back. One
            # that was running has seen for itself whether its own was.
            if self._has_claimed or tended_ms < claimed_ms + LAPSE_MS:
                tended_ms = min(tended_ms, lost_ms or claimed_ms, claimed_ms)
            self._resume_all(self.resume, [journaled], tended_ms)
            self._unpark(journaled)
        self._lost_ms, self._has_claimed = None, True
        self._note_unreadable(self._unreadable | (set(keys) - self.machines.keys()))
        LEASE_CHANGES.labels("gained").inc(len(claimed))
        log.info("leases gained", shards=len(claimed), machines=len(keys))

    async def _release(self, shards: set[int]) -> None:
        leases = dict(self._leases.held)
        for journaled in self.machines.values():
            # A snapshot spares the next holder, perhaps a later release, from replaying commands.
            if journaled.shard in shards and journaled.listed and journaled.compact():
                self._pending.machines[journaled.key] = journaled
        self._drop(shards)
        await self._commit(leases)
        await self._leases.release({shard: leases[shard] for shard in shards})
        LEASE_CHANGES.labels("released").inc(len(shards))
        log.info("leases released", shards=len(shards))

    def _drop(self, shards: set[int]) -> None:
        self._leases.drop(shards)
        self._note_unreadable({key for key in self._unreadable if shard_of(key) not in shards})
        for journaled in [journaled for journaled in self.machines.values() if journaled.shard in shards]:
            del self.machines[journaled.key]
            journaled.stop_timer()
            for call_id, deliver in journaled.waiting:
                deliver(Answer(call_id, elsewhere=True))
        for key in [key for key in self._parked if shard_of(key) in shards]:
            for command, call_id, parked_deliver in self._parked.pop(key):
                self.submit(key, command, call_id, parked_deliver)

    async def _load(self, keys: list[str]) -> None:
        async for journaled in self._read_machines(keys):
            self.machines[journaled.key] = journaled
            self._unpark(journaled)
        self._work.set()

    async def _read_machines(self, keys: list[str]) -> AsyncIterator[JournaledMachine[M]]:
        for count, (key, journal) in enumerate(zip(keys, await self._store.journals(keys), strict=True), 1):
            if count % _REBUILDS_AT_ONCE == 0:
                await asyncio.sleep(0)
            try:
                journaled = JournaledMachine(key, journal, self.restore)
            except Exception as error:
                # It stays in Redis as it is, and takes no other machine down with it.
                log.exception("a stored machine cannot be rebuilt", key=key)
                fault = error if isinstance(error, Refusal) and error.code is Code.INTERNAL else _FAULT
                for _, call_id, deliver in self._parked.pop(key, ()):
                    if deliver:
                        deliver(Answer(call_id, error=error_to_proto(fault)))
            else:
                yield journaled

    def _unpark(self, journaled: JournaledMachine[M]) -> None:
        for command, call_id, deliver in self._parked.pop(journaled.key, ()):
            self._apply(journaled, command, call_id, deliver)

    def _resume_all(
        self, resume: Callable[[str, M, int], None], machines: list[JournaledMachine[M]], down_since_ms: int
    ) -> None:
        for journaled in machines:
            if not journaled.machine.dormant:
                resume(journaled.key, journaled.machine, down_since_ms)
                journaled.stop_timer()
                self._set_timer(journaled, now_ms(), 0)

    async def _hand_over(self) -> None:
        self._leaving = True
        self._directory_read()
        await self._running

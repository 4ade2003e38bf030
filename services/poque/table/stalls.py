"""Notices tables that wait for the platform, and not for a player or the next hand."""

import asyncio
from collections import Counter
from collections.abc import Mapping

from poque.runtime.journal.journaled_machine import JournaledMachine
from poque.runtime.process.clock import now_ms
from poque.runtime.process.problems import Problems
from poque.table.machine import Table
from poque.words import some_of

_LOOK_EVERY_S = 1
# Counted in looks and not by the clock, which may be stepped.
_LOOKS = 4


async def watch_for_stalls(tables: Mapping[str, JournaledMachine[Table]], problems: Problems) -> None:
    looks: Counter[tuple[str, int]] = Counter()
    while True:
        await asyncio.sleep(_LOOK_EVERY_S)
        now = now_ms()
        waiting = [
            (key, journaled.version)
            for key, journaled in tables.items()
            if journaled.machine.live and (journaled.machine.deadline_ms or 0) < now
        ]
        looks = Counter({state: looks[state] + 1 for state in waiting})
        stalled = [
            f"{key} (for {_awaited(tables[key].machine)})"
            for (key, _), count in sorted(looks.items())
            if count >= _LOOKS
        ]
        problems.set(
            "TABLE_STALLED", f"These tables are kept waiting: {some_of(stalled)}." if stalled else None
        )


def _awaited(table: Table) -> str:
    if table.live is None or table.deadline_ms is not None:
        return "a service that the turn needs"
    return "the dealer" if table.live.hand.awaits == "cards" else "the evaluator"

"""Takes a command to the replica that holds its series."""

import asyncio

from poque.errors import Refusal
from poque.internal.v1.season_pb2 import SeriesAnswer, SeriesCommand
from poque.runtime.journal.router import Router
from poque.runtime.rpc.ids import ID
from poque.tournament.series import keys
from poque.tournament.series.machine import BUSY, not_found
from poque.v1.season_pb2 import Series
from poque.wire.errors import error_from_proto

# A series is busy for the few commits that it takes to open an occurrence.
_WAITS_S = (0.02, 0.05, 0.1, 0.3, 1.0)


def checked_series_id(series_id: str) -> str:
    if not ID.fullmatch(series_id):
        raise not_found(series_id)
    return series_id


async def ask_series(router: Router, series_id: str, command: SeriesCommand) -> Series:
    key = keys.machine(checked_series_id(series_id))
    waits_s = iter(_WAITS_S)
    while True:
        try:
            answer = SeriesAnswer.FromString((await router.call(key, command.SerializeToString())).reply)
        except Refusal as refusal:
            if refusal.reason != BUSY or (wait_s := next(waits_s, None)) is None:
                raise
            await asyncio.sleep(wait_s)
            continue
        if answer.HasField("error"):
            raise error_from_proto(answer.error)
        return answer.series

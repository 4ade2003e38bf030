"""The night's date on ledger lines. It is looked up as they are read, since a night may be moved."""

from collections.abc import Sequence
from typing import Any

from poque.tournament import keys
from poque.tournament.past.archive import Archive
from poque.v1.season_pb2 import LedgerLine
from poque.v1.tournament_pb2 import Tournament
from poque.wire.dates import date_of


async def date_lines(lines: Sequence[LedgerLine], redis: Any, archive: Archive) -> None:
    ids = list({line.tournament_id for line in lines} - {""})
    here = await redis.hmget(keys.SUMMARIES, ids) if ids else []
    found = {id: summary for id, summary in zip(ids, here, strict=True) if summary}
    found |= await archive.summaries([id for id in ids if id not in found])
    nights = {id: Tournament.FromString(summary) for id, summary in found.items()}
    for line in lines:
        line.date = date_of(nights.get(line.tournament_id, Tournament()), line.time.ToMilliseconds())

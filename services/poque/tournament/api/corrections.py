"""CorrectionService: changes after the end, and how far an erasure has come."""

import asyncio
from typing import Any

from redis.asyncio import Redis

from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.runtime.process.clock import now_ms
from poque.runtime.process.credentials import HOUSE
from poque.runtime.redis.erasures import Erasures, Stage
from poque.runtime.redis.members import Members, ids_of
from poque.runtime.rpc.ids import reused_request_id, with_request_id
from poque.runtime.rpc.rights import director
from poque.tournament import keys
from poque.tournament.api.correction_preview import preview
from poque.tournament.api.routing import Tournaments, derived_id
from poque.tournament.commands import receipts
from poque.tournament.commands.requests import check_reason
from poque.tournament.machine.corrections import check_points, require_reason
from poque.v1 import correction_pb2 as api
from poque.v1.correction_pb2_grpc import CorrectionServiceServicer
from poque.v1.season_pb2 import LedgerLine
from poque.wire.plan import timestamp

_STATES = {
    Stage.CHAT: api.ERASURE_STATE_RECORDS,
    Stage.TOURNAMENTS: api.ERASURE_STATE_RECORDS,
    Stage.ARCHIVE: api.ERASURE_STATE_ARCHIVE,
    Stage.LOG: api.ERASURE_STATE_LOG,
    None: api.ERASURE_STATE_DONE,
}

# Writes the two lines once. Gives the receipt: the request's digest, its time, and the balance after it.
# The last of ARGV are the accounts whose sums make up that balance.
_ADJUST = f"""
local receipt, balances, ledger, house_ledger = unpack(KEYS)
local digest, now, account, points, line, house_points, house_line = unpack(ARGV)
local earlier = redis.call('GET', receipt)
if earlier then return earlier end
redis.call('RPUSH', ledger, line)
redis.call('RPUSH', house_ledger, house_line)
redis.call('HINCRBY', balances, account, points)
redis.call('HINCRBY', balances, '{HOUSE}', house_points)
local words = {{digest, now}}
for i = 8, #ARGV do words[#words + 1] = redis.call('HGET', balances, ARGV[i]) or '0' end
redis.call('SET', receipt, table.concat(words, ' '), 'PX', {receipts.WINDOW_MS})
return table.concat(words, ' ')
"""


class Corrections(CorrectionServiceServicer):
    def __init__(self, tournaments: Tournaments, redis: Redis) -> None:
        self._tournaments = tournaments
        self._members, self._erasures = Members(redis), Erasures(redis)
        self._adjust = redis.register_script(_ADJUST)

    async def VoidTournament(
        self, request: api.VoidTournamentRequest, context: Any
    ) -> api.VoidTournamentResponse:
        return await self._tournaments.ask(request, api.VoidTournamentResponse, director())

    async def DisqualifyAfterEnd(
        self, request: api.DisqualifyAfterEndRequest, context: Any
    ) -> api.DisqualifyAfterEndResponse:
        return await self._tournaments.ask(request, api.DisqualifyAfterEndResponse, director())

    async def AdjustEntry(self, request: api.AdjustEntryRequest, context: Any) -> api.AdjustEntryResponse:
        return await self._tournaments.ask(request, api.AdjustEntryResponse, director())

    async def PreviewCorrection(
        self, request: api.PreviewCorrectionRequest, context: Any
    ) -> api.PreviewCorrectionResponse:
        director()
        state = await self._tournaments.call(request.tournament_id, TournamentCommand(get_state=True))
        return await asyncio.to_thread(preview, state.reply, request, now_ms())

    async def AdjustBalance(
        self, request: api.AdjustBalanceRequest, context: Any
    ) -> api.AdjustBalanceResponse:
        caller, reason = director(), request.reason.strip()
        check_reason(reason)
        require_reason(reason)
        check_points(request.points)
        account, now = await self._members.one(request.account_id), now_ms()
        common: dict[str, Any] = {"kind": "adjustment", "reason": reason, "actor": caller.name}
        line = LedgerLine(time=timestamp(now), points=request.points, **common)
        house_line = LedgerLine(time=line.time, points=-line.points, for_account_id=account.id, **common)
        digest = receipts.digest(with_request_id(request)).hex()
        receipt = await self._adjust(
            [
                keys.adjustment_receipt(derived_id(caller, request.request_id)),
                keys.BALANCES,
                keys.ledger(account.id),
                keys.ledger(HOUSE),
            ],
            [
                *(digest, now, account.id),
                *(line.points, line.SerializeToString(), house_line.points, house_line.SerializeToString()),
                *ids_of(account),
            ],
        )
        first_digest, time_ms, *sums = receipt.decode().split()
        if first_digest != digest:
            raise reused_request_id()
        line.time.FromMilliseconds(int(time_ms))
        return api.AdjustBalanceResponse(line=line, balance=sum(map(int, sums)))

    async def GetErasure(self, request: api.GetErasureRequest, context: Any) -> api.GetErasureResponse:
        director()
        account = await self._members.one(request.account_id)
        if not account.erased:
            return api.GetErasureResponse(state=api.ERASURE_STATE_NOT_ERASED)
        stages = [await self._erasures.stage_of(each) for each in ids_of(account)]
        return api.GetErasureResponse(state=min(_STATES[stage] for stage in stages))

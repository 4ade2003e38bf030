"""FairPlayService. It has a thread and a connection of its own, so no other work waits behind a report."""

import asyncio
import math
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from poque.archive.database import Choice, Database
from poque.archive.drain import Drain
from poque.archive.fair_play.choices import Play
from poque.archive.fair_play.findings import Findings, Pair
from poque.archive.fair_play.scope import tournaments_meant
from poque.errors import BadInput, Code, Refusal
from poque.internal.v1.table_pb2 import HandRecord
from poque.rules.cards import names
from poque.runtime.process.service import Service
from poque.runtime.redis.members import Members
from poque.runtime.rpc.rights import director
from poque.v1 import fair_play_pb2 as api
from poque.v1.account_pb2 import Account
from poque.v1.fair_play_pb2_grpc import FairPlayServiceServicer
from poque.v1.settings_pb2 import Member

USUAL_PAIRS, MOST_PAIRS = 10, 100
# Well within the gateway's wait for an answer.
_ANSWER_S = 15
# How long a report that is ready waits for its caller to ask again.
_KEPT_S = 60
_HANDS_A_READ = 200

# How many hands were read, and what was found.
_Report = tuple[int, Findings]


class FairPlay(FairPlayServiceServicer):
    def __init__(self, service: Service, drain: Drain) -> None:
        self._peers, self._members, self._drain = service.peers, Members(service.redis), drain
        self._file = service.settings.archive
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="fair-play")
        self._closed = threading.Event()
        # By their tournaments' ids.
        self._reports: dict[tuple[str, ...], asyncio.Task[_Report]] = {}

    def close(self) -> None:
        self._closed.set()
        self._thread.shutdown(cancel_futures=True)

    async def GetFairPlayReport(
        self, request: api.GetFairPlayReportRequest, context: object
    ) -> api.GetFairPlayReportResponse:
        director()
        if request.most_pairs < 0:
            raise BadInput("most_pairs cannot be negative.")
        ids = await tournaments_meant(self._peers, request)
        hands, findings = await self._report_on(tuple(ids))
        pairs = findings.pairs[: request.most_pairs or USUAL_PAIRS]
        accounts = await self._members.current(id for pair in pairs for id in (pair.giver, pair.taker))
        return api.GetFairPlayReportResponse(
            tournament_ids=ids,
            hands_read=hands,
            pairs_compared=findings.compared,
            pairs=[_message(pair, accounts) for pair in pairs],
        )

    async def _report_on(self, ids: tuple[str, ...]) -> _Report:
        if ids not in self._reports and all(each.done() for each in self._reports.values()):
            self._reports[ids] = asyncio.create_task(self._make(ids))
            self._reports[ids].add_done_callback(
                lambda task: asyncio.get_running_loop().call_later(_KEPT_S, self._forget, ids, task)
            )
        if making := self._reports.get(ids):
            await asyncio.wait([making], timeout=_ANSWER_S)
        if not (making and making.done()):
            whose = "This report is still" if making else "Another report is"
            raise Refusal(Code.RESOURCE_EXHAUSTED, "ARCHIVE_BUSY", f"{whose} being made. Ask again shortly.")
        self._forget(ids, making)
        return making.result()

    def _forget(self, ids: tuple[str, ...], making: asyncio.Task[_Report]) -> None:
        if self._reports.get(ids) is making:
            del self._reports[ids]

    async def _make(self, ids: Sequence[str]) -> _Report:
        loop, play = asyncio.get_running_loop(), Play()
        try:
            await self._drain.catch_up()
            with self._drain.keeper.using():
                await loop.run_in_executor(self._thread, play.add, self._records(ids))
        except sqlite3.OperationalError as error:
            message = f"The archive cannot use its disk ({error}). Tell its operator."
            raise Refusal(Code.UNAVAILABLE, "UNAVAILABLE", message) from None
        accounts = await self._members.current(
            id for each in play.choices for id in (each.player, each.rival)
        )
        members = {id: account.id for id, account in accounts.items()}
        return play.hands, await loop.run_in_executor(self._thread, _weigh, play, members)

    def _records(self, ids: Sequence[str]) -> Iterator[HandRecord]:
        """In short reads, which hold up no checkpoint."""
        with closing(Database(self._file)) as database:
            for choice in map(Choice, ids):
                span = database.span(choice)
                while not self._closed.is_set() and (rows := database.read(choice, span, _HANDS_A_READ)):
                    yield from (record for _, record in rows)
                    span = span._replace(first=rows[-1][0] + 1)


def _weigh(play: Play, members: Mapping[str, str]) -> Findings:
    from poque.archive.fair_play.pairs import weigh  # it needs NumPy, which most archives never load

    return weigh(play, members, MOST_PAIRS)


def _message(pair: Pair, accounts: Mapping[str, Account]) -> api.OddPair:
    giver, taker = (
        Member(account_id=each.id, name=each.name, bot=each.bot)
        for each in (accounts[pair.giver], accounts[pair.taker])
    )
    return api.OddPair(
        from_member=giver,
        to_member=taker,
        chance=pair.chance,
        flagged=pair.flagged,
        evidence=pair.evidence / math.log(10),
        contested_pots=pair.pots,
        net_bets=pair.net_bets,
        tallies=[api.DeedTally(**tally._asdict()) for tally in pair.tallies],
        odd_hands=[
            api.OddHand(
                tournament_id=scene.tournament_id,
                table=scene.table,
                hand_number=scene.hand,
                round=scene.round,
                deed=deed,
                usual=usual,
                from_cards=names(scene.cards),
                to_cards=names(scene.rivals_cards),
                board=names(scene.board),
            )
            for deed, _, usual, scene in pair.looks
        ],
    )

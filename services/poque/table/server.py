"""The table service's process: tables under the single writer, with the dealer and the evaluator on call."""

import asyncio
from collections.abc import Iterable
from functools import partial

from prometheus_client import Counter, Gauge

from poque.internal.v1.dealer_pb2 import PackWanted, Shuffled, ShuffleRequest, ShuffleResponse
from poque.internal.v1.showdown_pb2 import JudgeRequest, JudgeResponse, Showdown, Verdict
from poque.internal.v1.table_pb2 import Judged, TableCommand
from poque.runtime.cluster.presence import CUT, RUNNER, Member, crew_name
from poque.runtime.journal.exchange import serve_writer
from poque.runtime.journal.writer import Writer
from poque.runtime.process.clock import now_ms
from poque.runtime.process.service import Service
from poque.runtime.process.settings import Settings
from poque.runtime.process.telemetry import log
from poque.runtime.rpc.batcher import Batcher
from poque.table.effects import Effect, ShowdownWanted
from poque.table.machine import Table
from poque.table.outages import Ruling, ruling
from poque.table.stalls import watch_for_stalls

ACTIONS = Counter("poque_actions", "Players' actions, counted when their hand ends")
TIMEOUTS = Counter("poque_timeouts", "Turns that the clock answered, counted when their hand ends")
HANDS = Counter("poque_hands", "Hands played")
TABLES = Gauge("poque_tables", "Open tables that this replica holds")

_RESUME = TableCommand(resume=True).SerializeToString()
_TIME_UP = TableCommand(time_up=True).SerializeToString()
_ASK_AGAIN_S = 1


class Tables(Writer[Table, Effect]):
    # A broken table is remembered for long enough to refuse any order that was delayed on its way.
    keep_dormant_ms = 24 * 3_600_000

    def __init__(self, service: Service) -> None:
        super().__init__(service)
        self._dealer: Batcher[PackWanted, Shuffled] = Batcher(
            service.peers,
            "dealer",
            "/poque.internal.v1.DealerService/Shuffle",
            lambda packs: ShuffleRequest(packs=packs),
            lambda response: ShuffleResponse.FromString(response).packs,
        )
        self._evaluator: Batcher[Showdown, Verdict] = Batcher(
            service.peers,
            "evaluator",
            "/poque.internal.v1.ShowdownService/Judge",
            lambda showdowns: JudgeRequest(showdowns=showdowns),
            lambda response: JudgeResponse.FromString(response).verdicts,
        )
        # When a cut link last kept a player's action, and a house bot's, from us.
        self._cut_ms = self._bots_cut_ms = 0
        service.directory.listeners.insert(0, self._note_cuts)
        service.spawn(self._dealer.run())
        service.spawn(self._evaluator.run())
        service.spawn(watch_for_stalls(self.machines, service.problems))
        TABLES.set_function(lambda: sum(journaled.listed for journaled in list(self.machines.values())))

    def restore(self, key: str, snapshot: bytes) -> Table:
        return Table(key, snapshot)

    def resume(self, key: str, machine: Table, down_since_ms: int) -> None:
        self.submit(key, _RESUME)

    def deadline_came(self, key: str, machine: Table) -> None:
        live, members = machine.live, self._directory.members
        if live is None or live.hand.turn is None:
            self.submit(key, _TIME_UP)
            return
        needed: list[Iterable[Member | None]] = [
            [members["table"].get(self._directory.replica)],
            members["gateway"].values(),
            # A player who has lost his stream cannot open another without the tournament service.
            members["tournament"].values(),
        ]
        if crew := live.crews[live.hand.turn]:
            needed.append([members[RUNNER].get(crew_name(machine.tournament_id, crew))])
        cut_ms = max(self._cut_ms, self._bots_cut_ms if crew else 0)
        match ruling(live.clocks, (filter(None, group) for group in needed), cut_ms):
            case Ruling.TIME_IS_UP:
                self.submit(key, _TIME_UP)
            case Ruling.START_AGAIN:
                self.submit(key, _RESUME)

    def run_effect(self, key: str, effect: Effect) -> None:
        if isinstance(effect, PackWanted):
            self._dealer.ask(effect, partial(self._shuffled, key))
        elif isinstance(effect, ShowdownWanted):
            self._evaluator.ask(effect.showdown, partial(self._judged, key, effect.hand))
        else:
            HANDS.inc()
            ACTIONS.inc(effect.actions)
            TIMEOUTS.inc(effect.timeouts)

    def _note_cuts(self) -> None:
        directory, now = self._directory, now_ms()
        # Left in the future by a clock that was set back, they would begin every turn again for hours.
        self._cut_ms, self._bots_cut_ms = min(self._cut_ms, now), min(self._bots_cut_ms, now)
        if any(directory.cut_off(callee, by="gateway") for callee in (directory.replica, "tournament")):
            self._cut_ms = now
        if directory.cut_off("gateway", by="bots"):
            self._bots_cut_ms = now

    def _shuffled(self, key: str, shuffled: Shuffled) -> None:
        if shuffled.HasField("error"):
            self._ask_again(key, shuffled.error.reason)
        else:
            self.submit(key, TableCommand(shuffled=shuffled).SerializeToString())

    def _judged(self, key: str, hand: int, verdict: Verdict) -> None:
        if verdict.HasField("error"):
            self._ask_again(key, verdict.error.reason)
        else:
            self.submit(key, TableCommand(judged=Judged(hand=hand, verdict=verdict)).SerializeToString())

    def _ask_again(self, key: str, reason: str) -> None:
        log.error("a hand is waiting on a refusal", table=key, reason=reason)
        asyncio.get_running_loop().call_later(_ASK_AGAIN_S, self.submit, key, _RESUME)


async def serve(settings: Settings) -> None:
    service = Service(
        "table", settings, watched=["dealer", "evaluator", "gateway", "tournament", RUNNER, CUT]
    )
    serve_writer(service, Tables(service))
    await service.run()

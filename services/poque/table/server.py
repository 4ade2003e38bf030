"""The table service's process: tables under the single writer, with the dealer and the evaluator on call."""

import asyncio
from collections.abc import Iterable
from functools import partial

from prometheus_client import Counter, Gauge

from poque.internal.v1.dealer_pb2 import PackWanted, Shuffled, ShuffleRequest, ShuffleResponse
from poque.internal.v1.luck_pb2 import LuckAnswer, LuckQuestion, MeasureRequest, MeasureResponse
from poque.internal.v1.showdown_pb2 import JudgeRequest, JudgeResponse, Showdown, Verdict
from poque.internal.v1.table_pb2 import Judged, Measured, TableCommand
from poque.runtime.cluster.presence import CUT, RUNNER, Member
from poque.runtime.journal.exchange import serve_writer
from poque.runtime.journal.writer import Writer
from poque.runtime.process.clock import now_ms
from poque.runtime.process.service import Service
from poque.runtime.process.settings import Settings
from poque.runtime.process.telemetry import log
from poque.runtime.rpc.batcher import Batcher
from poque.table.clocks import GRACE_MS
from poque.table.effects import Effect, LuckWanted, ShowdownWanted
from poque.table.interruptions import Interruptions
from poque.table.machine import Table
from poque.table.outages import Ruling, ruling
from poque.table.stalls import watch_for_stalls
from poque.wire.fields import Fields
from poque.wire.luck import MEASURE

ACTIONS = Counter("poque_actions", "Players' actions, counted when their hand ends")
TIMEOUTS = Counter("poque_timeouts", "Turns that the clock answered, counted when their hand ends")
REFUSED = Counter(
    "poque_refused_turns", "Turns with an illegal answer or a stand-in, counted when their hand ends"
)
HANDS = Counter("poque_hands", "Hands played")
TABLES = Gauge("poque_tables", "Open tables that this replica holds")

_COMMAND, _JUDGED = Fields(TableCommand), Fields(Judged)
_RESUME = TableCommand(resume=True).SerializeToString()
_TIME_UP = TableCommand(time_up=True).SerializeToString()
_HELD_UP = TableCommand(held_up=True).SerializeToString()
_ASK_AGAIN_S = 1
# Each costs far more than a showdown, and a batch that is slow to be answered is sent again.
_LUCKS_A_BATCH = 50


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
        self._luck: Batcher[LuckQuestion, LuckAnswer] = Batcher(
            service.peers,
            "evaluator",
            MEASURE,
            lambda questions: MeasureRequest(questions=questions),
            lambda response: MeasureResponse.FromString(response).answers,
            _LUCKS_A_BATCH,
        )
        self._interruptions = Interruptions(service.directory)
        service.directory.listeners.insert(0, lambda: self._interruptions.note(now_ms()))
        service.spawn(self._dealer.run())
        service.spawn(self._evaluator.run())
        service.spawn(self._luck.run())
        service.spawn(watch_for_stalls(self.machines, service.problems))
        TABLES.set_function(lambda: sum(journaled.listed for journaled in list(self.machines.values())))

    def restore(self, key: str, snapshot: bytes) -> Table:
        return Table(key, snapshot)

    def resume(self, key: str, machine: Table, down_since_ms: int) -> None:
        self.submit(key, _RESUME)

    def stamp(self, machine: Table, command: bytes, now: int) -> bytes:
        """Whether an answer was held up goes into the journal, since a replay has no heartbeats to go by."""
        if (live := machine.live) is None or not live.turn_id:
            return command
        held_up = self._interruptions.any_since(live.clocks.began_ms, live.crew_in_turn, now)
        return command + _HELD_UP if held_up else command

    def deadline_came(self, key: str, machine: Table) -> None:
        live, members = machine.live, self._directory.members
        if live is None or live.hand.turn is None:
            self.submit(key, _TIME_UP)
            return
        if now_ms() < live.clocks.deadline_ms + GRACE_MS:
            return
        needed: list[Iterable[Member | None]] = [
            [members["table"].get(self._directory.replica)],
            members["gateway"].values(),
            # A player who has lost his stream cannot open another without the tournament service.
            members["tournament"].values(),
        ]
        if crew := live.crew_in_turn:
            needed.append([members[RUNNER].get(crew)])
        cut_ms = self._interruptions.last_cut_ms(crew)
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
        elif isinstance(effect, LuckWanted):
            self._luck.ask(effect.question, partial(self._measured, key, effect.hand))
        else:
            HANDS.inc()
            ACTIONS.inc(effect.actions)
            if effect.timeouts or effect.refused:
                TIMEOUTS.inc(effect.timeouts)
                REFUSED.inc(effect.refused)

    def _shuffled(self, key: str, shuffled: Shuffled) -> None:
        if shuffled.HasField("error"):
            self._ask_again(key, shuffled.error.reason)
        else:
            self.submit(key, _COMMAND.shuffled.holding(shuffled))

    def _judged(self, key: str, hand: int, verdict: Verdict) -> None:
        if verdict.HasField("error"):
            self._ask_again(key, verdict.error.reason)
        else:
            self.submit(key, _COMMAND.judged.of(_JUDGED.hand[hand] + _JUDGED.verdict.holding(verdict)))

    def _measured(self, key: str, hand: int, luck: LuckAnswer) -> None:
        if luck.HasField("error"):
            self._ask_again(key, luck.error.reason)
        else:
            self.submit(key, TableCommand(measured=Measured(hand=hand, luck=luck)).SerializeToString())

    def _ask_again(self, key: str, reason: str) -> None:
        log.error("a hand is waiting on a refusal", table=key, reason=reason)
        asyncio.get_running_loop().call_later(_ASK_AGAIN_S, self.submit, key, _RESUME)


async def serve(settings: Settings) -> None:
    service = Service(
        "table", settings, watched=["dealer", "evaluator", "gateway", "tournament", RUNNER, CUT]
    )
    serve_writer(service, Tables(service))
    await service.run()

"""One seeded tournament, whose messages are delayed, reordered and repeated, and whose service crashes."""

import heapq
import itertools
import random
from collections import Counter, defaultdict
from typing import NamedTuple

from poque.errors import Code, Refusal
from poque.internal.v1.table_pb2 import TableCommand
from poque.internal.v1.tournament_pb2 import HandPlayed, TournamentCommand
from poque.rules.versions import LATEST
from poque.tournament.commands.dispatch import TournamentMachine
from poque.tournament.commands.orders import Kind
from poque.v1 import director_pb2
from poque.wire.plan import plan_to_proto
from tests.event_batches import events_in
from tests.simulation import people
from tests.simulation.blinds import Blinds
from tests.simulation.bounties import Bounties
from tests.simulation.checkers import CHECKERS
from tests.simulation.corrections import Corrections
from tests.simulation.formats import Rounds
from tests.simulation.night import NoShows, connection
from tests.simulation.plans import random_plan
from tests.simulation.satellites import Courier, SeatsWon
from tests.simulation.tables import SimulatedTable

MOST_STEPS = 100_000


class Applied(NamedTuple):
    """A command that changed the tournament, and what came of it."""

    kind: str
    command: TournamentCommand
    hands: dict  # the hands newly ordered, by table
    events: list
    writes: list


class World:
    def __init__(self, seed, entrants=None, rules_version=LATEST):
        self.rules_version = rules_version
        self.rng = rng = random.Random(seed)
        self.now_ms = 1_800_000_000_000
        self.entrants = entrants or round(2 * 250 ** (rng.random() ** 1.4))
        self.plan = random_plan(rng, self.entrants, self.now_ms)
        self.accounts = round(self.entrants * rng.choice([0, 0.3, 1, 1]))
        self.meddling = rng.choice([0, 0.01, 0.1]) * min(1, 20 / self.entrants)
        sleepers = rng.choice([0, 0, 0.1, 0.1, 0.1, 1])
        self.tables = defaultdict(lambda: SimulatedTable(rng, sleepers))
        self.machine = TournamentMachine("t", b"")
        self.snapshot, self.journal = b"", []
        self.queue, self.serials = [], itertools.count()
        self.blinds, self.bounties = Blinds(), Bounties()
        self.checkers = [*(checker() for checker in CHECKERS), self.blinds, self.bounties, Rounds()]
        self.courier = Courier(self)
        self.checkers += [NoShows(), SeatsWon(), self.courier]
        self.seen = Counter()

    def run(self):
        self.begin()
        return self.play_out()

    def begin(self):
        rng = self.rng
        request = director_pb2.CreateTournamentRequest(settings=plan_to_proto(self.plan))
        self.apply(
            TournamentCommand(caller=people.DIRECTOR, seed=str(rng.random()), create_tournament=request)
        )
        missing = rng.choice([0, 0.1, 0.3, 0.3, 0.9])
        for number in range(self.accounts):
            # Some come late, and are let in or not.
            delay_ms = rng.randrange(10_000) if rng.random() < 0.85 else rng.randrange(10_000, 25_000)
            self.wish(people.account(number), "register", people.registration(), delay_ms)
            if rng.random() >= missing:
                self.wish(people.account(number), "attend", connection(), delay_ms + rng.randrange(800, 6000))

    def play(self, steps):
        for _ in range(steps):
            if self.machine.dormant:
                break
            self.advance()
            self.meddle()

    def play_out(self):
        self.play(MOST_STEPS)
        t = self.machine.tournament
        assert t.over, "the tournament never ended"
        assert all(table.seating.closed for table in self.tables.values()), "a table was left open"
        self.crash()
        for checker in self.checkers:
            checker.at_end(self.machine.tournament)
        self.seen += self.correct()
        self.seen[t.phase.value] += 1
        self.seen.update(game.name for game in self.plan.resolved.games)
        return self.seen + self.blinds.seen + self.bounties.seen

    def correct(self):
        return Corrections(self).run()

    def advance(self):
        deadline_ms = self.machine.deadline_ms
        assert self.queue or deadline_ms is not None, "the tournament is waiting for nothing"
        # A timer may fire a little late, after messages that came later than its deadline.
        if deadline_ms is not None and (
            not self.queue or deadline_ms + self.rng.choice([0, 30]) <= self.queue[0][0]
        ):
            self.now_ms = max(self.now_ms, deadline_ms)
            self.apply(TournamentCommand(time_up=True))
        else:
            time_ms, _, handle, message = heapq.heappop(self.queue)
            self.now_ms = max(self.now_ms, time_ms)
            handle(message)

    def meddle(self):
        rng, t = self.rng, self.machine.tournament
        if rng.random() < min(0.2, 5 / self.entrants):
            self.wish(*people.player_wish(rng, t, self.accounts))
        if rng.random() < self.meddling:
            self.wish(*people.director_wish(rng, t, people.account(1000 + next(self.serials))))
        if rng.random() < 0.15 / self.entrants:
            self.snapshot, self.journal = self.machine.snapshot(), []
        if rng.random() < 0.1 / self.entrants:
            self.crash()
            # What was on its way to or from a table is lost with the process. People ask again.
            self.queue = [item for item in self.queue if item[2] == self.ask]
            heapq.heapify(self.queue)
            down_since_ms, self.now_ms = self.now_ms, self.now_ms + rng.choice([10, 3000, 100_000])
            self.apply(TournamentCommand(down_since_ms=down_since_ms))

    def crash(self):
        """A snapshot and the journal since must rebuild the very same tournament."""
        rebuilt = TournamentMachine("t", self.snapshot)
        for command, now_ms in self.journal:
            rebuilt.apply(command, now_ms)
        self.snapshot, self.journal = rebuilt.snapshot(), []
        assert self.snapshot == self.machine.snapshot(), "the journal rebuilt another tournament"
        self.machine = TournamentMachine("t", self.snapshot)
        self.seen["crash"] += 1

    def post(self, handle, message, delay_ms=0):
        for _ in range(2 if self.rng.random() < 0.05 else 1):
            time_ms = self.now_ms + delay_ms + self.rng.choice([0, 1, 5, 40, 700])
            heapq.heappush(self.queue, (time_ms, next(self.serials), handle, message))

    def wish(self, caller, kind, request, delay_ms=0):
        if hasattr(request, "request_id"):
            request.request_id = str(next(self.serials))
        self.post(self.ask, TournamentCommand(caller=caller, **{kind: request}), delay_ms)

    def ask(self, command):
        before = self.machine.snapshot() if self.rng.random() < 3 / self.entrants else None
        try:
            changed = self.apply(command)
        except Refusal as refusal:
            assert refusal.code != Code.INTERNAL
            changed = False
        if before and not changed:
            assert self.machine.snapshot() == before, f"a refusal, a read or a repeat changed it: {command}"

    def apply(self, command):
        command.rules_version = self.rules_version
        encoded = command.SerializeToString()
        step = self.machine.apply(encoded, self.now_ms)
        if not step.changed:
            return False
        self.journal.append((encoded, self.now_ms))
        t, kind = self.machine.tournament, command.WhichOneof("kind")
        orders = [
            (order.table, TableCommand.FromString(order.command), order.kind)
            for order in step.effects
            if order.table
        ]
        for offer in [order.command for order in step.effects if order.kind is Kind.OFFER]:
            self.post(self.courier.carry, offer)
        hands = {
            table: order.play for table, order, kind in orders if kind is Kind.PLAY and table in t.out.hands
        }
        events = events_in(step)
        applied = Applied(kind, command, hands, events, step.writes)
        for checker in self.checkers:
            checker.after_step(t, applied)

        for table, order, _ in orders:
            self.post(self.reach_table, (table, order))
        for event in events:
            for wish in people.reactions(self.rng, t, event):
                self.wish(*wish, self.rng.choice([0, 300, 4000]))
        self.seen.update(
            [
                kind,
                *(
                    line.why.reason
                    for line in t.out.record
                    if line.kind in ("finish", "move", "cancel", "no-show")
                ),
            ]
        )
        self.seen.update(line.why.reason for line in t.out.record if line.kind == "advance")
        self.seen["hand for hand"] += t.hand_for_hand
        return True

    def reach_table(self, message):
        number, order = message
        table = self.tables[number]
        if order.HasField("seat"):
            table.seat(order.seat)
            if order.seat.closed:
                self.post(self.apply, TournamentCommand(table_closed=number))
        elif result := table.play(order.play, self.now_ms):
            played = TournamentCommand(hand_played=HandPlayed(table=number, result=result))
            self.post(self.apply, played, max(0, result.end_ms - self.now_ms))

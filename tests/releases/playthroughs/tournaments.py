"""A seeded tournament, played to its end by tables that make up their results, which makes its journal."""

import contextlib
import random

from poque.v1.event_pb2 import Event

from . import internals
from .observe import TOURNAMENT
from .tables import START_MS


class Run:
    def __init__(self, name, settings):
        self.journal, self.events = [], []
        self._random, self._now_ms = random.Random(name), START_MS
        self._machine = internals.TournamentMachine(TOURNAMENT, b"")
        self._orders, self._players = [], 0
        self._send(seed=name, create_tournament={"settings": settings})

    def play(self, players):
        for _ in range(players):
            self._register()
        self._send(start_tournament={})
        while self._orders or self._machine.deadline_ms is not None:
            deadline_ms = self._machine.deadline_ms
            if deadline_ms is not None and (deadline_ms <= self._now_ms or not self._orders):
                self._ask_for_add_ons()
                self._now_ms = max(self._now_ms, deadline_ms)
                self._send(time_up=True)
                continue
            self._answer(*self._orders.pop(self._random.randrange(len(self._orders))))
            # Players ask at any time, and a refusal leaves nothing in the journal.
            with contextlib.suppress(internals.Refusal):
                self._ask()

    def _register(self):
        self._send(self._players + 1, register={})
        self._players += 1

    def _ask(self):
        rng = self._random
        player, roll = rng.randint(1, self._players), rng.random()
        if roll < 0.15:
            self._register()
        elif roll < 0.25:
            choices = {"straddle": rng.random() < 0.5, "age_blind": rng.randint(0, 20)}
            self._send(player, set_standing_choices={"choices": choices})

    def _ask_for_add_ons(self):
        for player in range(1, self._players + 1, 2):
            with contextlib.suppress(internals.Refusal):
                self._send(player, take_add_on={})

    def _answer(self, table, command):
        if command.seat.closed:
            self._send(table_closed=table)
            return
        rng, order = self._random, command.play
        stacks = [player.stack for player in order.players]
        winner, *losers = rng.sample(range(len(stacks)), min(len(stacks), rng.choice([2, 2, 3])))
        for loser in losers:
            lost = min(stacks[winner], stacks[loser]) // rng.choice([1, 2, 5])
            stacks[loser], stacks[winner] = stacks[loser] - lost, stacks[winner] + lost
        begin_ms = max(self._now_ms, order.not_before_ms)
        self._now_ms = begin_ms + 10_000
        result = {
            "number": order.number,
            "stacks": stacks,
            "time_banks_ms": [player.time_bank_ms for player in order.players],
            "timeouts": [0] * len(stacks),
            "returns": [0] * len(stacks),
            "actions": 10,
            "begin_ms": begin_ms,
            "end_ms": self._now_ms,
        }
        self._send(hand_played={"table": table, "result": result})
        for player, stack in zip(order.players, stacks, strict=True):
            if not stack and rng.random() < 0.6:
                with contextlib.suppress(internals.Refusal):
                    self._send(player.entry, **{rng.choice(["rebuy", "re_enter"]): {}})

    def _send(self, player=0, **command):
        caller = {"id": f"a{player}", "name": f"Player {player}"}
        encoded = internals.TournamentCommand(caller=caller, **command).SerializeToString(deterministic=True)
        step = self._machine.apply(encoded, self._now_ms)
        self.journal.append((self._now_ms, encoded))
        self.events += [Event.FromString(event) for event, _, _ in internals.events_in(step)]
        for table, order in internals.orders_in(step):
            told = internals.TableCommand.FromString(order)
            if told.HasField("play") or told.seat.closed:
                self._orders.append((table, told))

"""A tournament's pure machine, with a clock and tables that do as the test says."""

from contextlib import contextmanager

import pytest

from poque.errors import Refusal
from poque.plan import Member, make_plan
from poque.rules import versions
from poque.tournament.machine import director, entries, flow, hands, prizes, snapshot, starting
from poque.tournament.machine.hand_result import HandResult
from poque.tournament.machine.outbox import Why
from poque.tournament.machine.state import Abilities

SECOND = 1000
MINUTE = 60 * SECOND
NOON = 1_800_000_000_000
WHY = Why("Because.", "The director")
ANY_GAME = Abilities(any_game=True)


def member(number, *, bot=False):
    return Member(account_id=f"a{number}", name=f"Player {number}", bot=bot)


class Room:
    """Entry N is account aN. Unless the test says otherwise, the stack is 100 and levels last ten minutes."""

    def __init__(self, players=0, *, seed="seed", **settings):
        usual = {"name": "Test", "game": "draw-1895", "stack": 100, "structure": {"level_ms": 10 * MINUTE}}
        self.now = NOON
        self.t = starting.create("t", make_plan(usual | settings), seed, self.now)
        self.t.command_rules = versions.LATEST
        self.record, self.ledger, self.notices = [], [], []
        self.do(starting.open_registration, WHY)
        for number in range(1, players + 1):
            self.register(number)

    @classmethod
    def started(cls, players, **settings):
        room = cls(players, **settings)
        room.direct(director.start)
        return room

    def do(self, act, *args, **kwargs):
        result = flow.step(self.t, self.now, act, *args, **kwargs)
        out = self.t.out
        self.record += out.record
        self.ledger += out.ledger
        self.notices += out.notices
        return result

    def direct(self, act, *args):
        return self.do(act, *args, WHY)

    def register(self, number, *, bot=False, declared=ANY_GAME):
        return self.do(entries.register, member(number, bot=bot), declared)

    @contextmanager
    def refuses(self, reason):
        before = snapshot.dump(self.t)
        with pytest.raises(Refusal) as refused:
            yield
        assert refused.value.reason == reason
        assert snapshot.dump(self.t) == before

    def wait(self, ms):
        until = self.now + ms
        while (deadline := flow.deadline_ms(self.t)) is not None and deadline <= until:
            self.now = max(self.now, deadline)
            self.do(flow.wait)
        self.now = until

    def players(self, table):
        """Those in the table's hand, from the dealer's left. None if it is waiting."""
        hand = self.t.tables[table].hand
        return hand and [self.t.entries[number] for number in hand.players]

    def result(self, table, stacks=None, timeouts=None, **fields):
        players = self.players(table)
        usual = {
            "table": table,
            "number": self.t.tables[table].hands_dealt,
            "stacks": stacks or [entry.chips for entry in players],
            "time_banks_ms": [entry.time_bank_ms for entry in players],
            "timeouts": timeouts or [0] * len(players),
            "returns": [entry.returns for entry in players],
            "actions": len(players),
            "begin_ms": self.now,
            "end_ms": self.now,
        }
        return HandResult(**usual | fields)

    def play(self, table=1, stacks=None, timeouts=None, **fields):
        """End the table's hand. With no stacks given, no chip changes hands."""
        self.do(hands.take_result, self.result(table, stacks, timeouts, **fields))

    def pay(self, table, chips):
        """End the table's hand with these stacks for some entries. The first of the others has the rest."""
        players = self.players(table)
        stacks = [chips.get(entry.number, entry.chips) for entry in players]
        rest = sum(entry.chips for entry in players) - sum(stacks)
        if rest:
            stacks[next(index for index, entry in enumerate(players) if entry.number not in chips)] += rest
        self.play(table, stacks)

    def bust(self, *losers):
        self.pay(losers[0].table, {entry.number: 0 for entry in losers})

    def bust_at(self, table, count=1):
        losers = self.players(table)[:count]
        self.bust(*losers)
        return losers

    def play_out(self):
        while not self.t.over:
            self.bust_at(self.dealing()[0])

    def dealing(self):
        return [number for number, table in self.t.tables.items() if table.hand]

    def sizes(self):
        return sorted((table.size for table in self.t.tables.values()), reverse=True)

    def place(self, entry):
        return prizes.place_of(self.t, entry)

    def lines(self, kind):
        return [line for line in self.record if line.kind == kind]

    def balance(self, entry):
        return sum(line.points for line in self.ledger if line.account_id == entry.account_id)

    def __getitem__(self, number):
        return self.t.entries[number]

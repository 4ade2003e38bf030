"""Seeded random legal play at one table, which makes a table's journal."""

import random

from poque.v1.event_pb2 import Event
from poque.v1.settings_pb2 import TournamentSettings

from . import internals
from .observe import new_dealer

START_MS = 1_700_000_000_000


class Sitting:
    def __init__(self, seed, choice):
        # The dealer derives a table's packs from its key.
        self.key = f"t{seed}/1"
        self.journal, self.records, self.events = [], [], []
        self._random, self._now_ms = random.Random(seed), START_MS
        self._machine, self._dealer = internals.Table(self.key, b""), new_dealer()
        self._seats = internals.most_seats(choice)
        settings = TournamentSettings(name="Playthrough", game=choice, seats=self._seats, stack=1000)
        self._levels = internals.levels_of(settings, 3)

    def play(self, hands):
        for number in range(1, hands + 1):
            self._play_hand(number)
        self._send(seat={"version": hands + 1, "seat_count": self._seats, "closed": True})

    def _play_hand(self, number):
        rng = self._random
        count = (self._seats, 2, 3, rng.randint(2, self._seats))[(number - 1) % 4]
        seats = sorted(rng.sample(range(1, self._seats + 1), min(count, self._seats)))
        level = rng.choice(self._levels)
        stacks = {
            seat: rng.choice([rng.randint(1, 12), rng.randint(13, 120), 400, 1000, 1001]) for seat in seats
        }
        occupants = [
            {
                "entry": 10 + seat,
                "seat": seat,
                "name": f"Seat {seat}",
                "account_id": f"a{10 + seat}",
                "stack": chips,
            }
            for seat, chips in stacks.items()
        ]
        seating = {"version": number, "seat_count": self._seats, "occupants": occupants}
        self._send(seat=seating)
        for seat in seats:
            if rng.random() < 0.15:
                commitment = self._latest("pack_committed").pack_committed.commitment
                self._send(
                    cut={"account_id": f"a{10 + seat}", "commitment": commitment, "text": f"cut{seat}"}
                )
        first = rng.randrange(len(seats))
        players = [
            {
                "entry": 10 + seat,
                "stack": stacks[seat],
                "straddle": rng.random() < 0.5,
                "blind": rng.choice([0, rng.randint(1, 30)]),
                "time_bank_ms": rng.choice([0, 5000]),
                "timeouts": rng.choices([0, 1, 2], [20, 3, 1])[0],
            }
            for seat in seats[first:] + seats[:first]
        ]
        self._send(
            play={
                "number": number,
                "seating": seating,
                "players": players,
                "game": level.game,
                "stakes": level.stakes,
                "level": level.number,
                "turn_ms": 1000,
                "not_before_ms": rng.choice([0, self._now_ms + 4000]),
            }
        )
        # A table that draws all it can runs through the stock.
        greedy = count == self._seats and rng.random() < 0.7
        while len(self.records) < number:
            self._move(greedy)

    def _move(self, greedy):
        rng, deadline_ms = self._random, self._machine.deadline_ms
        is_waiting = self._latest("hand_began").hand_began.number <= len(self.records)
        if is_waiting or rng.random() < 0.03:
            self._now_ms = deadline_ms
            self._send(time_up=True)
        elif rng.random() < 0.01:
            self._send(resume=True)
        else:
            self._now_ms = min(self._now_ms + rng.choice([100, 500, 1500]), deadline_ms - 1)
            event = self._latest("turn")
            action = {"turn_id": event.turn.id, **self._choose(event.turn, greedy)}
            self._send(act={"account_id": f"a{event.to_entry}", "action": action})

    def _choose(self, turn, greedy):
        rng, options = self._random, turn.options
        if options.HasField("miscount"):
            return {"kind": rng.choice(["ACTION_KIND_LOOK", "ACTION_KIND_DECLINE"])}
        if options.draw:
            count = rng.randint(4, 5) if greedy else rng.randint(0, 5)
            return {"kind": "ACTION_KIND_DRAW", "discards": rng.sample(list(turn.cards), count)}
        least, most = options.least_raise_to, options.most_raise_to
        raise_to = rng.choice([least, least, most, rng.randint(least, most)])
        choices = [
            ({"kind": "ACTION_KIND_FOLD"}, options.fold and (0.01 if greedy else 1.5)),
            ({"kind": "ACTION_KIND_CHECK"}, options.check and 5),
            ({"kind": "ACTION_KIND_CALL"}, options.call and 6),
            ({"kind": "ACTION_KIND_RAISE", "raise_to": raise_to}, least and 2),
        ]
        return rng.choices(*zip(*choices, strict=True))[0]

    def _latest(self, kind):
        return next((event for event in reversed(self.events) if event.HasField(kind)), Event())

    def _send(self, **command):
        pending = [internals.TableCommand(**command)]
        while pending:
            encoded = pending.pop(0).SerializeToString()
            step = self._machine.apply(encoded, self._now_ms)
            self.journal.append((self._now_ms, encoded))
            self.events += [Event.FromString(event) for event, _, _ in internals.events_in(step)]
            self.records += internals.records_in(step)
            pending += internals.answers_to(step, self._dealer)

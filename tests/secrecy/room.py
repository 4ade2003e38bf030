"""The real table, with all else that a client could get from it between any two commands."""

from poque.archive.records import events_of
from poque.internal.v1 import table_pb2 as pb
from poque.v1 import table_pb2 as api
from tests.fairness.room import ORGANISER, Room, player
from tests.fairness.room import SPECTATOR as SPECTATORS_VIEW
from tests.secrecy.truth import SPECTATOR, Truth

# No turn allows any of these.
ILLEGAL = [
    {"kind": api.ACTION_KIND_RAISE, "raise_to": 10**9},
    {"kind": api.ACTION_KIND_DRAW, "discards": ["As", "Ks", "Qs", "Js", "Ts", "Ah"]},
]


class ProbedRoom(Room):
    def __init__(self, seed):
        super().__init__(seed)
        self.states, self.errors = [], set()

    def truth(self):
        return Truth(self.export(ORGANISER), [event for event in self.events if not event.to_entry])

    def check(self):
        truth = self.truth()
        for event in (*self.events, *self.states):
            truth.check_stream([event], event.to_entry)
        for error in self.errors:
            truth.check_no_card(error)
        for hand in self.hands:
            for viewer in (SPECTATOR, *self.rng.sample(hand.entries, 2)):
                reader = player(viewer) if viewer else SPECTATORS_VIEW
                truth.check_replay(events_of(hand.record, reader.viewer(hand.record)), viewer)
                truth.check_export(self.export(reader, [hand]), viewer)
        return truth

    def _send(self, now_ms=1_800_000_000_000, **command):
        if live := self.table.live:
            reply = self._ask(now_ms, describe={"entries": [SPECTATOR, self.rng.choice(live.entries)]}).reply
            self.states += pb.Description.FromString(reply).events
        if "act" in command:
            action = {"turn_id": live.turn_id, **self.rng.choice(ILLEGAL)}
            illegal = {"account_id": command["act"].account_id, "action": action}
            self.errors.add(self._ask(now_ms, act=illegal).refusal.message)
        super()._send(now_ms, **command)

    def _ask(self, now_ms, **command):
        return self.table.apply(pb.TableCommand(**command).SerializeToString(), now_ms)

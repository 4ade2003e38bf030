"""The real table, dealer and export, wired together without their services."""

import random
from dataclasses import dataclass, field
from functools import cache

from poque.archive.export import Export, Reader
from poque.client.witness import SeenFile
from poque.dealer.dealer import Dealer
from poque.evaluator.answers import judge, lucks
from poque.history.read import parse_hands
from poque.internal.v1 import table_pb2 as pb
from poque.internal.v1.dealer_pb2 import PackWanted, ProveResponse
from poque.rules.games import GAMES, named_game
from poque.rules.versions import LATEST
from poque.table.effects import LuckWanted, ShowdownWanted
from poque.table.machine import Table
from poque.v1 import history_pb2 as api
from poque.wire.game import game_to_proto, stakes_to_proto
from poque.wire.hand import action_to_proto
from tests.event_batches import events_in
from tests.rules.playing import random_action, random_mix, stakes_for

ORGANISER = Reader("Test", api.VIEWPOINT_ORGANISER)
SPECTATOR = Reader("Test", api.VIEWPOINT_SPECTATOR)


def player(entry):
    return Reader("Test", api.VIEWPOINT_PLAYER, entry)


@dataclass
class Played:
    record: pb.HandRecord
    events: list = field(repr=False)

    @property
    def entries(self):
        return [each.entry for each in self.record.order.players]

    def told(self, entry):
        return [event for event in self.events if event.to_entry in (0, entry)]


class Room:
    """One table, whose players cut the next pack now and then."""

    def __init__(self, seed=0, *, secret=b"s" * 32, tournament_id="t", table=1, cutting=0.15):
        self.rng = random.Random(seed)
        self.dealer = Dealer({1: secret})
        self.table = Table(f"{tournament_id}/{table}", b"")
        self.tournament_id, self.cutting = tournament_id, cutting
        self.hands, self.events = [], []
        self._commitment, self._have_cut = "", set()

    def play(self, game, players=None, *, short=0.0, most_short=40, in_league=False):
        rng, number, first = self.rng, len(self.hands) + 1, len(self.events)
        entries = rng.sample(range(1, 11), players or game.max_seats)
        occupants = [pb.Occupant(entry=e, seat=e, name=f"Player {e}", account_id=f"a{e}") for e in entries]
        seating = pb.Seating(version=number, seat_count=10, occupants=occupants)
        self._send(seat=seating)
        self._cut(entries)
        order = pb.HandOrder(number=number, seating=seating, level=1, turn_ms=1000)
        order.game.CopyFrom(game_to_proto(game))
        order.stakes.CopyFrom(stakes_to_proto(stakes_for(game, ante=rng.choice([0, 1]))))
        order.no_small_blind = rng.random() < 0.15
        for entry in entries:
            stack = rng.randint(1, most_short) if rng.random() < short else 300
            order.players.add(
                entry=entry, stack=stack, straddle=rng.random() < 0.4, blind=rng.choice([0, 15])
            )
        if in_league:
            order.measure_luck, order.rules_version = True, LATEST
            order.players[0].thinking_ms = order.players[1].thinking_ms = 5000
        rng.choice(order.players).always_show = True
        self._send(play=order)
        while live := self.table.live:
            self._cut(entries)
            if rng.random() < 0.02:
                self._send(self.table.deadline_ms, time_up=True)
                continue
            action = action_to_proto(random_action(rng, live.hand))
            action.turn_id = live.turn_id
            self._send(act=pb.PlayerAction(account_id=live.accounts[live.hand.turn], action=action))
        self.hands.append(Played(self._record, self.events[first:]))
        return self.hands[-1]

    def export(self, reader, hands=None):
        export = Export([hand.record for hand in hands or self.hands], reader)
        answer = ProveResponse(proofs=map(self.dealer.prove, export.request.packs))
        return "".join(history.text for history in export.histories(answer))

    def written(self, reader, hand):
        return parse_hands(self.export(reader, [hand]))[0].table

    def write_seen(self, file, hands=None):
        seen = SeenFile(file, self.tournament_id)
        for hand in hands or self.hands:
            for event in hand.events:
                seen.see(event)
        seen.close()
        return file

    def _cut(self, entries):
        entry = self.rng.choice(entries)
        if self.rng.random() < self.cutting and entry not in self._have_cut:
            self._have_cut.add(entry)
            text = self.rng.randbytes(16).hex()
            self._send(cut=pb.PlayerCut(account_id=f"a{entry}", commitment=self._commitment, text=text))

    def _send(self, now_ms=1_800_000_000_000, **command):
        step = self.table.apply(pb.TableCommand(**command).SerializeToString(), now_ms)
        for event in events_in(step):
            self.events.append(event)
            if event.pack_committed.commitment:
                self._commitment, self._have_cut = event.pack_committed.commitment, set()
        for _, _, record in step.writes:
            self._record = pb.HandRecord.FromString(record)
        for effect in step.effects:
            if isinstance(effect, PackWanted):
                self._send(now_ms, shuffled=self.dealer.shuffle(effect))
            elif isinstance(effect, ShowdownWanted):
                self._send(now_ms, judged=pb.Judged(hand=effect.hand, verdict=judge(effect.showdown)))
            elif isinstance(effect, LuckWanted):
                self._send(now_ms, measured=pb.Measured(hand=effect.hand, luck=lucks([effect.question])[0]))


# Small packs run out in the draw, and jack pots are often passed.
_AWKWARD = [
    named_game("draw-1895", {"pack": "twenty", "ranking": "sets", "mishaps": 0.2}),
    named_game("draw-1895", {"pack": "stripped", "mishaps": 0.2, "joker": True}),
    named_game("all-jacks", {"mishaps": 0.2}),
    named_game("jackpot-1870", {"mishaps": 0.2}),
]


@cache
def varied_room(hands):
    """Every named game, mixes of settings, and games that are given to reshuffles and mishaps."""
    room = Room(1895)
    for number in range(hands):
        name = list(GAMES)[number // 3 % len(GAMES)]
        game = [GAMES[name], random_mix(room.rng, name), room.rng.choice(_AWKWARD)][number % 3]
        players = room.rng.choice([game.max_seats, room.rng.randint(2, game.max_seats)])
        room.play(game, players, short=room.rng.choice([0, 0, 0.5]))
    return room

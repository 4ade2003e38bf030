import random

import pytest

from poque.errors import Refusal
from poque.internal.v1.dealer_pb2 import PackWanted, Shuffled
from poque.internal.v1.table_pb2 import HandRecord, HandResult, TableCommand
from poque.rules.games import named_game
from poque.rules.strength.ranking import ranking_of
from poque.runtime.cluster.presence import Member
from poque.runtime.journal.journaled_machine import JournaledMachine
from poque.runtime.journal.machine import UnknownCommand
from poque.table.effects import ShowdownWanted
from poque.table.machine import Table
from poque.table.outages import Ruling, ruling
from poque.wire.game import game_to_proto
from tests.commands import UNKNOWN_COMMANDS
from tests.event_batches import events_in

GAME = named_game("draw-1895", {})
TURN_MS, BANK_MS = 1000, 5000


class Room:
    """A table with its journal, with a dealer and an evaluator that answer at once."""

    def __init__(self):
        self.journaled, self.now_ms = JournaledMachine("t/1", b"", Table), 0
        self.events, self.results, self.records = [], [], []

    @property
    def turn(self):
        return [event for event in self.events if event.HasField("turn")][-1]

    def send(self, **command):
        encoded = TableCommand(**command).SerializeToString()
        step = self.journaled.machine.apply(encoded, self.now_ms)
        if step.changed:
            self.journaled.record(encoded, self.now_ms, compact=step.compact)
        self.events += events_in(step)
        self.results += [HandResult.FromString(step.late_reply)] if step.late_reply else []
        self.records += [write[2] for write in step.writes]
        if step.refusal:
            raise step.refusal
        for effect in step.effects:
            if isinstance(effect, PackWanted):
                order = bytes(random.Random(effect.number).sample(range(61), 61)) if effect.epoch else b""
                commitment = (effect.number + bool(order)).to_bytes(32)
                self.send(
                    shuffled=Shuffled(
                        number=effect.number, epoch=1, commitment=commitment, order=order, luck=bytes(32)
                    )
                )
            elif isinstance(effect, ShowdownWanted):
                strengths = [ranking_of(GAME).strength(list(cards)) for cards in effect.showdown.hands]
                verdict = {"strengths": strengths, "descriptions": ["a hand"] * len(strengths)}
                self.send(judged={"hand": effect.hand, "verdict": verdict})
        return step

    def play(self, number=1, players=3, timeouts=0, **order):
        return self.send(
            play={
                "number": number,
                "seating": seating(players),
                "players": [
                    {"entry": entry, "stack": 1000, "time_bank_ms": BANK_MS, "timeouts": timeouts}
                    for entry in range(1, players + 1)
                ],
                "game": game_to_proto(GAME),
                "stakes": {"blind": 5, "min_bet": 5, "limit": 100},
                "turn_ms": TURN_MS,
                **order,
            }
        )

    def act(self, kind, event=None, *, held_up=False, thought_ms=None, **more):
        event = event or self.turn
        action = {"turn_id": event.turn.id, "kind": f"ACTION_KIND_{kind}", **more}
        return self.send(
            act={"account_id": f"{event.to_entry:016}", "action": action},
            held_up=held_up,
            thought_ms=thought_ms,
        )

    def stay(self):
        options = self.turn.turn.options
        if options.draw:
            return self.act("DRAW", discards=self.turn.turn.cards[:3])
        return self.act("CALL") if options.call else self.act("RAISE", raise_to=options.least_raise_to)


def seating(players, version=1, returns=0):
    occupants = [
        {
            "entry": n,
            "seat": n,
            "name": f"Player number {n}",
            "account_id": f"{n:016}",
            "returns": returns,
            "stack": 1000,
        }
        for n in range(1, players + 1)
    ]
    return {"version": version, "seat_count": 6, "occupants": occupants}


@pytest.fixture
def room():
    return Room()


def test_a_table_rebuilt_from_its_journal_at_every_step_tells_the_same_story():
    steady, crashing = Room(), Room()
    for room in (steady, crashing):
        for number in (1, 2):
            room.play(number)
            while len(room.results) < number:
                if room is crashing:
                    room.journaled.rebuild()
                room.stay()
    assert (crashing.events, crashing.results, crashing.records) == (
        steady.events,
        steady.results,
        steady.records,
    )
    assert sum(steady.results[1].stacks) == 3000


def test_an_order_sent_again_deals_nothing_and_gets_the_same_result(room):
    room.play()
    assert not room.play().changed
    room.act("FOLD")
    room.act("FOLD")
    again = room.play()
    assert not again.changed
    assert [HandResult.FromString(again.reply)] == room.results


def test_the_last_action_of_a_hand_can_be_repeated_after_a_crash(room):
    room.play()
    room.act("FOLD")
    last = room.turn
    room.act("FOLD")
    room.journaled.rebuild()
    assert not room.act("FOLD", last).changed


def test_a_closed_table_refuses_an_order_that_was_delayed(room):
    room.send(seat={"version": 2, "closed": True})
    with pytest.raises(Refusal, match="broken"):
        room.play()


def test_a_hand_waits_for_its_time(room):
    room.play(not_before_ms=4000)
    assert room.journaled.machine.deadline_ms == 4000
    assert not any(event.HasField("hand_began") for event in room.events)
    room.now_ms = 4000
    room.send(time_up=True)
    assert room.turn.to_entry == 2


def test_a_hand_does_not_wait_for_a_clock_that_was_set_back(room):
    room.now_ms = 3_600_000
    room.play(not_before_ms=3_604_000)
    assert not room.send(resume=True).changed
    room.now_ms = 0
    room.send(resume=True)
    assert room.turn.to_entry == 2


def test_a_hand_does_not_wait_for_a_tournament_whose_clock_is_ahead(room):
    room.play(not_before_ms=3_604_000, longest_rest_ms=4000)
    room.now_ms = 3999
    assert not room.send(time_up=True).changed
    room.now_ms = 4000
    room.send(time_up=True)
    assert room.turn.to_entry == 2


def test_a_record_of_a_six_handed_draw_fits_in_a_kilobyte(room):
    room.play(players=6)
    while not room.results:
        room.stay()
    assert len(HandRecord.FromString(room.records[0]).actions) == 18
    assert len(room.records[0]) <= 1000


def test_3_4_a_turn_has_a_time_limit_and_then_a_time_bank(room):
    room.play()
    room.now_ms = TURN_MS + 1200
    assert not room.send(time_up=True).changed
    room.act("FOLD")
    room.now_ms += TURN_MS + BANK_MS
    room.send(time_up=True)
    [result] = room.results
    assert (result.time_banks_ms, result.timeouts, result.actions) == (
        [BANK_MS, BANK_MS - 1200, 0],
        [0, 0, 1],
        1,
    )
    assert result.acted == [1]


def test_3_4_an_absent_player_posts_and_times_out_at_once(room):
    room.play(timeouts=2)
    assert [event.acted.move.timed_out for event in room.events if event.HasField("acted")] == [True, True]
    assert not any(event.HasField("turn") for event in room.events)


def test_3_4_coming_back_forgets_the_timeouts(room):
    room.play(timeouts=1)
    room.send(seat=seating(3, version=2, returns=1))
    room.act("FOLD")
    room.act("FOLD")
    assert (room.results[0].timeouts, room.results[0].returns) == ([0, 0, 0], [1, 1, 1])


def test_3_5_after_an_outage_the_open_turn_starts_again_in_full(room):
    room.play()
    before, room.now_ms = room.turn, 60_000
    room.send(resume=True)
    assert room.turn.turn.id == before.turn.id
    assert room.turn.turn.hand.deadline.ToMilliseconds() == 60_000 + TURN_MS + BANK_MS


@pytest.mark.parametrize(
    ("gateways", "expected"),
    [
        pytest.param([(0, 6100, True)], Ruling.TIME_IS_UP, id="up throughout"),
        pytest.param([(0, 5900, True)], Ruling.WAIT, id="not heard from since the deadline"),
        pytest.param([(0, 3000, False)], Ruling.WAIT, id="down"),
        pytest.param([], Ruling.WAIT, id="never up"),
        pytest.param([(0, 3000, False), (5000, 6100, True)], Ruling.START_AGAIN, id="replaced"),
        pytest.param([(0, 6100, True), (5000, 6100, True)], Ruling.TIME_IS_UP, id="one of two up throughout"),
    ],
)
def test_3_5_a_turn_times_out_only_if_a_gateway_was_up_throughout(room, gateways, expected):
    room.play()
    members = [Member("", since_ms, beat_ms, "", alive) for since_ms, beat_ms, alive in gateways]
    assert ruling(room.journaled.machine.live.clocks, [members]) is expected


@pytest.mark.parametrize("command", UNKNOWN_COMMANDS)
def test_an_unknown_command_is_an_error_and_restarts_no_clock(command):
    room = Room()
    room.play()
    table = room.journaled.machine
    deadline_ms = table.deadline_ms
    with pytest.raises(UnknownCommand):
        table.apply(command, 500)
    assert table.deadline_ms == deadline_ms
    table.apply(TableCommand(resume=True).SerializeToString(), 500)
    assert table.deadline_ms == deadline_ms + 500


def test_clients_are_told_where_a_dead_button_lies():
    room = Room()
    room.play(dead_button=4)
    assert room.turn.turn.hand.dead_button == 4


def test_a_seat_shows_the_bounty_on_its_players_head_and_a_change_is_told():
    room = Room()
    for version, bounty in enumerate((5, 7), 1):
        occupants = [{"entry": 1, "seat": 1, "stack": 100, "bounty": bounty}]
        room.send(seat={"version": version, "seat_count": 6, "occupants": occupants})
    assert [sitter.bounty for event in room.events for sitter in event.seating_changed.sitters] == [5, 7]


def test_a_table_forgets_a_name_once_the_hand_that_has_it_is_over():
    room, renamed = Room(), seating(3)
    room.play(seating={**renamed, "occupants": [{**each, "name": "Zelda"} for each in renamed["occupants"]]})
    room.send(seat={**renamed, "version": 50})
    wanted = {"seating_version": 50, "hand": 1}
    assert not room.send(forget=wanted).reply
    while not room.results:
        room.now_ms += TURN_MS + BANK_MS
        room.send(time_up=True)
    assert room.send(forget=wanted).reply
    assert b"Zelda" not in room.journaled.take_unsaved()[1]

    room.send(seat={**renamed, "version": 51, "occupants": [{"entry": 1, "seat": 1, "name": "Yann"}]})
    assert not room.send(forget={"seating_version": 52, "hand": 1}).reply
    room.send(seat={**renamed, "version": 52})
    assert room.send(forget={"seating_version": 52, "hand": 1}).reply
    assert b"Yann" not in room.journaled.take_unsaved()[1]

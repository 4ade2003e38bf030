"""What the machine's commands add to the rules: repeats, audiences, recovery and cost."""

import sys

import pytest

from poque.errors import Refusal
from poque.internal.v1.attendance_pb2 import AttendRequest
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.runtime.journal.machine import UnknownCommand
from poque.tournament.commands import receipts
from poque.tournament.commands.acts import ACTS
from poque.tournament.commands.reads import READS
from poque.v1 import lobby_pb2
from poque.v1 import tournament_pb2 as api
from poque.v1.settings_pb2 import HouseBotSettings, RebuySettings
from tests.commands import UNKNOWN_COMMANDS
from tests.event_batches import events_in
from tests.tournament.service import Service


def started(players=0, bots=0, **settings):
    service = Service(stack=100, house_bots=HouseBotSettings(fill_to=players + bots), **settings)
    service.register(*range(1, players + 1))
    service.send(time_up=True)
    return service


def reason_of(send):
    with pytest.raises(Refusal) as refused:
        send()
    return refused.value.reason


def test_every_public_request_of_a_command_has_its_handler():
    fields = TournamentCommand.DESCRIPTOR.oneofs_by_name["kind"].fields
    public = {
        field.name for field in fields if field.message_type and field.message_type.file.package == "poque.v1"
    }
    between_services = {"ask_to_speak", "find_players", "qualify"}
    assert public | between_services == ACTS.keys() | READS.keys()


def test_a_repeated_request_gets_the_first_answer_and_buys_nothing_more():
    service = started(2, rebuys=RebuySettings(chips=1))
    rebuy = lobby_pb2.RebuyRequest(request_id="r")
    first = service.send(1, rebuy=rebuy)
    service.now += receipts.WINDOW_MS
    again = service.send(1, rebuy=rebuy)
    assert (again.reply, again.changed, service.read().counts.rebuys) == (first.reply, False, 1)

    assert service.send(2, rebuy=rebuy).changed, "another player's ids are his own"
    assert reason_of(lambda: service.send(1, come_back={"request_id": "r"})) == "REQUEST_ID_REUSED"


def test_a_series_that_skips_an_occurrence_cannot_cancel_one_that_has_started():
    service = started(2)
    assert (
        reason_of(lambda: service.send(cancel_tournament={}, occurrence={"series_id": "s"}))
        == "ALREADY_STARTED"
    )


def test_a_stream_may_play_only_its_callers_entries():
    service = started(2, bots=1)
    assert service.send("house", attend=AttendRequest(entries=[3])).batches[0].takeover.entries == [3]
    for caller, entry in [(1, 2), (1, 3), ("house", 1)]:
        request = AttendRequest(entries=[entry])
        assert reason_of(lambda: service.send(caller, attend=request)) == "NOT_YOUR_ENTRY"  # noqa: B023
    assert reason_of(lambda: service.send(9, attend=AttendRequest())) == "NOT_REGISTERED"
    assert not service.send(9, attend=AttendRequest(spectator=True)).changed


def test_standing_choices_go_into_the_next_order_and_to_no_other_player():
    service = started(3)
    service.send(1, set_standing_choices={"choices": {"straddle": True, "age_blind": 7}})
    table, order = service.orders[0]
    service.play(table, order.play, [100, 100, 100])
    chosen = {player.entry: (player.straddle, player.blind) for player in service.orders[-1][1].play.players}
    assert chosen == {1: (True, 7), 2: (False, 0), 3: (False, 0)}

    for caller, seen in [(1, True), (2, False)]:
        reply = service.send(caller, get_entry={"entry": 1}).reply
        assert lobby_pb2.GetEntryResponse.FromString(reply).entry.choices.straddle == seen


@pytest.mark.parametrize(("field", "public"), [(100, True), (101, False)])
def test_only_the_best_hundred_places_are_told_to_everyone(field, public):
    service = started(bots=field)
    table, order = service.orders[0]
    service.play(table, order.play, [0, 200, *[100] * (len(order.play.players) - 2)])
    [placed] = service.entry_events(api.ENTRY_CHANGE_PLACED)
    assert placed.to_entry == (0 if public else order.play.players[0].entry)


def test_an_ordinary_hand_tells_nothing_and_progress_is_told_once_a_second():
    service = started(bots=2)
    for _ in range(5):
        table, order = service.orders[-1]
        step = service.play(table, order.play, [100, 100])
        assert not step.batches and not step.writes
    service.now = service.machine.deadline_ms
    [event] = events_in(service.send(time_up=True))
    assert event.tournament.tournament_changed.tournament.counts.hands == 5


def test_after_a_takeover_every_unanswered_order_is_given_again():
    service = started(bots=13)
    table, order = service.orders[0]
    service.play(table, order.play, [0, 200, 100, 100, 100])
    first_orders = {table: order.play.players for table, order in service.orders[1:3]}
    service.orders.clear()
    service.send(down_since_ms=service.now)
    assert {
        table: order.play.players for table, order in service.orders if order.HasField("play")
    } == first_orders
    assert [table for table, order in service.orders if order.seat.closed] == [1]


def test_a_replica_that_has_only_stalled_gives_the_time_back_and_no_order_again():
    service = started(bots=13)
    service.now += 3000
    step = service.send(down_since_ms=service.now - 3000, orders_stand=True)
    assert (step.effects, service.machine.tournament.clock.lost_ms) == ([], 3000)


@pytest.mark.parametrize(("players", "stored_whole"), [(100, True), (101, False)])
def test_a_large_field_that_awaits_its_director_is_not_stored_whole_for_each_join(players, stored_whole):
    service = Service()
    service.machine.tournament.due_ms = None
    service.register(*range(1, players + 1))
    service.now += 60_000
    service.send(time_up=True)
    service.send(1, attend=AttendRequest())
    assert service.machine.dormant == stored_whole
    service.now += 60_000
    service.send(time_up=True)
    assert service.machine.dormant


def test_a_finished_tournament_is_dormant_once_its_tables_have_closed():
    service = started(bots=2)
    table, order = service.orders[0]
    assert service.play(table, order.play, [0, 200]).batches[0].last
    assert not service.machine.dormant
    service.send(table_closed=table)
    assert service.machine.dormant


def test_a_hand_takes_as_many_lines_of_code_in_a_large_field_as_in_a_small_one():
    def lines_run(field):
        service, lines = started(bots=field), []

        def trace(frame, event, _):
            lines.append(event)
            return trace

        for watching in (None, trace):
            table, order = service.orders.pop(0)
            earlier = sys.gettrace()
            sys.settrace(watching)
            service.play(table, order.play, [100] * 6)
            sys.settrace(earlier)
        return len(lines)

    assert 0 < lines_run(60) == lines_run(3000)


@pytest.mark.parametrize("command", UNKNOWN_COMMANDS)
def test_an_unknown_command_is_an_error_and_changes_nothing(command):
    service = started(players=2)
    before = service.machine.snapshot()
    with pytest.raises(UnknownCommand):
        service.machine.apply(command, service.now + 1000)
    assert service.machine.snapshot() == before

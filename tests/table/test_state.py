"""What a table's state carries for a page that has missed the events."""

from poque.internal.v1.table_pb2 import Description
from poque.rules.games import GAMES, named_game
from poque.rules.mishaps import DEAL_KINDS, DRAW_KINDS
from poque.v1.table_pb2 import ACTION_KIND_DRAW, PHASE_SHOWDOWN
from poque.wire.game import game_to_proto
from tests.fairness.room import Room as RandomRoom
from tests.table.test_machine import BANK_MS, TURN_MS, Room


def state_of(room):
    return Description.FromString(room.send(describe={"entries": [0]}).reply).events[0].table_state


def dealt(stacks, game, stakes):
    room = Room()
    players = [{"entry": entry, "stack": stack} for entry, stack in enumerate(stacks, 1)]
    seats = [{"entry": n, "seat": n, "account_id": f"{n:016}"} for n in range(1, len(stacks) + 1)]
    order = {"players": players, "game": game_to_proto(GAMES[game]), "stakes": stakes, "turn_ms": TURN_MS}
    room.send(play={"number": 1, "seating": {"version": 1, "seat_count": 6, "occupants": seats}, **order})
    return room


def test_side_pots_form_as_a_round_ends_and_leave_out_the_bets_of_the_next():
    room = dealt([1000, 1000, 50, 120], "holdem", {"blind": 5, "big_blind": 10, "min_bet": 10})
    room.act("RAISE", raise_to=50)
    room.act("RAISE", raise_to=120)
    room.act("RAISE", raise_to=200)
    assert state_of(room).hand.gathered_pots == []
    room.act("CALL")
    assert state_of(room).hand.gathered_pots == [200, 210, 160]
    room.act("RAISE", raise_to=100)
    assert (room.turn.turn.hand.gathered_pots, room.turn.turn.hand.pot) == ([200, 210, 160], 670)
    room.act("CALL")
    assert state_of(room).hand.gathered_pots == [200, 210, 360]


def test_a_short_ante_makes_a_side_pot_only_if_two_others_paid_more():
    stakes = {"ante": 10, "min_bet": 20, "limit": 100}
    assert state_of(dealt([4, 100, 100], "stud-1864", stakes)).hand.gathered_pots == [12, 12]
    assert state_of(dealt([4, 100], "stud-1864", stakes)).hand.gathered_pots == []


def test_the_pots_told_before_a_showdown_are_those_that_are_won():
    room, told_early = RandomRoom(3), 0
    for name in ("holdem", "stud-8", "draw-1895", "omaha-8") * 8:
        events = room.play(GAMES[name], short=0.6).events
        [ended] = [event.hand_ended for event in events if event.HasField("hand_ended")]
        won = [
            sum(pot.amount for pot in ended.pots if pot.number == n) for n in range(ended.pots[-1].number + 1)
        ]
        early = [event.cards_shown for event in events if event.cards_shown.early]
        last = [
            event.hand_state
            for event in events
            if event.hand_state.phase == PHASE_SHOWDOWN and event.hand_state.pot
        ]
        for told in early + last:
            assert told.gathered_pots == (won if len(won) > 1 else [])
        told_early += any(each.gathered_pots for each in early)
    assert told_early


def test_a_hand_remembers_the_mishaps_of_its_deal_and_a_miscount_says_what_was_asked():
    room, kinds = RandomRoom(1), set()
    for name in ("draw-1895", "all-jacks") * 30:
        told, asked = [], {}
        for event in room.play(named_game(name, {"mishaps": 0.2})).events:
            if event.HasField("deal_passed"):
                told = []
            elif event.HasField("mishap"):
                told.append((event.mishap.kind, event.mishap.entry, list(event.mishap.cards)))
                kinds.add(event.mishap.kind)
            elif (move := event.acted.move).kind == ACTION_KIND_DRAW:
                asked[move.entry] = move.amount
                for kind, entry, cards in told:
                    if kind == "faced-in-dealing" and entry == move.entry and move.amount:
                        cards.clear()
            elif event.HasField("hand_state"):
                notes = event.hand_state.mishaps
                assert [(note.kind, note.entry, note.cards) for note in notes] == told
                for note in notes:
                    if error := {"too-many": 1, "too-few": -1}.get(note.kind):
                        assert (note.asked, note.served) == (asked[note.entry], asked[note.entry] + error)
            elif event.HasField("turn"):
                options = event.turn.options
                assert options.asked == (asked[event.to_entry] if options.HasField("miscount") else 0)
    assert kinds == {*DEAL_KINDS, *DRAW_KINDS}


def test_the_state_says_when_the_bank_begins():
    room = Room()
    room.now_ms = 7000
    room.play()
    room.now_ms += 300
    state = state_of(room)
    assert state.bank_time.ToMilliseconds() == 7000 + TURN_MS
    assert state.hand.deadline.ToMilliseconds() == 7000 + TURN_MS + BANK_MS

"""Two players at hold'em. Entry 2 deals and speaks first, and is the second in a result's lists."""

from poque.rules.games import GAMES
from poque.rules.versions import LATEST
from poque.wire.game import game_to_proto
from tests.table.test_machine import TURN_MS, Room, seating


def deal(room=None, *, first=None, second=None, **order):
    """`first` is more for the HandPlayer who speaks first, and `second` for the other."""
    room = room or Room()
    players = [{"entry": 1, "stack": 1000, **(second or {})}, {"entry": 2, "stack": 1000, **(first or {})}]
    usual = {
        "number": len(room.results) + 1,
        "seating": seating(2),
        "players": players,
        "game": game_to_proto(GAMES["holdem"]),
        "stakes": {"blind": 5, "big_blind": 10, "min_bet": 10},
        "turn_ms": TURN_MS,
        "rules_version": LATEST,
    }
    room.send(play=usual | order)
    return room


def run_out_the_clock(room):
    room.now_ms = room.journaled.machine.deadline_ms
    room.send(time_up=True)


def moves(events):
    return [event.acted.move for event in events if event.HasField("acted")]

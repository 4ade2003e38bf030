"""A game is one row of the table of games. Nothing else need hear of it."""

import pytest

from poque.archive.records import play_again
from poque.fairness.report import check_export
from poque.history.read import parse_hands
from poque.history.replay import replay
from poque.rules import events as ev
from poque.rules.game_table import VARIANTS, period
from poque.rules.games import named_game
from poque.rules.streets import Form, Street
from tests.fairness.room import ORGANISER, SPECTATOR, Room, player

TWO_DRAWS = Form(
    "two-draws", (Street(down=5), Street(draw=True), Street(draw=True, big_bet=True)), "Two draws."
)
WIDOW = Form("widow", (Street(down=2, up=1), Street(up=2, board=1, led_by="best-showing")), "A common card.")


@pytest.mark.parametrize(
    ("row", "shows"),
    [
        (period("full", "modern", TWO_DRAWS, "age"), ev.Reshuffled),
        (period("stripped", "modern", TWO_DRAWS, "ante", check=True, mishaps=0.2), ev.Looked),
        (period("full", "modern", TWO_DRAWS, "jacks", check=True), ev.OpenersShown),
        (period("full", "no-straights", WIDOW, "blinds", check=True), ev.BoardDealt),
    ],
)
def test_a_new_row_plays_exports_replays_and_verifies(monkeypatch, request, row, shows):
    name = f"new-{request.node.callspec.indices['row']}"
    monkeypatch.setitem(VARIANTS, name, row)
    room = Room(1)
    for _ in range(40):
        room.play(named_game(name), short=0.1)

    events = [event for played in room.hands for event in play_again(played.record).hand.events]
    assert max(event.number for event in events if isinstance(event, ev.RoundBegan)) == len(row.form.streets)
    assert {ev.Shown, shows} <= set(map(type, events))
    for reader in (ORGANISER, SPECTATOR, player(1), player(2)):
        hands = parse_hands(room.export(reader))
        stacks = [list(played.record.finishing_stacks) for played in room.hands]
        assert [replay(hand.table).stacks for hand in hands] == stacks
        assert check_export(hands).failures == []

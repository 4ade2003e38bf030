"""Every game on the pure table and the archive's replay."""

import pytest

from poque.internal.v1.luck_pb2 import LuckAnswer
from poque.rules.games import GAMES, named_game
from poque.rules.mishaps import DEAL_KINDS, DRAW_KINDS
from tests.rules.playing import PERIOD_GAMES, random_mix
from tests.secrecy.room import ProbedRoom


@pytest.mark.parametrize("name", GAMES)
def test_no_game_tells_a_hidden_card(name, size):
    room, game = ProbedRoom(name), named_game(name, {"mishaps": 0.2} if name in PERIOD_GAMES else {})
    for _ in range(size(1, 10)):
        for each in (GAMES[name], game, game, random_mix(room.rng, name)):
            room.play(each, room.rng.randint(2, each.max_seats), short=room.rng.choice([0, 0.5]))
    room.check()


@pytest.mark.parametrize("name", ["holdem", "stud-8", "badugi", "all-jacks"])
def test_a_match_of_a_league_tells_no_hidden_card_and_nothing_that_depends_on_its_luck(
    name, size, monkeypatch
):
    def played():
        room = ProbedRoom(name)
        for _ in range(size(3, 30)):
            room.play(GAMES[name], 2, in_league=True)
        return room

    room, asked = played(), []
    room.check()
    monkeypatch.setattr(
        "tests.fairness.room.lucks", lambda each: asked.append(each) or [LuckAnswer(chips=1e6)]
    )
    luckier = played()
    assert asked
    assert (luckier.hands, luckier.events, luckier.states) == (room.hands, room.events, room.states)


def test_no_mishap_reshuffle_or_passed_deal_tells_a_hidden_card(size):
    room = ProbedRoom(1)
    games = [
        named_game("draw-1895", {"pack": "twenty", "ranking": "sets", "mishaps": 0.2}),
        named_game("all-jacks", {"pack": "stripped", "joker": True, "mishaps": 0.2}),
    ]
    for game in games * size(20, 200):
        room.play(game)
    deals = room.check().deals.values()

    mishaps = [mishap for deal in deals for mishap in deal.history.get("_mishaps", [])]
    assert {mishap["kind"] for mishap in mishaps} == {*DEAL_KINDS, *DRAW_KINDS}
    assert any("looked" in mishap for mishap in mishaps)
    assert any(event.pack_opened.reshuffle for event in room.events)
    assert any(event.HasField("deal_passed") for event in room.events)
    assert any(event.cards_shown.openers for event in room.events)


def test_no_muck_all_in_or_later_draw_tells_a_hidden_card(size):
    room = ProbedRoom(2)
    for name in ("holdem", "stud-8", "omaha-8", "badugi") * size(2, 40):
        room.play(GAMES[name], short=room.rng.choice([0, 0.9]))
    room.check()
    assert any(event.HasField("cards_mucked") for event in room.events)
    assert any(event.cards_shown.early for event in room.events)
    assert any(event.pack_opened.reshuffle for event in room.events)

"""What clients declare that they can play, and the choices that a game offers."""

from contextlib import contextmanager

import pytest

from poque.errors import Refusal
from poque.rules.games import GAMES
from poque.rules.versions import FIRST_GAMES
from poque.stored import first_defaults
from tests.tournament.service import Service

MIX = [{"game": {"name": name}} for name in ("bluff", "holdem", "razz")]
ANY = {"abilities": {"any_game": True}}


@contextmanager
def refused(service, reason, words):
    before = service.machine.snapshot()
    with pytest.raises(Refusal, match=words) as refusal:
        yield
    assert refusal.value.reason == reason
    assert service.machine.snapshot() == before


def test_the_games_of_a_client_that_declares_nothing_are_those_of_the_first_release():
    assert tuple(first_defaults._GAMES) == FIRST_GAMES


@pytest.mark.parametrize(
    ("abilities", "lacking"),
    [(None, "plays holdem, razz,"), ({"games": ["holdem", "razz", "pineapple"]}, "plays bluff,")],
)
def test_a_client_is_refused_where_any_level_needs_more(abilities, lacking):
    service = Service(levels=MIX)
    with refused(service, "CLIENT_CANNOT_PLAY", lacking):
        service.send(1, register={"abilities": abilities})
    service.send(1, register={"abilities": {"games": list(GAMES)}})
    with refused(service, "CLIENT_CANNOT_PLAY", lacking):
        service.send(1, attend={"abilities": abilities})
    service.send(2, attend={"spectator": True})


def test_a_player_from_the_roster_comes_back_with_a_newer_client():
    service = Service(entries={"roster": [{"account_id": "a1", "name": "Ann"}]})
    service.send(update_levels={"levels": MIX})
    with refused(service, "CLIENT_CANNOT_PLAY", "newer client"):
        service.send(1, attend={})
    assert service.send(1, attend=ANY).batches[0].takeover.entries == [1]


@pytest.mark.parametrize("started", [False, True])
def test_an_edit_names_those_it_would_shut_out_until_they_upgrade_or_leave(started):
    service = Service(house_bots={"counts": {"caller": 2}})
    service.register(1, 2)
    service.send(3, register=ANY)
    edit = {"update_tournament": {"settings": {"name": "Test", "game": {"name": "holdem"}}}}
    if started:
        service.send(time_up=True)
        service.send("house", attend={"entries": [4, 5]})
        edit = {"update_levels": {"levels": MIX[1:2]}}
    with refused(
        service, "WOULD_SHUT_OUT", r"out Player 1 \(entry 1\), Player 2 \(entry 2\), whose .* holdem"
    ):
        service.send(**edit)
    service.send(1, attend=ANY)
    with refused(service, "WOULD_SHUT_OUT", r"out Player 2 \(entry 2\), whose"):
        service.send(**edit)
    service.send(withdraw_player={"entry": 2})
    service.send(**edit)
    assert service.read().clock.next_level.game.name == "holdem"


def test_a_player_who_is_out_bars_no_edit_and_needs_a_newer_client_to_enter_again():
    service = Service(entries={"re_entries": 1}, house_bots={"counts": {"caller": 2}})
    service.register(1)
    service.send(time_up=True)
    table, command = service.orders[0]
    service.play(table, command.play, [0 if each.entry == 1 else 15_000 for each in command.play.players])
    service.send(update_levels={"levels": MIX})
    with refused(service, "CLIENT_CANNOT_PLAY", "holdem"):
        service.send(1, re_enter={})
    service.send(1, attend=ANY)
    service.send(1, re_enter={})
    assert service.read().counts.re_entries == 1


@pytest.mark.parametrize("games", [["holdem"] * 101, ["x" * 41]])
def test_a_declaration_has_limits(games):
    service = Service()
    with refused(service, "BAD_REQUEST", "at most 100 games"):
        service.send(1, register={"abilities": {"games": games}})


def test_a_level_offers_its_own_choices_and_the_choice_to_show_reaches_the_table():
    service = Service(levels=[{"game": {"name": "holdem"}}, {}])
    for account in (1, 2):
        service.send(account, register=ANY)
    service.send(2, set_standing_choices={"choices": {"always_show": True}})
    service.send(time_up=True)
    assert {each.entry: each.always_show for each in service.orders[0][1].play.players} == {1: False, 2: True}
    clock = service.read().clock
    offered = [
        [field.name for field, _ in level.offered_choices.ListFields()]
        for level in (clock.level, clock.next_level)
    ]
    assert offered == [["always_show"], ["straddle", "age_blind", "least_age_blind", "most_age_blind"]]

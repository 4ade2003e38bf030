"""A short storm, and proof that each of the checker's checks can fail. `make chaos` is the long one."""

import copy
import signal
from pathlib import Path

import pytest

from poque.v1.table_pb2 import ACTION_KIND_FOLD, ACTION_KIND_RAISE
from tests.chaos import checker
from tests.chaos.faults import log_of
from tests.chaos.field import Field
from tests.chaos.storm import judge, play_through, told_of
from tests.platform import LivePlatform


def short_plan(faults):
    return [
        [faults.kill("table"), faults.kill("dealer"), faults.kill("bots"), faults.cut_clients()],
        [faults.freeze("table-2"), faults.kill("tournament"), faults.kill("archive"), faults.cut_redis()],
        [faults.kill("redis"), faults.kill("gateway"), faults.kill("evaluator")],
    ]


@pytest.fixture(scope="module")
def stormed(tmp_path_factory):
    with LivePlatform(tmp_path_factory.mktemp("storm"), replicas={"table": 2}) as platform:
        return play_through(platform, short_plan, players=30, house_bots=6, think_s=0.1)


def test_a_tournament_loses_nothing_when_each_kind_of_process_is_killed(stormed):
    assert judge(stormed) == []
    assert checker.turns_asked_again(told_of(stormed)), "no fault struck in mid-turn"
    assert sum(len(player.acknowledged) for player in stormed.players) > 50


def _first(client, kind):
    return next(event for event in client.events if event.HasField(kind))


def _answer_of(told):
    """The spectators' event for an action that was acknowledged."""
    turn_ids = {turn_id for player in told.players for turn_id in player.acknowledged}
    return next(event for event in told.watched("acted") if event.acted.turn_id in turn_ids)


def lose_an_action(told):
    told.spectators[0].events.remove(_answer_of(told))


def repeat_an_action(told):
    told.spectators[0].events.append(_answer_of(told))


def change_an_action(told):
    move = _answer_of(told).acted.move
    move.kind = ACTION_KIND_RAISE if move.kind == ACTION_KIND_FOLD else ACTION_KIND_FOLD


def change_a_card(told):
    player = next(player for player in told.players if player.acknowledged)
    _first(player, "turn").turn.cards[0] = "Xx"


def deal_a_card_twice(told):
    for player in told.players:
        _first(player, "cards_received").cards_received.cards[0] = "Xx"


def mint_a_chip(told):
    _first(told.spectators[0], "hand_ended").hand_ended.stacks[0].amount += 1


def move_a_chip_between_hands(told):
    winner, loser = _first(told.spectators[0], "hand_ended").hand_ended.stacks[:2]
    winner.amount, loser.amount = winner.amount + 5000, loser.amount - 5000


def seat_a_player_twice(told):
    first = _first(told.spectators[0], "hand_state")
    twin = copy.deepcopy(first)
    twin.table += 1
    told.spectators[0].events.insert(told.spectators[0].events.index(first), twin)


def time_a_turn_out(told):
    _answer_of(told).acted.move.timed_out = True


@pytest.mark.parametrize(
    ("tamper", "finding"),
    [
        (lose_an_action, "was lost"),
        (lose_an_action, "are missing"),
        (repeat_an_action, "answered 2 times"),
        (change_an_action, "another action"),
        (change_an_action, "told in two ways"),
        (change_a_card, "other cards than were dealt"),
        (deal_a_card_twice, "dealt twice"),
        (mint_a_chip, "and ended with"),
        (move_a_chip_between_hands, "did not bring"),
        (seat_a_player_twice, "is in hands at tables"),
        (time_a_turn_out, "timed out"),
    ],
)
def test_the_checker_finds_what_it_looks_for(stormed, tamper, finding):
    told = copy.deepcopy(told_of(stormed))
    tamper(told)
    assert any(finding in each for each in checker.findings(told))


@pytest.mark.full
def test_the_checker_fails_with_fencing_switched_off(start_platform):
    unfenced = {"PYTHONPATH": str(Path(__file__).parent / "unfenced")}
    platform = start_platform(replicas={"table": 2, "archive": 0, "bots": 0}, environment=unfenced)
    with Field(platform.address, platform.director_token, players=96, house_bots=0, think_s=0.2) as field:
        field.wait_for_play(actions=1)
        claims = len(log_of(platform, "table"))
        platform.kill("table-2", signal.SIGSTOP)
        field.wait_for(lambda: log_of(platform, "table")[claims:], "the takeover")
        field.wait_for_play(actions=2)
        assert not checker.findings(told_of(field))

        platform.kill("table-2", signal.SIGCONT)
        found = field.wait_for(lambda: checker.findings(told_of(field)), "a finding", timeout_s=30)
    assert any("one_story" in each for each in found)

"""Timeouts and refused turns: their marks in histories, and each member's list of them."""

import warnings
from functools import cache

import pytest
from pokerkit import HandHistory

from poque.archive.export import Export
from poque.archive.fair_play.choices import Play
from poque.archive.my_faults import faults_page
from poque.archive.records import summary_of
from poque.cli.study.replay import story
from poque.fairness.report import check_export
from poque.history.read import parse_hands
from poque.history.replay import replay
from poque.history.write import to_toml
from poque.internal.v1.dealer_pb2 import ProveResponse
from poque.internal.v1.table_pb2 import HandRecord, PlayerAction
from poque.rules.games import GAMES, named_game
from poque.rules.versions import LATEST
from poque.v1 import table_pb2 as table
from poque.v1.account_pb2 import Account
from poque.v1.history_pb2 import ListMyFaultsRequest
from tests.archive.test_my_hands import archive, encoded, fill
from tests.fairness.room import ORGANISER, SPECTATOR, Room, player

__all__ = ["archive"]

VERBS = {
    table.ACTION_KIND_FOLD: {"f"},
    table.ACTION_KIND_CHECK: {"cc"},
    table.ACTION_KIND_CALL: {"cc", "pb"},
    table.ACTION_KIND_RAISE: {"cbr"},
    table.ACTION_KIND_DRAW: {"sd"},
    table.ACTION_KIND_LOOK: {"f"},
}


class FaultyRoom(Room):
    """Its players now and then answer illegally, fail, run out of time, or do two of those."""

    def _send(self, now_ms=1_800_000_000_000, **command):
        if order := command.get("play"):
            order.rules_version = LATEST
        if act := command.get("act"):
            if self.rng.random() < 0.1:
                illegal = table.Action(turn_id=act.action.turn_id, kind="ACTION_KIND_RAISE", raise_to=10**9)
                super()._send(now_ms, act=PlayerAction(account_id=act.account_id, action=illegal))
            if self.rng.random() < 0.08:
                return super()._send(self.table.deadline_ms, time_up=True)
            if self.rng.random() < 0.05:
                act.action.stands_in_for = table.FAULT_KIND_ERROR
        return super()._send(now_ms, **command)


@cache
def faulty_room():
    room = FaultyRoom(9)
    games = [GAMES[name] for name in ("holdem", "seven-stud", "triple-draw", "all-jacks")]
    for game in [*games, named_game("draw-1895", {"mishaps": 0.2})] * 4:
        room.play(game, 3)
    return room


def faults_told(hand):
    """As the table told them: each move, whether it was a timeout, and the turn that it answered."""
    turn = None
    for event in hand.events:
        turn = event.turn if event.HasField("turn") else turn
        move = event.acted.move
        for is_timeout in [False] * move.refused + [True] * move.timed_out:
            yield move, is_timeout, turn if turn and turn.id == event.acted.turn_id else None


def listed(index, account, **fields):
    request, faults = ListMyFaultsRequest(page_size=2, **fields), []
    while True:
        page = faults_page(index, Account(id=account), request)
        faults += page.faults
        if not page.next_page_token:
            return faults
        request.page_token = page.next_page_token


def test_a_history_marks_the_line_of_each_fault_that_the_table_told():
    room, kinds = faulty_room(), set()
    for hand in room.hands:
        written, told = room.written(SPECTATOR, hand), [*faults_told(hand)]
        for mark, (move, is_timeout, _) in zip(written.get("_faults", []), told, strict=True):
            who = f"p{hand.entries.index(move.entry) + 1}"
            assert (mark["player"], mark["kind"] == "timeout") == (who, is_timeout)
            if move.kind in VERBS:
                actor, verb, *_ = written["actions"][mark["action"] - 1].split()
                assert actor == who and verb in VERBS[move.kind]
            kinds.add(mark["kind"])
        for each in summary_of(hand.record).players:
            own = [is_timeout for move, is_timeout, _ in told if move.entry == each.entry]
            assert (each.timeouts, each.refused) == (own.count(True), own.count(False))
    assert kinds == {"timeout", "illegal", "error"}


def test_why_an_answer_was_refused_is_only_for_its_player_and_the_organiser():
    room = faulty_room()
    hand = next(each for each in room.hands if any(turn.reason for turn in each.record.refused))

    def reasons(reader):
        return {mark["player"] for mark in room.written(reader, hand)["_faults"] if "reason" in mark}

    assert reasons(ORGANISER) and not reasons(SPECTATOR)
    for number, entry in enumerate(hand.entries, 1):
        assert reasons(player(entry)) == reasons(ORGANISER) & {f"p{number}"}


@pytest.mark.parametrize("reader", [ORGANISER, SPECTATOR, player(3)])
def test_marked_histories_verify(reader):
    assert check_export(parse_hands(faulty_room().export(reader))).failures == []


def test_pokerkit_reads_a_directors_history_with_its_marks_and_tags():
    room = faulty_room()
    hands = [each for each in room.hands[::5] if each.record.refused or each.record.timed_out]
    export = Export(
        [each.record for each in hands], ORGANISER, {f"a{entry}": f'"s{entry}' for entry in range(11)}
    )
    histories = [*export.histories(ProveResponse(proofs=map(room.dealer.prove, export.request.packs)))]
    assert histories
    for hand, history in zip(hands, histories, strict=True):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # it frowns on a fold with nothing to call
            read = HandHistory.loads(to_toml(None, history.table))
            *_, state = read
        assert state.stacks == list(hand.record.finishing_stacks)
        assert read.user_defined_fields["_faults"]
        assert read.user_defined_fields["_accounts"] == [f"a{entry}" for entry in hand.entries]
        assert read.user_defined_fields["_tags"] == [f'"s{entry}' for entry in hand.entries]


def test_replay_tells_the_marks_and_passes_over_those_that_make_no_sense():
    room = faulty_room()
    (written,) = parse_hands(room.export(SPECTATOR, room.hands[:1]))
    name = written.table["players"][1]
    written.table["_faults"] = [
        {"kind": "illegal", "action": 5, "player": "p2", "reason": "RAISE_TOO_SMALL"},
        *(7, {"kind": "timeout"}, {"kind": "timeout", "action": 5, "player": "p9"}),
    ]
    lines = [*story("f", written, replay(written.table))]
    told = lines[lines.index("Faults") + 1 : lines.index("Stacks")]
    assert told == [f"  {name} (p2) answered illegally (RAISE_TOO_SMALL) at action 5."]


def test_a_member_lists_their_own_faults_with_the_turns_that_they_were_sent(archive):
    database, index = archive()
    database.add(encoded(faulty_room().hands))
    fill(index)
    compared = 0
    for entry in range(1, 11):
        told = [
            (hand, *each)
            for hand in faulty_room().hands
            for each in faults_told(hand)
            if each[0].entry == entry
        ]
        mine = listed(index, f"a{entry}")
        assert mine == listed(index, f"a{entry}", tournament_id="t")
        for fault, (hand, move, is_timeout, turn) in zip(mine, told[::-1], strict=True):
            assert (fault.hand, fault.played.kind) == (hand.record.order.number, move.kind)
            assert (fault.kind == table.FAULT_KIND_TIMEOUT) == is_timeout
            assert bool(fault.reason) == (fault.kind == table.FAULT_KIND_ILLEGAL)
            if turn:
                compared += 1
                assert (fault.turn.cards, fault.turn.options) == (turn.cards, turn.options)
                assert (fault.turn.hand.players, fault.turn.hand.board) == (
                    turn.hand.players,
                    turn.hand.board,
                )
    assert compared > 20
    assert listed(index, "stranger") == listed(index, "a3", tournament_id="other") == []


def test_a_hand_that_cannot_be_played_again_keeps_no_other_fault_from_its_list(archive):
    records = [*map(HandRecord.FromString, encoded(faulty_room().hands))]
    database, index = archive()
    database.add(encoded(faulty_room().hands))
    whole = listed(fill(index), "a3")
    spoilt = records[whole[0].hand - 1]
    spoilt.finishing_stacks[0] += 1
    with database._connection as file:
        file.execute(
            "UPDATE hands SET record = ? WHERE number = ?", [spoilt.SerializeToString(), whole[0].hand]
        )
    assert listed(index, "a3") == [each for each in whole if each.hand != whole[0].hand] != []


def test_to_sit_out_is_no_fault_and_a_fault_is_no_choice_of_fair_play():
    hand = next(each for each in faulty_room().hands if each.record.timed_out)
    (record,) = map(HandRecord.FromString, encoded([hand]))
    for occupant in record.order.seating.occupants:
        occupant.sitting_out = True
    assert not any(each.timeouts for each in summary_of(record).players)

    records = [*map(HandRecord.FromString, encoded(faulty_room().hands))]
    (before := Play()).add(records)
    for record in records:
        for position in range(len(record.actions)):
            record.refused.add(position=position)
    (after := Play()).add(records)
    assert before.choices and not after.choices

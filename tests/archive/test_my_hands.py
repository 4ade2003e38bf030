"""The index of each member's hands, and the pages that are read from it."""

import secrets
import sqlite3
from contextlib import ExitStack, closing
from functools import cache

import pytest

from poque.archive.database import Database, copy_database
from poque.archive.hand_index import HandIndex, Listed, Reach, Wanted
from poque.archive.my_hands import page_of
from poque.errors import BadInput
from poque.internal.v1.table_pb2 import HandRecord
from poque.operations.archive_rebuild import copy_rows
from poque.operations.restore import _drop_later_hands
from poque.rules.games import GAMES
from poque.runtime.process.credentials import HOUSE
from poque.v1 import account_pb2
from poque.v1 import history_pb2 as api
from poque.v1.account_pb2 import Account
from tests.calls import refused
from tests.fairness.room import Room
from tests.operations.test_stored_data import PAGE, overwrite, rows
from tests.platform import wait_for
from tests.web.company import Evening, shove

BIGGEST = api.HAND_SORT_BIGGEST_POT
AMPLE_S = 600


@cache
def played():
    """Two tournaments of two tables each, in the order in which their hands ended. Entry 3 is account a3."""
    rooms = [Room(f"{id}{table}", tournament_id=id, table=table) for id in "xy" for table in (1, 2)]
    games = [GAMES[name] for name in ("holdem", "draw-1895", "stud-8", "all-jacks")]
    return [room.play(game, 5, short=0.3) for game in games * 3 for room in rooms]


def encoded(hands):
    return [hand.record.SerializeToString() for hand in hands]


def key(record):
    return record.tournament_id, record.table, record.order.number


def newest_of(*entries, hands=None):
    return [key(hand.record) for hand in (hands or played())[::-1] if set(entries) & set(hand.entries)]


def listed(index, account="a3", merged=(), **fields):
    member, request = (
        Account(id=account, merged_accounts=merged),
        api.ListMyHandsRequest(page_size=4, **fields),
    )
    hands = []
    while True:
        page = page_of(index, member, request)
        hands += page.hands
        if not page.next_page_token:
            return hands
        request.page_token = page.next_page_token


def keys(hands):
    return [(each.tournament_id, each.hand.table, each.hand.number) for each in hands]


def fill(index):
    """One step for the new hands, and one for the old."""
    index.extend(AMPLE_S)
    assert index.extend(AMPLE_S).above == 0
    return index


@pytest.fixture
def archive(tmp_path):
    """Opens an archive and its index."""
    with ExitStack() as stack:

        def open_archive(name="archive.sqlite"):
            database = stack.enter_context(closing(Database(tmp_path / name)))
            database.stamp()
            return database, stack.enter_context(closing(HandIndex(database.file)))

        yield open_archive


@pytest.fixture
def index(archive):
    database, index = archive()
    database.add(encoded(played()))
    return fill(index)


def test_a_members_hands_come_newest_or_biggest_first_from_all_tournaments_or_one(index):
    pots = {key(hand.record): sum(pot.amount for pot in hand.events[-1].hand_ended.pots) for hand in played()}
    newest = newest_of(3)
    biggest = sorted(newest, key=pots.get, reverse=True)
    assert len({each[:2] for each in newest}) == 4 and biggest != newest
    assert [(*at, each.pot) for each in listed(index) for at in keys([each])] == [
        (*at, pots[at]) for at in newest
    ]
    assert keys(listed(index, order=BIGGEST)) == biggest
    assert keys(listed(index, tournament_id="y")) == [each for each in newest if each[0] == "y"]
    assert keys(listed(index, tournament_id="y", order=BIGGEST)) == [
        each for each in biggest if each[0] == "y"
    ]
    assert listed(index, "stranger") == listed(index, "") == listed(index, tournament_id="z") == []


def test_a_hand_has_the_cards_that_its_player_was_told_and_no_others(index):
    hands = {key(hand.record): hand for hand in played()}
    for entry in range(1, 11):
        mine = listed(index, f"a{entry}")
        assert keys(mine) == newest_of(entry)
        for at, each in zip(keys(mine), mine, strict=True):
            told = hands[at].told(entry)
            held = [event.cards_received.cards for event in told if event.HasField("cards_received")]
            board = [card for event in told for card in event.board_dealt.cards]
            assert (each.entry, each.cards, each.board) == (entry, held[-1], board)


def test_a_spoilt_index_gives_no_one_anothers_hand(index):
    index._connection.execute("UPDATE hand_lists SET account = 'stranger' WHERE account = 'a3'")
    assert index.find(Wanted(("stranger",)), Listed(), 1) and listed(index, "stranger") == []


def test_merged_accounts_are_one_list_in_either_order(index):
    both = listed(index, "heir", ["a3", "a4"])
    assert keys(both) == newest_of(3, 4)
    assert listed(index, "heir", ["a3", "a4"], order=BIGGEST) == sorted(both, key=lambda each: -each.pot)


def test_a_token_goes_on_from_its_place_and_serves_no_other_request(archive):
    database, index = archive()
    database.add(encoded(played()[:30]))
    me, before = Account(id="a3"), newest_of(3, hands=played()[:30])
    token = page_of(fill(index), me, api.ListMyHandsRequest(page_size=2)).next_page_token
    database.add(encoded(played()[30:]))
    assert keys(page_of(fill(index), me, api.ListMyHandsRequest(page_token=token)).hands) == before[2:]
    for member, fields in (
        (Account(id="a4"), {"page_token": token}),
        (me, {"page_token": token, "order": BIGGEST}),
        (me, {"page_token": token, "tournament_id": "x"}),
        (me, {"page_token": "é"}),
        (me, {"page_size": -1}),
    ):
        with refused("BAD_PAGE"):
            page_of(index, member, api.ListMyHandsRequest(**fields))
    with pytest.raises(BadInput, match="no order 9"):
        page_of(index, me, api.ListMyHandsRequest(order=9))


def test_old_hands_are_taken_in_from_the_newest_back_behind_new_ones_and_across_restarts(archive):
    database, index = archive()
    database.add(encoded(played()[:40]))
    assert [index.extend(0) for _ in range(10)][-1] == Reach(30, 40)
    assert keys(listed(index)) == newest_of(3, hands=played()[30:40])
    database.add(encoded(played()[40:]))
    _, restarted = archive()
    assert restarted.extend(AMPLE_S) == Reach(30, 48)
    assert keys(listed(fill(restarted))) == newest_of(3)


def test_house_bots_add_no_row_and_their_hands_are_not_played_again(archive, monkeypatch):
    monkeypatch.delattr("poque.archive.hand_index.played_if_possible")
    database, index = archive()
    for record in map(HandRecord.FromString, encoded(played())):
        for occupant in record.order.seating.occupants:
            occupant.account_id = HOUSE
        database.add([record.SerializeToString()])
    fill(index)
    assert rows(database.file, "listed_hands") == rows(database.file, "hand_lists") == []


def test_a_hand_that_cannot_be_played_again_is_listed_bare_and_holds_up_no_other(archive):
    database, index = archive()
    first, second = map(HandRecord.FromString, encoded(hand for hand in played() if 3 in hand.entries)[:2])
    del second.actions[:]
    database.add([first.SerializeToString(), second.SerializeToString()])
    assert [(bool(each.pot), bool(each.cards)) for each in listed(fill(index))] == [
        (False, False),
        (True, True),
    ]


def test_hands_that_a_restore_undoes_leave_the_list_and_new_ones_join_it(index, archive, tmp_path):
    copy_database(tmp_path / "archive.sqlite", tmp_path / "restored.sqlite")
    with closing(sqlite3.connect(tmp_path / "restored.sqlite")) as file, file:
        # As if the first thirty were played long before the backup.
        for id, hand in enumerate(played()[:30], 1):
            record = HandRecord.FromString(hand.record.SerializeToString())
            record.begin_ms = 0
            file.execute("UPDATE hands SET record = ? WHERE id = ?", [record.SerializeToString(), id])
    _drop_later_hands(tmp_path / "restored.sqlite", {}, played()[0].record.begin_ms)
    database, restored = archive("restored.sqlite")
    assert keys(listed(fill(restored))) == newest_of(3, hands=played()[:30])
    database.add(encoded(played()[40:]))
    assert keys(listed(fill(restored))) == newest_of(3, hands=played()[:30] + played()[40:])


@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_salvage_builds_the_index_again(index, archive, tmp_path, is_damaged):
    copy_database(tmp_path / "archive.sqlite", source := tmp_path / "source.sqlite")
    if is_damaged:
        [page] = [row[3] for row in rows(source, "sqlite_master") if row[1] == "listed_hands"]
        overwrite(source, (page - 1) * PAGE, PAGE)
    Database(tmp_path / "salvaged.sqlite").close()
    copy_rows(source, tmp_path / "salvaged.sqlite")
    assert listed(fill(archive("salvaged.sqlite")[1])) == listed(index)


def test_a_page_takes_as_many_steps_in_a_large_archive_as_in_a_small_one(archive):
    """Each hand is the member's, and most pots are equal, which is the hardest case."""
    _, index = archive()
    connection, steps = index._connection, []

    def steps_of_pages(hands):
        numbers = f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {hands})"
        with connection:
            connection.execute(f"{numbers} INSERT OR IGNORE INTO hands SELECT i, 'x', 1, i, '', x'' FROM n")
        with connection:
            index._put([("a3", of, id, 10 * (id % 2)) for id in range(1, hands + 1) for of in ("", "x")])
        steps.clear()
        connection.set_progress_handler(lambda: steps.append(1), 1)
        for wanted in (Wanted(("a3",), of, by_pot) for of in ("", "x") for by_pot in (False, True)):
            for start in (Listed(), Listed(10, 101)):
                assert len(index.find(wanted, start, 20)) == 20
        connection.set_progress_handler(None, 1)
        return len(steps)

    assert steps_of_pages(200) == steps_of_pages(10_000)


@pytest.mark.full
def test_through_the_gateway_a_merge_brings_hands_together_and_an_erasure_takes_a_name_out(platform):
    evenings = [Evening(platform, name=name, game="holdem") for name in ("First <b>", "Second")]
    rival_name = f"Rival{secrets.token_hex(4)}"
    (old, rival), (new, _) = (
        [evening.enter(name).play(shove) for name in names]
        for evening, names in zip(evenings, (("Ada", rival_name), ("Ada L", "Bea")), strict=True)
    )
    for evening in evenings:
        evening.direct("StartTournament")
        wait_for(lambda evening=evening: evening.tournament().HasField("end_time"), "a winner")
    director = evenings[0].director
    first, second = (evening.tournament().counts.hands for evening in evenings)

    def mine(client, **fields):
        answer = client.history.ListMyHands(api.ListMyHandsRequest(**fields))
        assert not answer.incomplete
        return answer.hands

    assert [each.tournament_name for each in mine(new.client)] == ["Second"] * second
    assert not mine(director, tournament_id=evenings[0].id)
    with refused("TOURNAMENT_NOT_FOUND"):
        mine(new.client, tournament_id="no-such")

    before, rival_id = mine(old.client), rival.entry.account_id
    merge = account_pb2.MergeAccountsRequest(
        account_id=old.entry.account_id, into_account_id=new.entry.account_id
    )
    director.accounts.MergeAccounts(merge)
    assert [each.tournament_name for each in mine(new.client)] == ["Second"] * second + ["First <b>"] * first
    assert mine(new.client, tournament_id=evenings[0].id) == before
    assert rival_name in str(before)

    director.accounts.EraseAccount(account_pb2.EraseAccountRequest(account_id=rival_id))
    wait_for(lambda: rival_name not in str(mine(new.client)), "the erasure")
    after = mine(new.client, tournament_id=evenings[0].id)
    assert [(each.pot, each.cards) for each in after] == [(each.pot, each.cards) for each in before]

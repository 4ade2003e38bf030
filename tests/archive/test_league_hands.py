"""One match among a league's many hands: its pages, its biggest pots, and whose lists have it."""

from poque.archive.database import Choice, Span
from poque.archive.indexed_lists import biggest_page
from poque.internal.v1.table_pb2 import HandRecord
from poque.rules.games import GAMES
from poque.v1.history_pb2 import ListHandsRequest
from tests.archive.test_my_hands import AMPLE_S, archive, encoded, fill, key, listed, played
from tests.fairness.room import Room

__all__ = ["archive"]


def biggest(index, tournament_id, table):
    request, hands = ListHandsRequest(tournament_id=tournament_id, filter={"table": table}, page_size=5), []
    while True:
        page = biggest_page(index, request)
        hands += [(hand.pot, hand.number) for hand in page.hands]
        if not page.next_page_token:
            return hands
        request.page_token = page.next_page_token


def pots_told(hands, *table):
    at_table = [hand for hand in hands if key(hand.record)[:2] == table]
    pots = [sum(pot.amount for pot in hand.events[-1].hand_ended.pots) for hand in at_table]
    return sorted(zip(pots, range(1, len(pots) + 1), strict=True), reverse=True)


def test_a_tables_pots_are_sorted_in_steps_and_take_in_its_later_hands(archive):
    database, index = archive()
    database.add(encoded(played()[:24]))
    assert [index.extend_table("y", 2, 0) for _ in range(7)] == [False] * 5 + [True] * 2
    assert biggest(index, "y", 2) == pots_told(played()[:24], "y", 2)
    database.add(encoded(played()[24:]))
    assert index.extend_table("y", 2, AMPLE_S) and index.extend_table("y", 9, AMPLE_S)
    assert biggest(index, "y", 2) == pots_told(played(), "y", 2)
    assert biggest(index, "y", 9) == []


def test_a_matchs_page_takes_as_many_steps_in_a_large_league_as_in_a_small_one(archive):
    def steps_of_page(tables):
        database, _ = archive(f"{tables}.sqlite")
        connection, steps = database._connection, []
        rows = [("x", table, number) for number in range(1, 31) for table in range(1, tables + 1)]
        with connection:
            connection.executemany("INSERT INTO hands VALUES (NULL, ?, ?, ?, '', x'')", rows)
        connection.set_progress_handler(lambda: steps.append(1), 1)
        assert len(database.read(Choice("x", table=2), Span(1, len(rows), 0), 20)) == 20
        return len(steps)

    assert steps_of_page(3) == steps_of_page(300)


def test_a_leagues_hands_are_among_all_of_a_bots_but_not_of_a_persons(archive):
    (record,) = map(HandRecord.FromString, encoded([Room().play(GAMES["holdem"], 2, in_league=True)]))
    bot, person = record.order.seating.occupants
    bot.bot = True
    database, index = archive()
    database.add([record.SerializeToString()])
    fill(index)
    assert [len(listed(index, each.account_id)) for each in (bot, person)] == [1, 0]
    assert len(listed(index, person.account_id, tournament_id="t")) == 1
    assert index.tournaments([person.account_id, bot.account_id]) == ["t"]

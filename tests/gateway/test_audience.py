"""Who is given which events, and who is woken first."""

import asyncio

from poque.gateway.audience import Audience
from poque.gateway.listener import Listener
from poque.gateway.waker import Waker
from poque.wire.event_batch import EventBatch


def stream(audience, *, entries=(), tables=()):
    listener = Listener("", "", tables=tables, turns_only=False)
    listener.entries = frozenset(entries)
    audience.go_live(listener)
    return listener


def woken(listeners):
    return sum(each.has_news.is_set() for each in listeners)


async def test_players_are_woken_at_once_and_spectators_in_turn_with_nothing_private():
    audience = Audience(0, Waker())
    players = [stream(audience, entries=[entry]) for entry in (1, 2)]
    gallery = [stream(audience, tables=[7]) for _ in range(300)]
    dealt = EventBatch(7, [b"deal", b"cards of 1", b"cards of 2"], [0, 1, 2], audience=[1, 2])
    audience.hear(0, [dealt, EventBatch(7, [b"call"], [0], audience=[1, 2]), EventBatch(8, [b"fold"], [0])])
    assert woken(players) == 2 and 0 < woken(gallery) < 30
    assert players[1].events == [b"deal", b"cards of 2", b"call"]
    await asyncio.gather(*(each.has_news.wait() for each in gallery))
    assert all(each.events == [b"deal", b"call"] for each in gallery)


async def test_a_player_of_many_tables_is_woken_at_once_only_for_a_turn():
    audience = Audience(0, Waker())
    player = stream(audience, entries=[1])
    player.seats = 7
    audience.hear(0, [EventBatch(7, [b"call", b"turn of 2"], [0, 2], audience=[1, 2], turn_of=2)])
    assert not player.has_news.is_set()
    await player.has_news.wait()
    assert player.take() == ([b"call"], [])
    audience.hear(1, [EventBatch(7, [b"bet", b"turn of 1"], [0, 1], audience=[1, 2], turn_of=1)])
    assert player.has_news.is_set()


async def test_each_stream_gets_its_own_part_of_a_start_in_order_and_the_field_is_woken_in_turn():
    audience = Audience(0, Waker())
    field = [stream(audience, entries=[entry]) for entry in range(1, 301)]
    crew, spectator = stream(audience, entries=range(300, 900)), stream(audience, tables=[1])
    to_entries = [302, 0, *range(1, 302), 0]
    audience.hear(0, [EventBatch(0, [b"%d" % entry for entry in to_entries], to_entries)])
    assert 0 < woken(field) < 30
    assert field[4].events == [b"0", b"5", b"0"]
    assert crew.events == [b"302", b"0", b"300", b"301", b"0"]
    assert spectator.events == [b"0", b"0"]
    await asyncio.gather(*(each.has_news.wait() for each in (*field, crew, spectator)))

"""A bot that stays on."""

import gc
import queue
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest

from poque.client import Refusal, Seat, stay_on
from poque.client.abilities import own_abilities
from poque.v1 import account_pb2, lobby_pb2
from tests.client import tournaments
from tests.platform import wait_for

BRIEF = {"stack": 40, "levels": [{"blind": 10, "min_bet": 20, "limit": 40}]}


@contextmanager
def staying(client, **options):
    """Yields a queue of its results and its trouble."""
    heard, until = queue.SimpleQueue(), threading.Event()
    options = {"on_result": heard.put, "on_trouble": heard.put, "until": until, **options}
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(stay_on, client, lambda turn: turn.stay(), **options)
        try:
            yield heard
        finally:
            until.set()
        running.result()


def enter(director, player, **settings):
    id = tournaments.create(director, {"caller": 1}, **BRIEF | settings)
    player.lobby.Register(lobby_pb2.RegisterRequest(tournament_id=id, abilities=own_abilities()))
    return id


@pytest.fixture
def director(platform):
    return platform.client()


@pytest.fixture
def player(platform):
    return platform.client(platform.player("Stayer", bot=True)[1])


def test_it_plays_what_is_in_play_and_what_comes_later_and_leaves_a_seat_that_another_takes(director, player):
    tournaments.start(director, early := enter(director, player))
    welcomes = queue.SimpleQueue()
    with staying(player, on_event=lambda id, event: event.HasField("welcome") and welcomes.put(id)) as heard:
        assert heard.get().tournament_id == welcomes.get() == early
        taken = enter(director, player)
        assert welcomes.get() == taken
        with Seat(player, taken) as other:
            assert "is left. " in heard.get().message
            tournaments.start(director, later := enter(director, player))
            result = heard.get()
            tournaments.cancel(director, taken)
            assert list(other)
    assert (result.tournament_id, result.timeouts) == (later, 0) and result.place
    assert welcomes.get() == later and welcomes.empty() and heard.empty()


def test_it_ends_when_its_token_is_refused(platform, director):
    account, token = platform.player("Stayer", bot=True)
    director.accounts.ReissueToken(account_pb2.ReissueTokenRequest(account_id=account.id))
    with pytest.raises(Refusal) as refused:
        stay_on(platform.client(token), lambda turn: turn.stay())
    assert refused.value.reason == "TOKEN_INVALID"


@pytest.mark.long
def test_hundreds_of_tournaments_leave_no_threads_files_or_memory_behind(director, player):
    def held_after(count):
        for _ in range(count):
            tournaments.start(director, enter(director, player))
            assert heard.get().place
        wait_for(lambda: "poque-seat" not in {thread.name for thread in threading.enumerate()})
        gc.collect()
        return threading.active_count(), process.num_fds(), len(gc.get_objects()), process.memory_info().rss

    process = psutil.Process()
    with staying(player) as heard:
        before, after = held_after(50), held_after(200)
    threads, files, objects, memory = growth = [
        late - early for early, late in zip(before, after, strict=True)
    ]
    assert threads <= 2 and files <= 4 and objects < 400 and memory < 4_000_000, growth

"""A bot's code that fails or hangs, with no platform."""

import queue
import sys
import threading
from types import SimpleNamespace

import pytest

from poque.client import watchdog as watchdog_module
from poque.client.hooks import Hooks, call_hook, hooks_of, with_hooks
from poque.client.lanes import Lanes
from poque.client.trouble import decide, traceback_of
from poque.client.watchdog import Call, Hung, Watchdog
from poque.v1.table_pb2 import FAULT_KIND_ERROR
from tests.client.turns import make_turn
from tests.platform import wait_for

pytestmark = pytest.mark.timeout(60)


class Unprintable(Exception):
    def __str__(self):
        raise ValueError


def throw(error):
    raise error


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (lambda _: sys.exit(), "called sys.exit()."),
        (lambda _: sys.exit(3), "called sys.exit(3)."),
        (lambda _: {}["x"], "raised KeyError: 'x'"),
        (lambda _: throw(Unprintable()), "raised Unprintable: "),
    ],
)
def test_an_exit_or_an_error_is_a_fault_in_a_turn_and_in_a_hook(code, words):
    troubles, turn = [], make_turn()
    assert decide(code, turn, troubles.append) == (turn.default(), FAULT_KIND_ERROR)
    assert call_hook(Hooks(rebuy=code), "rebuy", None, troubles.append) is False
    for trouble, culprit in zip(troubles, ("The strategy", "rebuy"), strict=True):
        assert trouble.kind == "raised" and trouble.message.startswith(f"{culprit} {words}")
        assert __file__ in traceback_of(trouble.error).splitlines()[1]


def test_ctrl_c_is_no_fault():
    with pytest.raises(KeyboardInterrupt):
        decide(lambda _: throw(KeyboardInterrupt()), make_turn(), pytest.fail)


def test_hooks_are_found_on_an_object_and_then_in_its_file_unless_they_do_not_fit():
    class Bot:
        def play(self, turn):
            return turn.call()

        def rebuy(self, offer):
            return True

    bot = Bot()
    file = SimpleNamespace(rebuy=print, hand_ended=[].append, add_on=lambda client, id: True, final_deal=True)
    strategy = with_hooks(bot.play, file)
    assert hooks_of(strategy) == Hooks(hand_ended=file.hand_ended, rebuy=bot.rebuy)
    assert strategy(make_turn()).kind == "call"


def test_jobs_keep_their_order_in_a_lane_and_no_lane_waits_for_another():
    lanes, done, go = Lanes(), queue.SimpleQueue(), threading.Event()
    lanes.put(1, go.wait)
    for lane, name in ((1, "a"), (1, "b"), (2, "c"), (2, "d")):
        lanes.put(lane, lambda name=name: done.put(name))
    assert [done.get(), done.get()] == ["c", "d"]
    go.set()
    assert [done.get(), done.get()] == ["a", "b"]
    lanes.close()


@pytest.fixture
def watched(monkeypatch):
    """Runs code in a lane as a call that no one awaits. Gives what was reported, and the lane's next job."""
    monkeypatch.setattr(watchdog_module, "HUNG_S", 0)
    monkeypatch.setattr(watchdog_module, "GIVE_UP_S", 0)
    monkeypatch.setattr(watchdog_module, "_LOOK_S", 0.001)
    lanes, watchdog, heard, begun = Lanes(), Watchdog(), queue.SimpleQueue(), threading.Event()

    def run(code):
        def job():
            call = Call(1, lambda: not begun.is_set(), heard.put, lambda: lanes.replace_thread(1))
            with pytest.raises(Hung), watchdog.watching(call):
                code(begun)

        lanes.put(1, job)
        lanes.put(1, lambda: heard.put("next"))
        return traceback_of(heard.get()), heard.get()

    yield SimpleNamespace(run=run, watchdog=watchdog)
    lanes.close()
    watchdog.close()


def test_an_endless_loop_is_reported_with_its_place_and_then_broken(watched):
    def spin(begun):
        while True:
            begun.set()

    trace, following = watched.run(spin)
    assert "in spin" in trace and following == "next"
    wait_for(lambda: not watched.watchdog.stuck_threads)


def test_a_lane_goes_on_without_a_call_that_cannot_be_broken(watched):
    (lock := threading.Lock()).acquire()
    _, following = watched.run(lambda begun: (begun.set(), lock.acquire()))
    assert following == "next" and watched.watchdog.stuck_threads == 1
    lock.release()
    wait_for(lambda: not watched.watchdog.stuck_threads)

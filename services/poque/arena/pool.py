"""A match shared out among processes. The result does not depend on how many there are."""

import multiprocessing
import os
import signal
import sys
import threading
from bdb import BdbQuit
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from typing import TypeAlias, TypeVar

from poque.arena.match import Result, play_deals, seed_globals
from poque.arena.players import Player, load_players, watching
from poque.arena.ring import RingResult, play_ring_deals
from poque.arena.table import Watcher
from poque.errors import BadInput
from poque.rules.games import Game

R = TypeVar("R")
_Play: TypeAlias = Callable[[Game, Sequence[Player], int, range, Watcher | None], R]

HANDS_A_BLOCK = 200
# Windows can wait on no more processes than this.
_MOST_JOBS = 61 if sys.platform == "win32" else sys.maxsize


class _Breakpoint(BaseException):
    """Not an Exception, which the strategy's own `except` would swallow."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_match(
    game: Game, names: tuple[str, str], *, deals: int, seed: int, jobs: int, watcher: Watcher | None = None
) -> Generator[Result, None, None]:
    """The results of its blocks of deals, in order. With one job or a watcher, this process plays them."""
    return _in_blocks(play_deals, game, names, deals, seed, jobs, watcher)


def play_ring(
    game: Game, names: Sequence[str], *, deals: int, seed: int, jobs: int, watcher: Watcher | None = None
) -> Generator[RingResult, None, None]:
    """The same, for three or more."""
    return _in_blocks(play_ring_deals, game, names, deals, seed, jobs, watcher)


def _in_blocks(
    play: _Play[R],
    game: Game,
    names: Sequence[str],
    deals: int,
    seed: int,
    jobs: int,
    watcher: Watcher | None,
) -> Generator[R, None, None]:
    size = HANDS_A_BLOCK // len(names)
    blocks = deque(range(deals)[first : first + size] for first in range(0, deals, size))
    if jobs > 1 and len(blocks) > 1 and not watcher:
        # Only this process has a terminal. It plays the block again, and so comes to the same breakpoint.
        with suppress(_Breakpoint, BdbQuit), _pool(min(jobs, len(blocks), _MOST_JOBS), names) as pool:
            for future in [pool.submit(_play_block, play, game, names, seed, block) for block in blocks]:
                yield future.result()
                blocks.popleft()
    yield from (_play_block(play, game, names, seed, block, watcher) for block in blocks)


@contextmanager
def _pool(jobs: int, names: Sequence[str]) -> Iterator[ProcessPoolExecutor]:
    others = multiprocessing.active_children()
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), initializer=_begin_work)
    try:
        yield pool
    except BrokenProcessPool:
        raise BadInput(f"{' or '.join(names)} ended the process that was playing them.") from None
    finally:
        # A strategy may be in an endless loop, so an interrupted match does not wait for it.
        for worker in multiprocessing.active_children():
            if worker not in others:
                worker.kill()
        pool.shutdown(cancel_futures=True)


def _play_block(
    play: _Play[R], game: Game, names: Sequence[str], seed: int, deals: range, watcher: Watcher | None = None
) -> R:
    """Bots are loaded afresh for each block, or what they remember would depend on who played which."""
    seed_globals(f"{seed}/{deals.start}/loading")
    players = load_players(names)
    with watching(players):
        return play(game, players, seed, deals, watcher)


def _begin_work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    sys.stdout = sys.stderr  # a strategy's prints must not spoil the result
    if os.environ.get("PYTHONBREAKPOINT") != "0":
        sys.breakpointhook = _hand_back


def _hand_back(*_: object, **__: object) -> None:
    raise _Breakpoint


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)

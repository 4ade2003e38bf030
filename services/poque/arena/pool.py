"""A match shared out among processes. The result does not depend on how many there are."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Generator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import redirect_stdout
from multiprocessing.connection import wait
from pathlib import Path

from poque.arena.match import Result, play_deals, seed_globals
from poque.arena.players import Player, load, watching
from poque.errors import BadInput
from poque.rules.games import Game

DEALS_A_BLOCK = 100


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_match(
    game: Game, names: tuple[str, str], *, deals: int, seed: int, jobs: int
) -> Generator[Result, None, None]:
    """The results of its blocks of deals, in order. With one job they are played in this process."""
    blocks = [range(first, min(first + DEALS_A_BLOCK, deals)) for first in range(0, deals, DEALS_A_BLOCK)]
    if jobs == 1 or len(blocks) == 1:
        yield from (_play_block(game, names, seed, block) for block in blocks)
        return
    context = multiprocessing.get_context("spawn")
    others = multiprocessing.active_children()
    pool = ProcessPoolExecutor(min(jobs, len(blocks)), context, initializer=_begin_work)
    try:
        for future in [pool.submit(_play_block, game, names, seed, block) for block in blocks]:
            yield future.result()
    except BrokenProcessPool:
        raise BadInput(f"{names[0]} or {names[1]} ended the process that was playing them.") from None
    finally:
        # A strategy may be in an endless loop, so an interrupted match does not wait for it.
        for worker in multiprocessing.active_children():
            if worker not in others:
                worker.kill()
        pool.shutdown(cancel_futures=True)


def _play_block(game: Game, names: tuple[str, str], seed: int, deals: range) -> Result:
    """Files are run afresh for each block, or what they remember would depend on who played which."""
    with redirect_stdout(sys.stderr):  # a strategy's prints must not spoil the result
        seed_globals(f"{seed}/{deals.start}/loading")
        imported = set(sys.modules)
        players = [Player(name, load(name)) for name in names]
        with watching(players):
            result = play_deals(game, players, seed, deals)
    files = [str(Path(name)) for name in names]
    for module in sys.modules.keys() - imported:
        if getattr(sys.modules[module], "__file__", None) in files:
            del sys.modules[module]
    return result


def _begin_work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)

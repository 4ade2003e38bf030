"""Giving the bot the main thread, and ending the command even if it never gives it back.

A bot's file is loaded in the main thread, and some things work only there, such as `signal.alarm` or a SQLite
connection that the file opened. So it is the command that moves to another.
"""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future

from poque.cli.render.output import note
from poque.client.lanes import Lanes
from poque.client.player import Player

_STUCK_S, _LEAVING_S = 2.0, 10.0


def run_aside(work: Callable[[], None], player: Player, lanes: Lanes, clean_up: Callable[[], None]) -> None:
    """Serves the player's lanes until the work is done. If the bot is then stuck here, the process exits."""
    done: Future[None] = Future()
    is_free = threading.Event()

    def aside() -> None:
        try:
            work()
            done.set_result(None)
        except BaseException as error:
            done.set_exception(error)
        player.close()
        if not is_free.wait(_STUCK_S):
            _exit(done.exception(), clean_up)

    thread = threading.Thread(target=aside, name="poque-command", daemon=True)
    try:
        thread.start()
        lanes.serve()
    finally:
        is_free.set()
        player.close()
        thread.join(_LEAVING_S)
    done.result()


def _exit(error: BaseException | None, clean_up: Callable[[], None]) -> None:
    try:
        if error:
            note(f"poque: {error}")
        sys.stdout.flush()
        clean_up()
    finally:
        os._exit(1 if error else 0)

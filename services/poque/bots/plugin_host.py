"""The process in which a plug-in strategy runs. Turns come on standard input, and lines of JSON go out."""

import json
import os
import signal
import struct
import sys
from random import Random

from poque.client import Trouble, Turn
from poque.client.trouble import decide, place_of
from poque.strategies import registry
from poque.v1 import table_pb2

# Before each turn: its length in bytes, the seconds that the strategy has, and the seed of `turn.random`.
HEADER = struct.Struct("<IdQ")
LOADING_S = 60.0
# The worker ends a process that hangs. Should the worker have died, the alarm does so a little later.
_GRACE_S = 2.0


def main(name: str) -> None:
    # The pipes move aside, so that the strategy's own `print` and `input` cannot disturb them.
    turns, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # One that spins must not slow the tables.
    os.nice(5)

    def reply(**fields: object) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        replies.write(json.dumps(fields) + "\n")

    signal.setitimer(signal.ITIMER_REAL, LOADING_S + _GRACE_S)
    try:
        strategy = registry.load(name)
    except Exception as error:
        # It has seen no card yet, so the text is safe to log.
        reply(fault="raised", detail=f"{place_of(error)}: {error}"[:1000])
        return
    reply()

    while header := turns.read(HEADER.size):
        size, thinking_s, seed = HEADER.unpack(header)
        signal.setitimer(signal.ITIMER_REAL, thinking_s + _GRACE_S)
        troubles: list[Trouble] = []
        turn = Turn(table_pb2.Turn.FromString(turns.read(size)), Random(seed))
        action, _ = decide(strategy, turn, troubles.append)
        if troubles:
            raised = troubles[0].error
            reply(fault=troubles[0].kind, detail=place_of(raised) if raised else "")
        else:
            reply(action=action)


if __name__ == "__main__":
    main(sys.argv[1])

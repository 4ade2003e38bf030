"""Shows whatever supervises this process that its event loop still turns."""

import asyncio
import contextlib
import os

# The number of a pipe's open end, from `poque up` or deploy/watchdog.sh.
PULSE_VARIABLE = "SUPERVISOR_PULSE_FD"
_EVERY_S = 0.5


def start_pulse() -> None:
    """It needs nothing but the loop: a process that waits for Redis or a peer is not hung."""
    if not (number := os.environ.pop(PULSE_VARIABLE, "")):
        return
    pipe, loop = int(number), asyncio.get_running_loop()
    os.set_blocking(pipe, False)

    def pulse() -> None:
        with contextlib.suppress(OSError):
            os.write(pipe, b"\n")
        loop.call_later(_EVERY_S, pulse)

    pulse()

"""Slows the guessing of sign-up codes. With no token, only their hosts tell guessers apart."""

import contextlib
import math
import time
from collections import Counter
from collections.abc import Iterator

from poque.errors import Code, Refusal
from poque.gateway.accounts.codes import WRONG_CODE
from poque.gateway.visitors.limits import network_of

_MINUTE_S = 60


class Guesses:
    def __init__(self, a_minute: int) -> None:
        self._a_minute = a_minute
        self._wrong: Counter[str] = Counter()
        self._forget_at = 0.0

    @contextlib.contextmanager
    def sign_up(self, host: str = "") -> Iterator[None]:
        """Past the limit a right code is refused too, or the refusal would tell which is right."""
        network, wait_s = network_of(host), self._forget_at - time.monotonic()
        if wait_s <= 0:
            self._wrong.clear()
        if self._wrong[network] >= self._a_minute:
            message = f"Too many wrong codes have been tried. Try again in {math.ceil(wait_s)} s."
            raise Refusal(Code.RESOURCE_EXHAUSTED, "TOO_MANY_REQUESTS", message)
        try:
            yield
        except Refusal as refusal:
            if refusal.reason == WRONG_CODE:
                if not self._wrong:
                    self._forget_at = time.monotonic() + _MINUTE_S
                self._wrong[network] += 1
            raise

"""An unbiased shuffle from a keyed stream of bytes."""

from collections.abc import Iterable, Iterator
from hashlib import shake_256

_FIRST_READ_BYTES = 128  # a shuffle of 61 takes about 65


def stream(key: bytes) -> Iterator[int]:
    """The endless output of SHAKE-256."""
    done, wanted = 0, _FIRST_READ_BYTES
    while True:
        yield from shake_256(key).digest(wanted)[done:]
        done, wanted = wanted, 2 * wanted


def shuffled(size: int, random_bytes: Iterable[int]) -> bytes:
    """The numbers below `size` in Fisher and Yates's order. A byte that would bias it is passed over."""
    order = bytearray(range(size))
    left = size
    for byte in random_bytes:
        if byte < 256 - 256 % left:
            chosen = byte % left
            left -= 1
            order[left], order[chosen] = order[chosen], order[left]
            if left <= 1:
                return bytes(order)
    raise ValueError("The stream ended before the shuffle did.")

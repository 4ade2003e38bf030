"""From a secret to a pack: its seed, its commitment, and its order once it is cut.

A card has a *place* in the committed order, and a *position* in the order that is dealt. Both count from 0.
"""

import hmac
from collections.abc import Collection, Iterable
from hashlib import sha256, shake_256
from struct import Struct
from typing import NamedTuple

from poque.fairness import tree
from poque.fairness.shuffle import shuffled, stream
from poque.fairness.tree import LEAVES, SALT_BYTES

CARDS = 61
# The leaves after the cards hold their own numbers. The salt of this one is the dealer's share of the luck.
LUCK_PLACE = 61

_UNCUT = bytes(range(CARDS))
_EACH_SALT = Struct(f"{SALT_BYTES}s" * LEAVES)
_AFTER_THE_CARDS = bytes(range(CARDS, LEAVES))


class Cut(NamedTuple):
    entry: int
    text: str


class Opened(NamedTuple):
    place: int
    value: int  # a card, or LUCK_PLACE
    salt: bytes


class Opening(NamedTuple):
    """Some leaves of a pack, and the hashes that stand for all the others."""

    leaves: tuple[Opened, ...]
    covers: tuple[bytes, ...]

    def root(self) -> bytes | None:
        hashes = {opened.place: tree.leaf(opened.value, opened.salt) for opened in self.leaves}
        return tree.root_of(hashes, self.covers) if len(hashes) == len(self.leaves) else None


def seed_of(secret: bytes, tournament_id: str, table: int, number: int) -> bytes:
    return hmac.digest(secret, f"poque/1 seed\n{table}\n{number}\n{tournament_id}".encode(), "sha256")


class SealedPack:
    """All that follows from a seed."""

    __slots__ = ("_nodes", "_salts", "_values", "commitment")

    def __init__(self, seed: bytes) -> None:
        self._values = shuffled(CARDS, stream(b"poque/1 order\n" + seed)) + _AFTER_THE_CARDS
        self._salts = shake_256(b"poque/1 salts\n" + seed).digest(LEAVES * SALT_BYTES)
        self._nodes = tree.grow(list(map(tree.leaf, self._values, _EACH_SALT.unpack(self._salts))))
        self.commitment = self._nodes[1]

    def open(self, places: Collection[int]) -> Opening:
        leaves = [Opened(place, self._values[place], self._salt(place)) for place in sorted(set(places))]
        return Opening(tuple(leaves), tuple([self._nodes[node] for node in tree.covering(places)]))

    def cut(self, cuts: Collection[Cut]) -> "CutPack":
        order = bytes(map(self._values.__getitem__, places_after(self.commitment, cuts)))
        return CutPack(order, luck_of(self._salt(LUCK_PLACE), self.commitment, cuts))

    def _salt(self, place: int) -> bytes:
        return self._salts[place * SALT_BYTES : (place + 1) * SALT_BYTES]


class CutPack(NamedTuple):
    order: bytes  # all 61 cards, top first
    luck: bytes


def places_after(commitment: bytes, cuts: Collection[Cut]) -> bytes:
    """For each position, the place that its card comes from. Anyone can work this out."""
    return shuffled(CARDS, stream(b"poque/1 cut\n" + _cut_key(commitment, cuts))) if cuts else _UNCUT


def luck_of(salt: bytes, commitment: bytes, cuts: Iterable[Cut]) -> bytes:
    return sha256(b"poque/1 luck\n" + salt + _cut_key(commitment, cuts)).digest()


def _cut_key(commitment: bytes, cuts: Iterable[Cut]) -> bytes:
    """The cuts are sorted, or the dealer could choose among deals by the order in which he took them."""
    return commitment + "".join([f"{entry}:{text}\n" for entry, text in sorted(cuts)]).encode()

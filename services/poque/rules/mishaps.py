"""The dealer's fumbles, as a function of the luck that came with the deal's pack.

Each occasion hashes the luck with its label, "deal" or "draw p3" ("draw 2 p3" in a second draw), by SHA-256,
and reads the digest as four big-endian 64-bit numbers. The first, as a fraction of 2**64, makes a fumble if
it is under `mishaps`. The other three choose the kind and its particulars by their remainders.
"""

import hashlib
import struct
from typing import NamedTuple

from poque.rules.events import MISDEALS, MishapKind

MOST_MISDEALS = 2
DEAL_KINDS: tuple[MishapKind, ...] = ("faced-in-pack", "extra-to-several", "extra-to-one", "faced-in-dealing")
DRAW_KINDS: tuple[MishapKind, ...] = ("exposed-in-draw", "too-many", "too-few")


class DealFumble(NamedTuple):
    kind: MishapKind
    player: int
    card: int  # which of his face-down cards is faced, from 0


class DrawFumble(NamedTuple):
    kind: MishapKind
    cards: int  # how many are exposed, or served


def fumble_deal(
    chance: float, luck: bytes, players: int, down_cards: int, misdeals: int
) -> DealFumble | None:
    if not (rolls := _rolls(chance, luck, "deal")):
        return None
    kinds = [kind for kind in DEAL_KINDS if misdeals < MOST_MISDEALS or kind not in MISDEALS]
    return DealFumble(kinds[rolls[0] % len(kinds)], rolls[1] % players, rolls[2] % down_cards)


def fumble_draw(chance: float, luck: bytes, player: int, asked: int, draw: int = 1) -> DrawFumble | None:
    label = f"draw p{player + 1}" if draw == 1 else f"draw {draw} p{player + 1}"
    if not (rolls := _rolls(chance, luck, label)):
        return None
    kind = DRAW_KINDS[rolls[0] % len(DRAW_KINDS)]
    if kind == "exposed-in-draw":
        return DrawFumble(kind, 1 + rolls[1] % min(asked, 2))
    return DrawFumble(kind, asked + 1 if kind == "too-many" else asked - 1)


def _rolls(chance: float, luck: bytes, label: str) -> list[int]:
    if not chance:
        return []
    first, *rolls = struct.unpack(">4Q", hashlib.sha256(luck + label.encode()).digest())
    return rolls if first < chance * 2**64 else []

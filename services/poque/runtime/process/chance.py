"""Where a service gets the secrets that decide play: from the system, or in a seeded practice from the seed.

No setting or option of `poque serve` or `poque up` leads here, so no real platform is seeded by mistake.
"""

import secrets
from hashlib import sha256

_seed: int | None = None


def fix(seed: int) -> None:
    """For the whole process. Whoever knows the seed knows every card."""
    global _seed
    _seed = seed


def is_fixed() -> bool:
    return _seed is not None


def secret(purpose: str) -> bytes:
    """32 bytes. With a seed, one purpose always gets the same ones."""
    return secrets.token_bytes(32) if _seed is None else sha256(f"{_seed}/{purpose}".encode()).digest()

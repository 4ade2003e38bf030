"""A Merkle tree of 64 salted leaves. Node 1 is the root, n has children 2n and 2n + 1, leaf i is 64 + i."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256

LEAVES = 64
SALT_BYTES = 16
HASH_BYTES = 32

_LEAF_PREFIXES = [bytes([0, value]) for value in range(LEAVES)]


def leaf(value: int, salt: bytes) -> bytes:
    return sha256(_LEAF_PREFIXES[value] + salt).digest()


def grow(leaves: Sequence[bytes]) -> list[bytes]:
    """Every node, by its number."""
    nodes = [b""] * LEAVES + list(leaves)
    for node in range(LEAVES - 1, 0, -1):
        nodes[node] = sha256(b"\1" + nodes[2 * node] + nodes[2 * node + 1]).digest()
    return nodes


def covering(opened: Iterable[int]) -> list[int]:
    """The highest nodes that have no opened leaf at or below them, in rising order."""
    on_paths = {(LEAVES + place) >> up for place in opened for up in range(LEAVES.bit_length())}
    return sorted({node ^ 1 for node in on_paths if node > 1} - on_paths) if on_paths else [1]


def root_of(opened: Mapping[int, bytes], covers: Sequence[bytes]) -> bytes | None:
    """The root, from some leaves and the hashes of their `covering`. None if their count is wrong."""
    numbers = covering(opened)
    if len(numbers) != len(covers):
        return None
    nodes = dict(zip(numbers, covers, strict=True)) | {LEAVES + place: opened[place] for place in opened}
    for node in range(LEAVES - 1, 0, -1):
        if 2 * node in nodes:
            nodes[node] = sha256(b"\1" + nodes[2 * node] + nodes[2 * node + 1]).digest()
    return nodes[1]

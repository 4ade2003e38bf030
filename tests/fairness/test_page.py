"""docs/fair-dealing.md is enough to write a verifier from: `from_the_page` uses nothing of poque's."""

import re
from hashlib import sha256, shake_256
from pathlib import Path

from poque.fairness.pack import Cut, SealedPack

PAGE = (Path(__file__).parents[2] / "docs" / "fair-dealing.md").read_text(encoding="utf-8")
VECTOR = dict(line.split(maxsplit=1) for line in re.search("```text\n(.*?)\n```", PAGE, re.S)[1].split("\n"))
NAMES = [rank + suit for rank in "23456789TEWJQKA" for suit in "cdhs"] + ["Xx"]


def shuffle(key):
    items, output = list(range(61)), iter(shake_256(key).digest(1000))
    for n in range(61, 1, -1):
        b = next(b for b in output if b < 256 - 256 % n)
        items[n - 1], items[b % n] = items[b % n], items[n - 1]
    return items


def from_the_page(seed, cuts):
    value = [*shuffle(b"poque/1 order\n" + seed), 61, 62, 63]
    salt = [shake_256(b"poque/1 salts\n" + seed).digest(1024)[16 * i : 16 * i + 16] for i in range(64)]
    node = {64 + i: sha256(bytes([0, value[i]]) + salt[i]).digest() for i in range(64)}
    for n in range(63, 0, -1):
        node[n] = sha256(bytes([1]) + node[2 * n] + node[2 * n + 1]).digest()
    key = node[1] + b"".join(f"{entry}:{text}\n".encode() for entry, text in sorted(cuts))
    place = shuffle(b"poque/1 cut\n" + key) if cuts else list(range(61))
    return value, salt, node, place, sha256(b"poque/1 luck\n" + salt[61] + key).digest()


def test_the_vector_follows_from_the_page():
    value, salt, node, place, luck = from_the_page(bytes(range(32)), [(12, "Mississippi"), (3, "abc123")])
    covers = [int(number) for number in VECTOR["covers"].split()]
    assert {
        "commitment": node[1].hex(),
        "committed": " ".join(NAMES[card] for card in value[:8]),
        "place": " ".join(map(str, place[:8])),
        "dealt": " ".join(NAMES[value[at]] for at in place[:8]),
        "luck": luck.hex(),
        "opened": f"{place[0]} {NAMES[value[place[0]]]} {salt[place[0]].hex()}",
        "covers": " ".join(str((64 + place[0]) >> up ^ 1) for up in range(5, -1, -1)),
    } == VECTOR
    assert SealedPack(bytes(range(32))).open(place[:1]).covers == tuple(node[number] for number in covers)


def test_the_dealer_does_as_the_page_says():
    for number in range(30):
        seed, cuts = bytes([number]) * 32, [Cut(12 - 5 * n, f"cut{n}") for n in range(number % 3)]
        value, _, node, place, luck = from_the_page(seed, cuts)
        assert SealedPack(seed).commitment == node[1]
        assert SealedPack(seed).cut(cuts) == (bytes(value[at] for at in place), luck)

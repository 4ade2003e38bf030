"""What a history says of each of its packs, in the field `_packs`, and which leaves a viewer is shown."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from poque.fairness.pack import CARDS, LUCK_PLACE, Cut, Opened, Opening, places_after
from poque.fairness.tree import HASH_BYTES, SALT_BYTES
from poque.rules.cards import BY_NAME, NAMES
from poque.rules.stock import Stock
from poque.rules.views import origins_seen_by

SEED_BYTES = 32
CUT_TEXT = re.compile("[A-Za-z0-9]{1,64}")

_HEX = re.compile("[0-9a-fA-F]*")
_OPENED = re.compile(r"([0-9]{1,2}) (\S\S) (\S+)")


class Unproved(Exception):
    """A hand fails a check. The message says which, in a sentence."""


class Proof(NamedTuple):
    """The organiser gets the seed, and everyone else an opening. With neither, the dealer had no proof."""

    commitment: bytes
    cuts: tuple[Cut, ...]
    opening: Opening | None = None
    seed: bytes | None = None


def receiver(player: int | None) -> str:
    """To begin a sentence."""
    return "The board" if player is None else f"p{player + 1}"


def places_to_open(stock: Stock, viewer: int | None, proofs: Sequence[Proof]) -> list[bytes]:
    """For each of a finished hand's packs, the leaves that tell the viewer of no card that he did not see."""
    positions: list[set[int]] = [set() for _ in stock.packs]
    for origin in origins_seen_by(stock, viewer):
        positions[origin.pack].add(origin.position)
    wanted = []
    for pack, seen, proof in zip(stock.packs, positions, proofs, strict=True):
        # A deal skips cards that are not in the game. A reshuffle skips those in players' hands too.
        if seen and not pack.is_reshuffle:
            seen.update(position for position, card in enumerate(pack.order) if card not in pack.pile)
        place_of = places_after(proof.commitment, proof.cuts)
        places = sorted(place_of[position] for position in seen)
        has_luck = stock.hand.game.mishaps and not pack.is_reshuffle
        wanted.append(bytes([*places, LUCK_PLACE] if has_luck else places))
    return wanted


def write_proof(proof: Proof) -> dict[str, Any]:
    written: dict[str, Any] = {"commitment": proof.commitment.hex()}
    if proof.cuts:
        written["cuts"] = [cut._asdict() for cut in proof.cuts]
    if proof.seed:
        written["seed"] = proof.seed.hex()
    if proof.opening:
        written["opened"] = []
        for place, value, salt in proof.opening.leaves:
            if place == LUCK_PLACE:
                written["luck"] = salt.hex()
            else:
                written["opened"].append(f"{place} {NAMES[value]} {salt.hex()}")
        written["covers"] = [cover.hex() for cover in proof.opening.covers]
    return written


def read_proofs(table: Mapping[str, Any]) -> list[Proof]:
    if not table.get("_packs"):
        raise Unproved("It has no _packs, so nothing proves its cards.")
    proofs = []
    for number, written in enumerate(_list(table, "_packs"), 1):
        try:
            proofs.append(_read_proof(written))
        except Unproved as error:
            raise Unproved(f"Pack {number}: {error}") from None
    return proofs


def read_hex(name: str, value: object, size: int) -> bytes:
    if not isinstance(value, str) or len(value) != 2 * size or not _HEX.fullmatch(value):
        raise Unproved(f"{name} must be {2 * size} hexadecimal digits, not {value!r:.24}.")
    return bytes.fromhex(value)


def read_cut(entry: object, text: object) -> Cut:
    if type(entry) is not int or entry < 1 or not isinstance(text, str) or not CUT_TEXT.fullmatch(text):
        raise Unproved("A cut is an entry's number and a text of 1 to 64 ASCII letters and digits.")
    return Cut(entry, text)


def _read_proof(written: object) -> Proof:
    if not isinstance(written, dict):
        raise Unproved("It must be a table.")
    commitment = read_hex("The commitment", written.get("commitment"), HASH_BYTES)
    cut_tables = [cut if isinstance(cut, dict) else {} for cut in _list(written, "cuts")]
    cuts = tuple(read_cut(cut.get("entry"), cut.get("text")) for cut in cut_tables)
    if len({cut.entry for cut in cuts}) < len(cuts):
        raise Unproved("A player cuts a pack only once.")
    if "seed" in written:
        if written.keys() & {"opened", "luck", "covers"}:
            raise Unproved("It has both a seed and opened cards.")
        return Proof(commitment, cuts, seed=read_hex("The seed", written["seed"], SEED_BYTES))
    if "covers" not in written:
        raise Unproved("The dealer gave no proof of it.")
    leaves = [_read_opened(item) for item in _list(written, "opened")]
    if "luck" in written:
        leaves.append(Opened(LUCK_PLACE, LUCK_PLACE, read_hex("The luck", written["luck"], SALT_BYTES)))
    covers = tuple(read_hex("A cover", cover, HASH_BYTES) for cover in _list(written, "covers"))
    return Proof(commitment, cuts, Opening(tuple(leaves), covers))


def _read_opened(item: object) -> Opened:
    match = _OPENED.fullmatch(item) if isinstance(item, str) else None
    if not match or int(match[1]) >= CARDS or BY_NAME.get(match[2], CARDS) >= CARDS:
        raise Unproved(f"An opened card is a place under {CARDS}, a card and a salt, not {item!r:.24}.")
    return Opened(int(match[1]), BY_NAME[match[2]], read_hex("A salt", match[3], SALT_BYTES))


def _list(written: Mapping[str, Any], key: str) -> Collection[Any]:
    if not isinstance(value := written.get(key, []), list):
        raise Unproved(f"{key} must be a list.")
    return value

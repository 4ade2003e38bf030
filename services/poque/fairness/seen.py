"""What a client saw live, against which an export is checked. Its file holds a JSON object a line."""

import json
from collections.abc import Callable, Iterable, Mapping, MutableMapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from poque.errors import BadInput
from poque.fairness.pack import Cut
from poque.fairness.proof import Proof, Unproved, read_cut, read_hex
from poque.fairness.tree import HASH_BYTES

# Makes a mapping, which may be on disk: a value that is changed must be set again.
NewMap = Callable[[], MutableMapping[Any, Any]]


class TableKey(NamedTuple):
    tournament: str
    table: int


class HandKey(NamedTuple):
    at: TableKey
    number: int


class Seen:
    def __init__(self, new_map: NewMap = dict) -> None:
        self.opened: MutableMapping[HandKey, list[bytes]] = new_map()
        # The commitments of each table, numbered in the order in which they were first seen.
        self._committed: MutableMapping[tuple[TableKey, bytes], int] = new_map()
        self._counts: MutableMapping[TableKey, int] = new_map()
        self._cuts: MutableMapping[bytes, set[Cut]] = new_map()
        self._opened_in: MutableMapping[bytes, HandKey] = new_map()
        self._unpromised: MutableMapping[bytes, None] = new_map()

    def note(self, line: Mapping[str, Any]) -> None:
        """Raises Unproved if the line is malformed. One of an unknown kind is passed over."""
        if not isinstance(line.get("tournament"), str):
            raise Unproved('"tournament" must be a tournament\'s id.')
        at = TableKey(line["tournament"], _number(line, "table"))
        if "committed" in line:
            commitment = read_hex('"committed"', line["committed"], HASH_BYTES)
            if (at, commitment) not in self._committed:
                self._committed[at, commitment] = self._counts[at] = self._counts.get(at, 0) + 1
        elif "cut" in line:
            commitment = read_hex('"commitment"', line.get("commitment"), HASH_BYTES)
            cut = read_cut(line.get("entry"), line["cut"])
            self._cuts[commitment] = {*self._cuts.get(commitment, ()), cut}
        elif "opened" in line:
            commitment = read_hex('"opened"', line["opened"], HASH_BYTES)
            hand = HandKey(at, _number(line, "hand"))
            if commitment not in (packs := self.opened.get(hand, [])):
                self.opened[hand] = [*packs, commitment]
                self._opened_in[commitment] = hand
                if (at, commitment) not in self._committed:
                    self._unpromised[commitment] = None

    def check(self, hand: HandKey, proofs: Sequence[Proof], before: bytes | None = None) -> bool:
        """Whether the client saw every pack of the hand promised and opened. Raises Unproved.

        `before` is the commitment of the last pack of the table's previous hand, if the export has it.
        """
        commitments = [proof.commitment for proof in proofs]
        live = self.opened.get(hand, [])
        if [commitment for commitment in commitments if commitment in live] != live:
            missing = next((commitment for commitment in live if commitment not in commitments), None)
            if missing is None:
                raise Unproved("Its packs were opened in another order.")
            raise Unproved(
                f"It was dealt live from the pack {_short(missing)}, which the export does not have."
                " Unless play was rewound by a restore, the export is false."
            )
        for number, proof in enumerate(proofs, 1):
            self._check_pack(hand, number, proof)
        self._check_none_dropped(hand.at, [before, *commitments] if before else commitments)
        return live == commitments

    def _check_pack(self, hand: HandKey, number: int, proof: Proof) -> None:
        opened_in, cuts = self._opened_in.get(proof.commitment), self._cuts.get(proof.commitment, set())
        if opened_in not in (None, hand):
            raise Unproved(f"Pack {number} was opened live for another hand.")
        if proof.commitment in self._unpromised:
            raise Unproved(f"Pack {number} was opened before the dealer had committed to it.")
        if dropped := cuts - set(proof.cuts):
            entry, text = min(dropped)
            raise Unproved(f"Pack {number} lacks the cut {text!r} that entry {entry} made.")
        if opened_in and (added := set(proof.cuts) - cuts):
            entry, text = min(added)
            raise Unproved(f"Pack {number} has a cut {text!r} by entry {entry} that was not shown live.")

    def _check_none_dropped(self, at: TableKey, dealt: list[bytes]) -> None:
        """A dealer who dislikes a pack once it is cut may not put it aside and promise another."""
        for earlier, later in pairwise(self._committed.get((at, commitment)) for commitment in dealt):
            if earlier is not None and later is not None and later != earlier + 1:
                raise Unproved(
                    "A pack that the dealer had promised was passed over. Only a restore excuses that."
                )


def hand_key(table: Mapping[str, Any]) -> HandKey | None:
    tournament, number, hand = table.get("_tournament"), table.get("table"), table.get("hand")
    if isinstance(tournament, str) and type(number) is int and type(hand) is int:
        return HandKey(TableKey(tournament, number), hand)
    return None


def parse_seen(lines: Iterable[str], new_map: NewMap = dict) -> Seen:
    """Lines come with their ends. Raises BadInput, whose message starts with the line at fault."""
    seen = Seen(new_map)
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            fields = json.loads(line, parse_float=_whole_if_it_is)
        except (ValueError, RecursionError):
            if number > 1 and not line.endswith("\n") and line.lstrip().startswith("{"):
                break  # the client is still writing it, or was killed as it did
            fields = None
        try:
            if not isinstance(fields, dict):
                raise Unproved("A seen file holds one JSON object a line, and this is not one.")
            seen.note(fields)
        except Unproved as error:
            raise BadInput(f"line {number}: {error}") from None
    return seen


def _whole_if_it_is(digits: str) -> float:
    """Some languages write every number with a point."""
    return int(number) if (number := float(digits)).is_integer() else number


def _number(line: Mapping[str, Any], key: str) -> int:
    if type(value := line.get(key)) is not int:
        raise Unproved(f'"{key}" must be a whole number, not {value!r:.24}.')
    return value


def _short(commitment: bytes) -> str:
    return commitment.hex()[:12]

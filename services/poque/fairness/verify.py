"""Checks one written hand against its own commitments."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from poque.errors import BadInput
from poque.fairness.audit import audit
from poque.fairness.proof import Proof, Unproved, read_proofs
from poque.fairness.tracing import trace
from poque.history.replay import BadHand, replay
from poque.rules.cards import Card, parse_cards


class Verified(NamedTuple):
    proofs: list[Proof]
    cards: int  # each tied to its position
    reshuffled_cards: int  # each shown to be in its pack, in order
    is_audit: bool


def verify_hand(table: Mapping[str, Any]) -> Verified:
    """Raises Unproved."""
    proofs = read_proofs(table)
    if len({proof.commitment for proof in proofs}) < len(proofs):
        raise Unproved("It uses a pack twice.")
    try:
        written = replay(table)
    except BadHand as error:
        place = f" at action {error.action}" if error.action else ""
        raise Unproved(f"It breaks the rules{place}: {error.reason}") from None
    openers = _openers(table)
    if any(proof.seed for proof in proofs):
        cards = audit(written, openers, proofs)
        return Verified(proofs, cards, 0, is_audit=True)
    return Verified(proofs, *trace(written, openers, proofs), is_audit=False)


def _openers(table: Mapping[str, Any]) -> list[Card]:
    try:
        return parse_cards(str(table.get("_openers", "")))
    except BadInput as error:
        raise Unproved(f"_openers: {error}") from None

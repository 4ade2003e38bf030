"""Checks a whole export: each hand by itself, against the others, and against what was seen live."""

from collections.abc import Iterable, MutableMapping
from dataclasses import dataclass, field

from poque.fairness.proof import Unproved
from poque.fairness.seen import HandKey, NewMap, Seen, hand_key
from poque.fairness.verify import Verified, verify_hand
from poque.history.read import Written


@dataclass
class Report:
    hands: int = 0
    # By header.
    failures: list[tuple[str, str]] = field(default_factory=list)
    # The rest count only hands that passed.
    audited: int = 0
    packs: int = 0
    cuts: int = 0
    cards: int = 0
    reshuffled_cards: int = 0
    # Hands whose every pack the client saw promised and opened. None without a seen file.
    witnessed: int | None = None
    # Hands that the client saw in the export's tournaments, and that the export lacks.
    left_out: int = 0

    @property
    def is_sound(self) -> bool:
        return not self.failures and self.witnessed != 0

    def count(self, verified: Verified) -> None:
        self.audited += verified.is_audit
        self.packs += len(verified.proofs)
        self.cuts += sum(len(proof.cuts) for proof in verified.proofs)
        self.cards += verified.cards
        self.reshuffled_cards += verified.reshuffled_cards


def check_export(hands: Iterable[Written], seen: Seen | None = None, new_map: NewMap = dict) -> Report:
    report = Report(witnessed=0 if seen else None)
    used_by: MutableMapping[bytes, str] = new_map()
    # Every hand that can be matched, with its last pack's commitment if it has verified.
    last_packs: MutableMapping[HandKey, bytes | None] = new_map()
    tournaments: MutableMapping[str, None] = new_map()
    for header, table, problem in hands:
        report.hands += 1
        if key := hand_key(table) if seen else None:
            last_packs.setdefault(key, None)
            tournaments[key.at.tournament] = None
        try:
            if problem:
                raise Unproved(problem)
            verified = verify_hand(table)
            for number, proof in enumerate(verified.proofs, 1):
                if proof.commitment in used_by:
                    raise Unproved(f"Pack {number} was dealt before, in hand {used_by[proof.commitment]}.")
                used_by[proof.commitment] = header
            if seen:
                if key is None:
                    raise Unproved("It lacks _tournament, table or hand, so it cannot be matched.")
                last_packs[key] = verified.proofs[-1].commitment
                before = last_packs.get(key._replace(number=key.number - 1))
                report.witnessed = (report.witnessed or 0) + seen.check(key, verified.proofs, before)
        except Unproved as error:
            report.failures.append((header, str(error)))
        else:
            report.count(verified)
    if seen:
        report.left_out = sum(
            key.at.tournament in tournaments and key not in last_packs for key in seen.opened
        )
    return report

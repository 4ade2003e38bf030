"""Reads a backup to its end, says what it holds, and refuses one that lacks a hand that was played."""

from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from poque.archive import checks, faults, inventory
from poque.archive.inventory import HAND, TOURNAMENT, total
from poque.archive.pairing import PAIRING_KEY, Extent, extent_of
from poque.errors import BadInput
from poque.operations.backup_contents import opened
from poque.runtime.redis.keys import ACCOUNTS_KEY, HANDS_KEY


@dataclass(frozen=True)
class Holdings:
    taken_ms: int
    format: int
    accounts: int
    tournaments: int
    hands: int
    # Those that a salvage had given up before the backup was taken.
    lost_hands: int


def check_backup(source: BinaryIO, name: str, scratch: Path | None) -> Holdings:
    """`scratch` is a folder with room for the archive. Raises BadInput unless the backup is whole."""
    with opened(source, name, scratch) as backup:
        if cause := checks.damage_in(backup.archive):
            raise _not_whole(name, f"its archive is damaged: {cause}")
        expected = inventory.expected(*map(backup.hash, inventory.COUNTING_KEYS))
        held = inventory.held(backup.archive, backup.items(HANDS_KEY))
        given_up = inventory.given_up(backup.archive)
        if lacking := expected - held - given_up:
            raise _not_whole(name, f"of what was played, it lacks {inventory.in_words(lacking)}")
        pairing, extent = backup.hash(PAIRING_KEY), extent_of(backup.archive) or Extent()
        if b"last" in pairing and (
            extent.identity.encode() != pairing[b"identity"] or extent.last < int(pairing[b"last"])
        ):
            raise _not_whole(name, "its archive is not the one that goes with its accounts and tournaments")
        return Holdings(
            backup.taken_ms,
            backup.format,
            accounts=len(backup.hash(ACCOUNTS_KEY)),
            tournaments=sum(item.kind == HAND for item in expected) - total(given_up, TOURNAMENT),
            hands=total(held, HAND),
            lost_hands=total(given_up, HAND),
        )


def _not_whole(name: str, why: str) -> BadInput:
    return BadInput(
        f"{name} is not whole: {why}. If the platform's own archive is like this, stop the platform and run"
        f" {faults.SALVAGE}."
    )

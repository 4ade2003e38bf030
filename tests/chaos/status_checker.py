"""Judges what `poque status` said against what was being done to the platform. Each check yields findings."""

import re
from typing import NamedTuple

from poque.runtime.cluster.roll import RESTARTS_KEPT

NAMED_AFTER_S = 5


class Spell(NamedTuple):
    """A time in which a fault lasted, or with no signs, one in which nothing was wrong."""

    kind: str
    began: float
    ended: float
    # Each a reason that fits the fault, and a pattern that its message must hold. Any one will do.
    signs: tuple = ()


def shows(poll, signs):
    return any(
        reason == wanted and re.search(pattern, message)
        for reason, message in poll.problems
        for wanted, pattern in signs
    )


def alarms(poll, deaths):
    """Its problems, but for one that is true for an hour: that a process which we keep killing dies often."""
    true = [
        ("DIES_OFTEN", process(name) + " has") for name, count in deaths.items() if count >= RESTARTS_KEPT
    ]
    return [each for each in poll.problems if not shows(poll._replace(problems=[each]), true)]


def process(name):
    """As status calls it."""
    role = name.partition("-")[0]
    return f"The {role} process" + ("" if name == role else f" at {name}")


def findings(spell, polls, deaths):
    """Every poll in a calm is clean, and every poll from a fault's fifth second to its end names it."""
    first = spell.began + (NAMED_AFTER_S if spell.signs else 0)
    within = [poll for poll in polls if first <= poll.began and poll.ended <= spell.ended]
    if not within:
        yield f"status gave no answer during: {spell.kind}"
    wrong = [
        poll for poll in within if (not shows(poll, spell.signs) if spell.signs else alarms(poll, deaths))
    ]
    if wrong:
        yield (
            f"status {'missed' if spell.signs else 'was not clean in'}: {spell.kind}, in {len(wrong)} of"
            f" {len(within)} polls. After {wrong[0].began - spell.began:.1f} s it said:"
            f" {alarms(wrong[0], deaths) or 'All is well.'}"
        )

"""Versions of the rules. A hand or a tournament is played, and played again, under the one it began with.

To change a rule, raise LATEST if a release has had it, and keep the old behaviour for lower versions.
"""

from poque.errors import Code, Refusal

FIRST = 1  # release 666dad7's, which named no version
LATEST = 2


def known_version(stated: int) -> int:
    """The version that a message or a snapshot means. Zero is FIRST. Raises a Refusal if it is too new."""
    if stated > LATEST:
        raise Refusal(
            Code.INTERNAL,
            "RULES_TOO_NEW",
            f"This was begun under version {stated} of the rules, and this poque knows them up to {LATEST}."
            " Run the release that began it, or a later one.",
        )
    return stated or FIRST

"""Versions of the rules. A hand or a tournament is played, and played again, under the one it began with.

To change a rule, raise LATEST if a release has had it, and keep the old behaviour for lower versions.
"""

from poque.errors import Code, Refusal

FIRST = 1  # release 666dad7's, which named no version
LATEST = 2

# The games of the first version, which are all that a client of its release can play.
FIRST_GAMES = (
    *("twenty-card", "bluff", "draw-1858", "draw-1864", "draw-1872", "draw-1895", "jackpot-1870"),
    *("all-jacks", "stud-1864", "jokers-wild", "stripped", "eight-handed", "modern-draw", "modern-stud"),
)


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

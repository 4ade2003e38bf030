"""The table of games. No other code names a game or a form: to add one, add a row."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from poque.rules.streets import Contest, Form, Street


class Rulebook(NamedTuple):
    """What the games of one age have in common."""

    most_seats: int
    fixed_raise_cap: int
    # Whether all-in hands are shown before the last cards, and beaten ones are mucked.
    mucks: bool
    # The settings that an organiser may change.
    settings: tuple[str, ...]


PERIOD = Rulebook(
    most_seats=8,
    fixed_raise_cap=4,
    mucks=False,
    settings=(
        *("pack", "joker", "low_ace", "ranking", "form", "opening", "limit", "raise_cap", "check"),
        *("straddle", "age_leads", "age_chooses", "mishaps", "first_dealer"),
    ),
)
MODERN = Rulebook(
    most_seats=10, fixed_raise_cap=3, mucks=True, settings=("limit", "raise_cap", "big_blind_ante")
)

_SHOWING: Any = {"led_by": "best-showing"}
_FLOP_TURN_RIVER = Street(board=3), Street(board=1, big_bet=True), Street(board=1, big_bet=True)
_THREE_DRAWS = Street(draw=True), Street(draw=True, big_bet=True), Street(draw=True, big_bet=True)

FLAT = Form("flat", (Street(down=5),), "Five cards each and one round of betting. There is no draw.")
DRAW = Form(
    "draw",
    (Street(down=5), Street(draw=True, big_bet=True)),
    "Five cards each, a round of betting, a draw of up to five cards, and a second round.",
)
STUD = Form(
    "stud",
    (
        Street(down=1, up=1, **_SHOWING),
        Street(up=1, **_SHOWING),
        *[Street(up=1, big_bet=True, **_SHOWING)] * 2,
    ),
    "One card down and one up, a round of betting, then three more up with a round after each.",
)
HOLDEM = Form(
    "holdem",
    (Street(down=2), *_FLOP_TURN_RIVER),
    "Two cards each, then three, one and one on the board, with a round of betting after each deal.",
)
OMAHA = Form(
    "omaha",
    (Street(down=4), *_FLOP_TURN_RIVER),
    "Four cards each, then three, one and one on the board, with a round of betting after each deal.",
)
SEVEN_STUD = Form(
    "seven-stud",
    (
        Street(down=2, up=1, **_SHOWING),
        Street(up=1, **_SHOWING),
        *[Street(up=1, big_bet=True, **_SHOWING)] * 2,
        Street(down=1, big_bet=True, common_if_short=True, **_SHOWING),
    ),
    "Two cards down and one up, then three more up and one down, with a round of betting after each deal.",
)
TRIPLE_DRAW = Form(
    "triple-draw",
    (Street(down=5), *_THREE_DRAWS),
    "Five cards each and three draws, with a round of betting after the deal and after each draw.",
)
BADUGI = Form(
    "badugi",
    (Street(down=4), *_THREE_DRAWS),
    "Four cards each and three draws, with a round of betting after the deal and after each draw.",
)
# Those that the setting `form` may name.
FORMS = {form.name: form for form in (FLAT, DRAW, STUD)}

# Weakest first.
_LOWEST = ("nothing", "pair", "two-pair")
SETS = (*_LOWEST, "three-of-a-kind", "full-house", "four-of-a-kind")
_LOW_STRAIGHTS = (*_LOWEST, "straight", "three-of-a-kind", "flush", "full-house", "four-of-a-kind")
_TO_STRAIGHTS = (*_LOWEST, "three-of-a-kind", "straight")
# Those that the setting `ranking` may name.
RANKINGS = {
    "sets": (*SETS, "royal"),
    "no-straights": (*_LOWEST, "three-of-a-kind", "flush", "full-house", "four-of-a-kind"),
    "low-straights": _LOW_STRAIGHTS,
    "low-straights-1872": (*_LOW_STRAIGHTS, "straight-flush"),
    "modern": (*_TO_STRAIGHTS, "flush", "full-house", "four-of-a-kind", "straight-flush"),
}
_SHORT_RANKING = (*_TO_STRAIGHTS, "full-house", "flush", "four-of-a-kind", "straight-flush")
_RANKINGS_OF_ORDERS = {
    "high": RANKINGS["modern"],
    "ace-to-five": SETS[::-1],
    "deuce-to-seven": RANKINGS["modern"][::-1],
    "badugi": ("one-card", "two-card", "three-card", "badugi"),
}

HIGH = (Contest("high"),)
_HIGH_LOW = (*HIGH, Contest("ace-to-five", eight_or_better=True))
_OMAHA_HIGH = (Contest("high", own_cards=2),)
_OMAHA_HIGH_LOW = (*_OMAHA_HIGH, Contest("ace-to-five", own_cards=2, eight_or_better=True))
_ACE_TO_FIVE, _DEUCE_TO_SEVEN = (Contest("ace-to-five"),), (Contest("deuce-to-seven"),)


@dataclass(frozen=True)
class Variant:
    """A row of the table."""

    form: Form
    contests: tuple[Contest, ...]
    rulebook: Rulebook
    usual_seats: int
    most_seats: int  # fewer if the pack cannot serve them
    # Its settings, where they are not the defaults.
    settings: Mapping[str, Any] = field(compare=False)
    phh_code: str = ""


def period(pack: str, ranking: str, form: Form, opening: str, *, seats: int = 6, **others: Any) -> Variant:
    settings = {"pack": pack, "ranking": RANKINGS[ranking], "opening": opening, **others}
    return Variant(form, HIGH, PERIOD, seats, PERIOD.most_seats, settings)


def modern(
    code: str,
    form: Form,
    contests: tuple[Contest, ...],
    opening: str,
    limit: str,
    seats: tuple[int, int],
    **others: Any,
) -> Variant:
    order = contests[0].order
    settings = {"pack": "full", "ranking": _RANKINGS_OF_ORDERS[order], "low_ace": order != "deuce-to-seven"}
    settings |= {"opening": opening, "limit": limit, "check": True, **others}
    return Variant(form, contests, MODERN, *seats, settings, code)


_JACK = "first-jack"
VARIANTS = {
    "twenty-card": period("twenty", "sets", FLAT, "age", seats=4),
    "bluff": period("full", "no-straights", FLAT, "age"),
    "draw-1858": period("full", "no-straights", DRAW, "age", age_leads=True),
    "draw-1864": period("full", "low-straights", DRAW, "age", straddle=True, first_dealer=_JACK),
    "draw-1872": period("full", "low-straights-1872", DRAW, "age", straddle=True, first_dealer=_JACK),
    "draw-1895": period("full", "modern", DRAW, "age", straddle=True, age_chooses=True),
    "jackpot-1870": period("full", "no-straights", DRAW, "forced-jacks"),
    "all-jacks": period("full", "modern", DRAW, "jacks", check=True, first_dealer=_JACK),
    "stud-1864": period("full", "no-straights", STUD, "ante", check=True),
    "jokers-wild": period("full", "modern", DRAW, "age", joker=True, straddle=True, first_dealer=_JACK),
    "stripped": period("stripped", "modern", DRAW, "age", straddle=True, first_dealer=_JACK),
    "eight-handed": period("sixty", "modern", DRAW, "jacks", seats=8, check=True, first_dealer=_JACK),
    "modern-draw": period("full", "modern", DRAW, "blinds", check=True, limit="none"),
    "modern-stud": period("full", "modern", STUD, "ante", check=True, limit="fixed"),
    "holdem": modern("NT", HOLDEM, HIGH, "blinds", "none", (9, 10), big_blind_ante=True),
    "limit-holdem": modern("FT", HOLDEM, HIGH, "blinds", "fixed", (9, 10)),
    "short-deck": modern("NS", HOLDEM, HIGH, "button", "none", (6, 9), pack="short", ranking=_SHORT_RANKING),
    "omaha": modern("PO", OMAHA, _OMAHA_HIGH, "blinds", "pot", (9, 10), big_blind_ante=True),
    "omaha-8": modern("FO/8", OMAHA, _OMAHA_HIGH_LOW, "blinds", "fixed", (9, 10)),
    "seven-stud": modern("F7S", SEVEN_STUD, HIGH, "bring-in", "fixed", (8, 8)),
    "stud-8": modern("F7S/8", SEVEN_STUD, _HIGH_LOW, "bring-in", "fixed", (8, 8)),
    "razz": modern("FR", SEVEN_STUD, _ACE_TO_FIVE, "bring-in", "fixed", (8, 8)),
    "single-draw": modern("N2L1D", DRAW, _DEUCE_TO_SEVEN, "blinds", "none", (7, 7), big_blind_ante=True),
    "triple-draw": modern("F2L3D", TRIPLE_DRAW, _DEUCE_TO_SEVEN, "blinds", "fixed", (6, 6)),
    "badugi": modern("FB", BADUGI, (Contest("badugi"),), "blinds", "fixed", (6, 8)),
}
# What players call a game, where its name does not say it.
TITLES = {
    "holdem": "Hold'em",
    "limit-holdem": "Limit hold'em",
    "short-deck": "Short-deck hold'em",
    "omaha-8": "Omaha high-low",
    "seven-stud": "Seven-card stud",
    "stud-8": "Stud high-low",
    "single-draw": "2-7 single draw",
    "triple-draw": "2-7 triple draw",
}


# What players call some of the games, where the nearest spelling would be another game or none.
OTHER_NAMES = {
    "holdem": (
        "nlh",
        "nlhe",
        "nl-holdem",
        "no-limit",
        "no-limit-holdem",
        "texas-holdem",
        "no-limit-texas-holdem",
    ),
    "limit-holdem": ("lhe", "flhe"),
    "omaha": ("plo", "pot-limit-omaha"),
    "omaha-8": ("o8", "plo8"),
    "seven-stud": ("stud", "7-card-stud", "7-stud"),
    "stud-8": ("stud-hi-lo", "seven-card-stud-hi-lo"),
    "triple-draw": ("2-7", "deuce-to-seven"),
}

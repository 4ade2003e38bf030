"""The table of games as a module for the app, which has no rules of its own. Like streets, it is private."""

import json
from dataclasses import replace

from poque.rules.cards import PACKS
from poque.rules.game_table import FORMS, TITLES, VARIANTS, Variant
from poque.rules.streets import Street


def game_table_module() -> str:
    forms = [*FORMS.values(), *(variant.form for variant in VARIANTS.values())]
    exports = {
        "STREETS": {form.name: [_street(street) for street in form.streets] for form in forms},
        "OWN_CARDS": {
            name: {"count": count, "rankedLike": _ranked_like(variant)}
            for name, variant in VARIANTS.items()
            if (count := variant.contests[0].own_cards)
        },
        "PACKS": PACKS,
        "TITLES": TITLES,
    }
    return "".join(f"export const {name} = {json.dumps(value)};\n" for name, value in exports.items())


def _ranked_like(variant: Variant) -> str:
    """A game that orders hands as this one does, but in which any five cards are a hand."""
    contests = tuple(replace(contest, own_cards=None) for contest in variant.contests)
    return next(
        name
        for name, other in VARIANTS.items()
        if other.contests == contests
        and all(other.settings[key] == variant.settings[key] for key in ("pack", "ranking"))
    )


def _street(street: Street) -> dict[str, int]:
    return {"down": street.down, "up": street.up, "board": street.board, "draw": street.draw}

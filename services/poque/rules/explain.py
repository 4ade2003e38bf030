"""A game in words, made from its settings."""

from poque.rules.cards import PACKS
from poque.rules.games import Game, variant_of
from poque.rules.ranking import ranking_of

_OPENINGS = {
    "age": "The age, on the dealer's left, posts a blind and speaks last. Coming in costs twice the blind.",
    "blinds": "The two players on the dealer's left post a small and a big blind.",
    "button": "Everyone antes, and the dealer posts the only blind.",
    "bring-in": "Everyone antes. The worst up card posts the bring-in, or completes it to the small bet.",
    "ante": "Everyone antes.",
    "jacks": "Everyone antes. It takes a pair of jacks or better to open; if all pass, all ante again.",
    "forced-jacks": "Everyone antes. A player with jacks or better must open, and one without must fold.",
}
_LIMITS = {
    "spread": "A bet or raise adds anything from the least bet to the agreed limit.",
    "fixed": "A bet or raise adds the small bet in the early betting and the big bet later.",
    "pot": "A bet or raise adds at most the pot after calling.",
    "none": "A player may bet all that he has.",
}
_FIRST_DEALERS = {"low-card": "lowest card", "high-card": "highest card", "first-jack": "first jack"}
CATEGORIES = {
    "nothing": "none of these: the highest cards win",
    "pair": "two of one rank",
    "two-pair": "two of one rank and two of another",
    "three-of-a-kind": "three of one rank",
    "straight": "five ranks in sequence",
    "flush": "five of one suit",
    "full-house": "three of one rank and two of another",
    "four-of-a-kind": "four of one rank",
    "straight-flush": "five of one suit in sequence",
    "royal": "four aces and a king",
    "five-of-a-kind": "four of one rank and the joker",
}


def explain(game: Game) -> dict[str, str]:
    """A few sentences under each heading."""
    joker = ", and a joker that counts as any card" if game.joker else ""
    return {
        "Pack": f"{len(game.cards)} cards: {' '.join(PACKS[game.pack])} in four suits{joker}.",
        "Seats": f"2 to {game.max_seats}, usually {game.default_seats}. "
        f"The {_FIRST_DEALERS[game.first_dealer]} deals first.",
        "Play": variant_of(game).form.in_words
        + (f" The dealer fumbles {game.mishaps:.1%} of the time." * bool(game.mishaps)),
        "Stakes": _OPENINGS[game.opening] + (_age(game) if game.opening == "age" else ""),
        "Betting": _betting(game),
        "Hands": _hands(game),
    }


def _age(game: Game) -> str:
    chooses = " He may post up to half the limit." if game.has_choice_of_blind else ""
    return chooses + (" The next player may straddle, for twice the blind." if game.straddle else "")


def _betting(game: Game) -> str:
    sentences = [_LIMITS[game.limit]]
    if game.raise_cap is not None:
        sentences.append(f"Raises are capped at {game.raise_cap} a round.")
    sentences.append("A player may check." if game.check else "There is no check: a player bets or folds.")
    _, *later = variant_of(game).form.streets
    if any(street.led_by == "best-showing" for street in later):
        sentences.append("The best hand showing leads the later rounds.")
    elif any(street.draw for street in later):
        after_age = game.opening == "age" and not game.age_leads
        leader = "player after the age" if after_age else "player on the dealer's left"
        sentences.append(f"The {'opener' if game.needs_openers else leader} leads after the draw.")
    return " ".join(sentences)


def _hands(game: Game) -> str:
    categories = ranking_of(game).categories
    if "straight" not in categories and "straight-flush" not in categories:
        return "Straights do not count. From the best down:"
    return f"In a straight the ace is high{' or low' if game.low_ace else ' only'}. From the best down:"

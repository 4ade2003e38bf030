"""A game in words, made from its settings."""

from poque.rules.cards import PACKS
from poque.rules.chances.given_cards import in_words
from poque.rules.games import Game, variant_of
from poque.rules.strength.judges import Judge, judges_of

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
    "none": "A player may bet all that they have.",
}
_FIRST_DEALERS = {"low-card": "lowest card", "high-card": "highest card", "first-jack": "first jack"}
_ORDERS = {
    "ace-to-five": "The lowest hand wins. The ace is low, straights and flushes do not count, and sets count "
    "against you, so 5-4-3-2-A is the best.",
    "deuce-to-seven": "The lowest hand wins. The ace is always high, and straights, flushes and sets count "
    "against you, so 7-5-4-3-2 in more than one suit is the best.",
    "badugi": "A hand counts its largest set of cards that differ in both rank and suit. More cards beat "
    "fewer, and then the lower top card wins. The ace is low, so 4-3-2-A in four suits is the best.",
}
_CATEGORIES = {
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
    "badugi": "four cards of different ranks and suits",
    "three-card": "three such cards",
    "two-card": "two such cards",
    "one-card": "all of one suit, or all of one rank",
}


def explain(game: Game) -> dict[str, str]:
    """A few sentences under each heading."""
    joker = ", and a joker that counts as any card" if game.joker else ""
    variant, (_, *lows) = variant_of(game), judges_of(game)
    return {
        "Pack": f"{len(game.cards)} cards: {' '.join(PACKS[game.pack])} in four suits{joker}.",
        "Seats": f"2 to {game.max_seats}, usually {game.default_seats}. "
        f"The {_FIRST_DEALERS[game.first_dealer]} deals first.",
        "Play": variant.form.in_words
        + (f" The dealer fumbles {game.mishaps:.1%} of the time." * bool(game.mishaps)),
        "Stakes": _stakes(game),
        "Betting": _betting(game),
        **({"Pot": _split_pot(lows[0])} if lows else {}),
        "Hands": _hands(game),
    }


def categories_in_words(game: Game) -> dict[str, str]:
    """From the best down."""
    judge = judges_of(game)[0]
    words = _CATEGORIES
    if judge.contest.order != "high":
        words = words | {"nothing": "none of those below: the lower top card wins, and so on down"}
    return {category: words[category] for category in reversed(judge.categories)}


def _stakes(game: Game) -> str:
    stakes = _OPENINGS[game.opening]
    if game.opening == "age":
        return stakes + _age(game)
    if game.opening == "bring-in":
        is_high = game.contests[0] == "high"
        return stakes.replace("worst", "lowest" if is_high else "highest")
    return stakes + " The big blind pays any ante for the whole table." * game.big_blind_ante


def _split_pot(low: Judge) -> str:
    halves = "Half goes to the best high hand and half to the best low, and one player may win both. "
    if low.contest.eight_or_better:
        return halves + (
            "A low is five different ranks of eight or under, with the ace low; straights and flushes do not "
            "spoil it, so 5-4-3-2-A is the best. With no low, the high hand takes all."
        )
    return halves + _ORDERS[low.contest.order]


def _age(game: Game) -> str:
    chooses = " The age may post up to half the limit." if game.has_choice_of_blind else ""
    return chooses + (" The next player may straddle, for twice the blind." if game.straddle else "")


def _betting(game: Game) -> str:
    sentences = [_LIMITS[game.limit]]
    if game.raise_cap is not None:
        sentences.append(f"Raises are capped at {game.raise_cap} a round.")
    sentences.append("A player may check." if game.check else "There is no check: a player bets or folds.")
    _, *later = variant_of(game).form.streets
    if any(street.led_by == "best-showing" for street in later):
        best = "best" if game.contests[0] == "high" else "lowest"
        sentences.append(f"The {best} hand showing leads the later rounds.")
    elif later:
        after_age = game.opening == "age" and not game.age_leads
        leader = "player after the age" if after_age else "player on the dealer's left"
        when = "after the draw" if [street.draw for street in later] == [True] else "the later rounds"
        sentences.append(f"The {'opener' if game.needs_openers else leader} leads {when}.")
    return " ".join(sentences)


def _hands(game: Game) -> str:
    judge = judges_of(game)[0]
    if judge.contest.order != "high":
        order = _ORDERS[judge.contest.order]
    elif "straight" not in judge.categories and "straight-flush" not in judge.categories:
        order = "Straights do not count."
    else:
        order = f"In a straight the ace is high{' or low' if game.low_ace else ' only'}."
    return f"{_choice_of_cards(game, judge)}{order} From the best down:"


def _choice_of_cards(game: Game, judge: Judge) -> str:
    form, size = variant_of(game).form, judge.hand_size
    apart = ", chosen separately for high and for low" * (len(game.contests) > 1)
    if (own := judge.contest.own_cards) is not None:
        cards = f"exactly {in_words(own)} of your own cards and {in_words(size - own)} of the board"
    elif form.board_cards:
        cards = f"the best {in_words(size)} of your own cards and the board"
    elif form.cards_each > size:
        cards = f"the best {in_words(size)} of your {in_words(form.cards_each)} cards"
    else:
        return ""
    return f"A hand is {cards}{apart}. "

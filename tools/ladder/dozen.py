"""Twelve simple two-handed strategies, such as a club member would try against a bot in an evening.

Each is legal in every game and keeps no notes. They judge hands as `book` does, and all but `pat-maniac`
and `snow-barrel` draw as it does. Under a fixed limit every size of bet comes to the same.
"""

from collections.abc import Callable

from poque.client import Action, Strategy, Turn
from poque.client.past import PastAction
from poque.rules.cards import BY_NAME
from poque.rules.games import variant_of
from poque.strategies import book, percentiles
from poque.strategies.equity import reading

# Chances of holding the best hand.
WEAK, FAIR, GOOD, STRONG = 0.3, 0.5, 0.65, 0.8


def pat_maniac(turn: Turn) -> Action:
    """Bets or raises the pot at every turn without a look at the cards, and never draws."""
    return _bet(turn, 1)


def min_raiser(turn: Turn, chance: float) -> Action:
    """Makes the least bet or raise with anything, once a round, and goes on raising only when strong."""
    if chance >= STRONG or not _has_raised(turn, turn.hand.round):
        return turn.bet()
    return _call_at_odds(turn, chance)


def late_overbet(turn: Turn, chance: float) -> Action:
    """Gets to the last round cheaply, then bets three pots with good hands and with those that cannot win."""
    if not _is_last_round(turn):
        return _call_at_odds(turn, chance + 0.1)
    if chance >= STRONG or (not _is_bet_into(turn) and not WEAK < chance < GOOD):
        return _bet(turn, 3)
    return _call_at_odds(turn, chance)


def check_raiser(turn: Turn, chance: float) -> Action:
    """Checks to the opponent, then raises good hands and one in five of the rest."""
    if _is_bet_into(turn):
        bluffs = not _has_raised(turn, turn.hand.round) and turn.random.random() < 0.2
        return _bet(turn, 1) if chance >= GOOD or bluffs else _call_at_odds(turn, chance)
    has_spoken = any(past.round == turn.hand.round for past in turn.history)
    return _bet(turn, 1) if chance >= GOOD and has_spoken else _call_at_odds(turn, chance + 0.1)


def float_stab(turn: Turn, chance: float) -> Action:
    """Calls early bets of up to the pot with anything, and bets whenever the opponent lets up."""
    if chance >= STRONG or (turn.hand.round > 1 and not _is_bet_into(turn)):
        return _bet(turn, 0.7)
    if not _is_last_round(turn) and 3 * turn.to_call <= turn.pot + turn.to_call:
        return turn.stay()
    return _call_at_odds(turn, chance)


def limp_reraise(turn: Turn, chance: float) -> Action:
    """Limps with everything, comes over the top of a raise, and follows it with a bet in the next round."""
    round_ = turn.hand.round
    if round_ == 1:
        if not _is_bet_into(turn):
            return turn.stay()
        springs = chance >= STRONG or (chance >= 0.1 and not _has_raised(turn, 1))
        return _bet(turn, 1.5) if springs else _call_at_odds(turn, chance)
    follows = round_ == 2 and _has_raised(turn, 1) and not _is_bet_into(turn)
    return _bet(turn, 0.75) if follows or chance >= GOOD else _call_at_odds(turn, chance)


def polar_bets(turn: Turn, chance: float) -> Action:
    """Bets a pot and a half with the best hands and half of the worst, and checks or calls with the rest."""
    bluffs = chance < WEAK and not _is_bet_into(turn) and turn.random.random() < 0.5
    return _bet(turn, 1.5) if chance >= STRONG or bluffs else _call_at_odds(turn, chance)


def small_ball(turn: Turn, chance: float) -> Action:
    """Bets a quarter of the pot whenever no one has bet, and the whole pot when strong."""
    if chance >= STRONG:
        return _bet(turn, 1)
    return _call_at_odds(turn, chance) if _is_bet_into(turn) else _bet(turn, 0.25)


def value_shover(turn: Turn, chance: float) -> Action:
    """Bets the most allowed with the very best hands, never bluffs, and calls only with odds to spare."""
    if chance >= (0.85 if _is_last_round(turn) else 0.92):
        return turn.bet(turn.options.most_raise_to)
    return _call_at_odds(turn, chance - 0.1 if _is_bet_into(turn) else chance + 0.2)


def raise_back(turn: Turn, chance: float) -> Action:
    """Raises the pot over any bet, once a round, and believes the opponent who raises back."""
    if _is_bet_into(turn):
        raises = chance >= STRONG or not _has_raised(turn, turn.hand.round)
    else:
        raises = chance >= FAIR
    return _bet(turn, 1) if raises else _call_at_odds(turn, chance)


def snow_barrel(turn: Turn) -> Action:
    """Bets every round until raised, and stands pat on hands that need three cards or more."""
    if turn.is_miscount:
        return turn.decline()
    if turn.is_draw:
        draw = book.play(turn)
        has_stood = any(past.mine and past.action == turn.stand_pat() for past in turn.history)
        return turn.stand_pat() if has_stood or len(draw.discards) >= 3 else draw
    return book.play(turn) if _is_bet_into(turn) else _bet(turn, 0.8)


def thin_value(turn: Turn, chance: float) -> Action:
    """Bets the pot with any hand better than even, never bluffs, and calls down light to catch bluffs."""
    if chance >= (STRONG if _is_bet_into(turn) else FAIR):
        return _bet(turn, 1)
    return _call_at_odds(turn, chance + 0.15)


def _from_betting(bets: Callable[[Turn, float], Action]) -> Strategy:
    """A whole strategy from a way of betting, which is told the chance of holding the best hand."""

    def play(turn: Turn) -> Action:
        return book.play(turn) if turn.is_draw or turn.is_miscount else bets(turn, _chance(turn))

    return play


def _chance(turn: Turn) -> float:
    game, cards = turn.game, [BY_NAME[card] for card in turn.cards]
    if percentiles.is_five_card_high(game):
        return book.chance_of_being_best(turn, game, cards)
    if turn.hand.round == 1:
        return reading.chance_of_best_start(turn, game, cards)
    return reading.share_of_pot(turn, game, cards)


def _bet(turn: Turn, pots: float) -> Action:
    return turn.bet(turn.hand.price + pots * (turn.pot + turn.to_call))


def _call_at_odds(turn: Turn, chance: float) -> Action:
    if turn.can_check or not turn.opponents:  # the last to speak in a jack pot may be alone
        return turn.stay()
    if turn.hand.round == 1 and not _is_last_round(turn):
        chance = max(chance, chance / 2 + book.FROM_BEHIND)
    return turn.stay() if chance >= book.pot_odds(turn) else turn.default()


def _is_bet_into(turn: Turn) -> bool:
    return any(not past.mine for past in _raises(turn, turn.hand.round))


def _has_raised(turn: Turn, round_: int) -> bool:
    return any(past.mine for past in _raises(turn, round_))


def _raises(turn: Turn, round_: int) -> list[PastAction]:
    """A round's bets and raises. Where there is no check, the least bet is only a way of staying in."""
    least = 0 if turn.game.check else turn.stakes.min_bet
    return [
        past for past in turn.history if past.kind == "raise" and past.round == round_ and past.amount > least
    ]


def _is_last_round(turn: Turn) -> bool:
    return turn.hand.round >= len(variant_of(turn.game).form.streets)


DOZEN: dict[str, Strategy] = {
    "pat-maniac": pat_maniac,
    "min-raiser": _from_betting(min_raiser),
    "late-overbet": _from_betting(late_overbet),
    "check-raiser": _from_betting(check_raiser),
    "float-stab": _from_betting(float_stab),
    "limp-reraise": _from_betting(limp_reraise),
    "polar-bets": _from_betting(polar_bets),
    "small-ball": _from_betting(small_ball),
    "value-shover": _from_betting(value_shover),
    "raise-back": _from_betting(raise_back),
    "snow-barrel": snow_barrel,
    "thin-value": _from_betting(thin_value),
}

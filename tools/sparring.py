"""Two one-sided strategies, which any good one should beat."""

from functools import cache
from itertools import combinations

from poque.client import Action, Turn
from poque.rules.games import Game
from poque.rules.strength.ranking import ranking_of
from poque.strategies import book
from poque.strategies.percentiles import as_dealt, share_beaten

STRONG = 0.75


def raiser(turn: Turn) -> Action:
    """Raises by the pot whenever he may, or by as near to it as the limit allows. He draws by the book."""
    if turn.is_draw:
        return book.play(turn)
    return turn.bet(turn.hand.price + turn.pot + turn.to_call)


def rock(turn: Turn) -> Action:
    """Comes in only with the best quarter of hands, and from there plays by the book.

    It places its hand by percentiles, and so is only for five-card high games.
    """
    hand = turn.hand
    is_in = hand.round > 1 or any(move.entry == hand.to_act and move.amount for move in hand.moves)
    if is_in or turn.is_draw or turn.is_miscount:
        return book.play(turn)
    return book.play(turn) if _standing(turn) >= STRONG else turn.default()


def _standing(turn: Turn) -> float:
    """The share of starting hands that his own beats."""
    ranking = ranking_of(turn.game)
    if any(opponent.showing for opponent in turn.opponents):
        return share_beaten(turn.strength, _two_card_hands(turn.game))
    return share_beaten(turn.strength, as_dealt(ranking, turn.game.cards))


@cache
def _two_card_hands(game: Game) -> list[int]:
    return sorted(map(ranking_of(game).showing, combinations(game.cards, 2)))

"""A sound player of the old school: he plays his cards, his position and the pot odds, and never bluffs.

He asks one question, "how likely is it that mine is the best hand?", and counts every player still to
speak against himself, so that he is tight in an early seat and free in a late one.

In five-card high games percentiles answer it, and in all others the samples of `equity`.
"""

from collections.abc import Callable

from poque.client import Action, Turn
from poque.rules.cards import BY_NAME, Card, names, rank_of
from poque.rules.games import Game, variant_of
from poque.rules.strength.ranking import ranking_of
from poque.strategies import percentiles
from poque.strategies.drawing import best_four, cards_to_keep
from poque.strategies.equity import reading
from poque.strategies.percentiles import share_beaten
from poque.v1.table_pb2 import ACTION_KIND_CALL, ACTION_KIND_RAISE, HandView

# The share of a player's possible hands that is left after each thing he does.
AFTER_STAYING = 0.8
AFTER_RAISING = 0.45
DOUBT = 0.15  # the chance that his betting means nothing

RAISE_WITH = 0.65  # the least chance of being best with which to bet or raise
BET_OF_POT = 0.7
CARDS_TO_COME = 0.8  # the pot odds that he needs are eased by this while he may yet improve
FROM_BEHIND = 0.2  # how often the worse of two starts wins, allowing for those given up on the way
GOOD_DRAW = 0.16  # a chance to fill, as with an open-ended straight
GOOD_DRAW_STANDS = 0.6  # it is played like a small pair


def play(turn: Turn) -> Action:
    if turn.is_miscount:
        return turn.decline()
    game, cards = turn.game, [BY_NAME[card] for card in turn.message.cards[:]]
    by_percentile = percentiles.is_five_card_high(game)
    if turn.is_draw:
        kept = (
            cards_to_keep(ranking_of(game), cards) if by_percentile else reading.best_keep(turn, game, cards)
        )
        return turn.draw(names(card for card in cards if card not in kept))

    hand = turn.hand
    ease = CARDS_TO_COME if hand.round < len(variant_of(game).form.streets) else 1
    if by_percentile:
        chance = chance_of_being_best(turn, game, cards)
        return _act(turn, raises=chance >= RAISE_WITH, calls=lambda odds: chance >= odds * ease)
    others = len(turn.opponents)
    if hand.round == 1:
        chance = reading.chance_of_best_start(turn, game, cards)
        # A start that is behind still wins now and then, which is enough to call a small bet.
        worth = max(chance / ease, chance / 2 + FROM_BEHIND / others)
        return _act(turn, raises=chance >= RAISE_WITH, calls=lambda odds: worth >= odds)
    share = reading.share_of_pot(turn, game, cards)
    # Against one opponent this is RAISE_WITH, and against more it stays clear of an even share.
    enough = (1 + (2 * RAISE_WITH - 1) * others**0.5) / (others + 1)
    return _act(turn, raises=share >= enough, calls=lambda odds: share >= odds)


def _act(turn: Turn, *, raises: bool, calls: Callable[[float], bool]) -> Action:
    if raises:
        hand, me = turn.hand, turn.me
        price = hand.price + int(BET_OF_POT * (hand.pot + turn.to_call))
        all_in = me.bet + me.stack
        return turn.bet(all_in if 2 * price >= all_in else price)
    if turn.can_check:
        return turn.check()
    return turn.stay() if calls(pot_odds(turn)) else turn.default()


def pot_odds(turn: Turn) -> float:
    """What it costs to stay in, as a share of the pot once one opponent has matched it."""
    hand, cost = turn.hand, turn.to_call or turn.options.least_raise_to
    put_in, own, most_of_opponents, entry = [], 0, 0, hand.to_act
    for player in hand.players[:]:
        put_in.append(chips := player.put_in)
        if player.entry == entry:
            own = chips
        elif chips > most_of_opponents and not player.folded:
            most_of_opponents = chips
    stake = own + cost
    pot = cost + sum([chips if chips < stake else stake for chips in put_in])
    return cost / (pot + max(0, stake - most_of_opponents))


def chance_of_being_best(turn: Turn, game: Game, cards: list[Card]) -> float:
    hand, ranking = turn.hand, ranking_of(game)
    strength = ranking.strength(cards) if len(cards) == 5 else ranking.showing(cards)
    up_cards = sum(street.up for street in variant_of(game).form.streets[: hand.round])
    beaten = 0.0 if up_cards else _standing(game, cards, strength, hand.round)
    ranges = _ranges(hand, game)
    chance = 1.0
    have_passed = {move.entry for move in hand.moves} if hand.needs_openers else ()
    for opponent in turn.opponents:
        if opponent.entry in have_passed and turn.can_raise:
            continue
        if up_cards:
            showing = tuple(sorted([rank_of(BY_NAME[card]) for card in opponent.showing[-up_cards:]]))
            beaten = share_beaten(strength, percentiles.behind_the_board(ranking, showing))
        best = ranges.get(opponent.entry, 1.0)
        chance *= DOUBT * beaten + (1 - DOUBT) * max(0.0, 1 - (1 - beaten) / best)
    return chance


def _standing(game: Game, cards: list[Card], strength: int, round_: int) -> float:
    """The share of all hands that this one beats, at this point of this game."""
    ranking = ranking_of(game)
    if round_ > 1:
        return share_beaten(strength, percentiles.after_the_draw(ranking, game.cards))
    beaten = share_beaten(strength, percentiles.as_dealt(ranking, game.cards))
    if (
        variant_of(game).form.draws
        and beaten < GOOD_DRAW_STANDS
        and best_four(ranking, cards)[0] >= GOOD_DRAW
    ):
        return GOOD_DRAW_STANDS
    return beaten


def _ranges(hand: HandView, game: Game) -> dict[int, float]:
    """By entry, the best share of hands among which each player's betting puts his own."""
    ranges: dict[int, float] = {}
    for move in hand.moves[:]:
        kind = move.kind
        if kind in (ACTION_KIND_CALL, ACTION_KIND_RAISE):
            # Where there is no check, the least bet is only a way of staying in.
            stays = kind == ACTION_KIND_CALL or (not game.check and move.amount <= hand.stakes.min_bet)
            ranges[move.entry] = ranges.get(move.entry, 1.0) * (AFTER_STAYING if stays else AFTER_RAISING)
    if hand.opener in ranges:
        openers = percentiles.share_with_openers(ranking_of(game), game.cards)
        ranges[hand.opener] = min(ranges[hand.opener], openers if hand.round == 1 else AFTER_RAISING)
    # No run of raises is proof of the very best hand.
    return {entry: max(best, 0.002) for entry, best in ranges.items()}

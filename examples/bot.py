"""A whole bot. Try it with `poque bot examples/bot.py --practice`."""

from collections import Counter

from poque.client import Action, Turn


def play(turn: Turn) -> Action:
    return for_high(turn) if turn.game.contests[0] == "high" else for_low(turn)


def for_high(turn: Turn) -> Action:
    made = turn.category not in ("nothing", "pair", "two-pair", "three-of-a-kind")
    if turn.is_draw:
        ranks = Counter(card[0] for card in turn.cards)
        odd_cards = [card for card in turn.cards if ranks[card[0]] == 1 and card != "Xx"]
        return turn.stand_pat() if made else turn.draw(odd_cards)
    if turn.category not in ("nothing", "pair") or turn.random.random() < 0.05:
        return turn.bet(turn.hand.price + turn.pot)  # the nearest legal raise
    if (turn.category == "pair" or turn.low) and turn.to_call <= turn.pot / 2:
        return turn.stay()  # check or call
    return turn.default()  # check, or fold, or post the bring-in


def for_low(turn: Turn) -> Action:
    small = "A2345678" if turn.game.low_ace else "2345678"
    kept = {card[0]: card for card in turn.cards if card[0] in small}  # one of each rank
    if turn.is_draw:
        return turn.draw(card for card in turn.cards if card not in kept.values())
    if len(kept) == len(turn.cards):
        return turn.bet()  # the least raise
    return turn.stay() if len(kept) >= len(turn.cards) - 2 else turn.default()

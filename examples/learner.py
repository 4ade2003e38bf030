"""A bot that learns who folds. Try `poque bot examples/learner.py --practice examples/league.toml`."""

from collections import Counter

from poque.client import Action, Deal, HandResult, Offer, Turn

# By lasting id, so that a lesson holds at any table and in any tournament.
tested: Counter[str] = Counter()
folded: Counter[str] = Counter()


def play(turn: Turn) -> Action:
    if turn.is_draw:
        ranks = Counter(card[0] for card in turn.cards)
        is_made = turn.category not in ("nothing", "pair", "two-pair", "three-of-a-kind")
        return turn.stand_pat() if is_made else turn.draw(card for card in turn.cards if ranks[card[0]] == 1)
    if turn.category not in ("nothing", "pair"):
        return turn.bet(turn.hand.price + turn.pot)
    has_raised = any(past.mine and past.kind == "raise" for past in turn.history)
    # A bet of the pot pays if it works half the time. Now and then it tries one anyway, to go on learning.
    if not has_raised and (all(map(is_timid, turn.opponent_ids)) or turn.random.random() < 0.05):
        return turn.bet(turn.hand.price + turn.pot)
    return turn.stay() if turn.category == "pair" else turn.default()


def is_timid(player_id: str) -> bool:
    """A stranger gets the benefit of the doubt for a few bets."""
    return folded[player_id] + 3 > (tested[player_id] + 3) / 2


def hand_ended(result: HandResult) -> None:
    """Notes how each opponent answered the bot's first raise."""
    history = result.history
    first = next((at for at, past in enumerate(history) if past.mine and past.kind == "raise"), len(history))
    for past in history[first + 1 :]:
        if past.mine or past.round != history[first].round or past.kind == "draw":
            break
        tested[past.player_id] += 1
        folded[past.player_id] += past.kind == "fold"


def rebuy(offer: Offer) -> bool:
    return offer.rebuys < 2


def final_deal(deal: Deal) -> bool:
    """It takes what is at least its chips' share of the prizes."""
    return deal.prize * sum(deal.stacks) >= deal.stack * sum(deal.prizes)

"""The organiser's check: with the seeds, the hand is dealt and played again, and must come out the same."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from poque.fairness.pack import CutPack, SealedPack
from poque.fairness.proof import Proof, Unproved, receiver
from poque.rules import events as ev
from poque.rules.actions import CALL, CHECK, DECLINE, FOLD, LOOK, Action, IllegalAction
from poque.rules.cards import NAMES, UNKNOWN, Card, spell
from poque.rules.hand import Hand
from poque.rules.stock import Stock


def audit(written: Hand, openers: Sequence[Card], proofs: Sequence[Proof]) -> int:
    """Returns how many cards were checked."""
    packs = [_unseal(number, proof) for number, proof in enumerate(proofs, 1)]
    shown = {event.player for event in written.events if isinstance(event, ev.Shown)}
    hand = Hand(written.game, written.stakes, written.starting_stacks, written.forced, always_show=shown)
    stock = Stock(hand)
    hitch = _play_again(stock, written, packs)
    # The first wrong card explains more than the hitch that it leads to.
    for (player, card), (owner, dealt) in zip(_cards(written), _cards(hand), strict=False):
        if player == owner and card not in (dealt, UNKNOWN):
            raise Unproved(f"{receiver(player)} is dealt {NAMES[card]}, but the pack gives {NAMES[dealt]}.")
    for has, due in zip_longest(_mishaps(written), _mishaps(hand), fillvalue="no mishap"):
        if has != due and (not hitch or due != "no mishap"):
            raise Unproved(f"The history has {has}, but the committed luck gives {due}.")
    if hitch:
        raise Unproved(hitch)
    if len(stock.packs) < len(packs):
        raise Unproved(f"The hand uses {len(stock.packs)} packs, but _packs has {len(packs)}.")
    for claimed, seat in zip(written.seats, hand.seats, strict=True):
        if wrong := set(claimed.cards) - {*seat.cards, UNKNOWN}:
            raise Unproved(f"{seat.name} shows {spell(sorted(wrong), ' ')}, which he does not hold.")
    if wrong := set(openers) - {*hand.opening_cards, UNKNOWN}:
        raise Unproved(f"The opener was not dealt {spell(sorted(wrong), ' ')}.")
    if hand.stacks != written.stacks:
        raise Unproved(f"The packs give the stacks {hand.stacks}, not {written.stacks}.")
    return sum(card != UNKNOWN for _, card in _cards(written))


def _unseal(number: int, proof: Proof) -> CutPack:
    if proof.seed is None:
        raise Unproved(f"Pack {number} has no seed, though another has.")
    if (pack := SealedPack(proof.seed)).commitment != proof.commitment:
        raise Unproved(f"Pack {number}: The seed does not give the commitment.")
    return pack.cut(proof.cuts)


def _play_again(stock: Stock, written: Hand, packs: Sequence[CutPack]) -> str:
    """Plays as far as it can, and says what stopped it short."""
    hand, actions = stock.hand, _actions(written)
    while hand.awaits != "nothing":
        if hand.awaits == "showdown":
            hand.settle_in_process()
        elif hand.awaits == "cards":
            if len(stock.packs) == len(packs):
                return f"The hand needs more packs than the {len(packs)} in _packs."
            stock.take_pack(*packs[len(stock.packs)])
        elif (step := next(actions, None)) is None:
            return "With these packs the hand goes on after its last action."
        else:
            try:
                hand.act(*step)
            except IllegalAction as error:
                return f"With these packs an action of p{step[0] + 1} is illegal. {error}"
            stock.deal()
    return "With these packs the hand ends before its last action." if next(actions, None) else ""


def _actions(written: Hand) -> Iterator[tuple[int, Action]]:
    stacks: dict[int, int] = {}
    for event in written.events:
        match event:
            case ev.Posted(player, _, chips):
                stacks[player] = stacks.get(player, written.starting_stacks[player]) - chips
            case ev.Returned(player, chips):
                stacks[player] += chips
            case ev.Acted(player, deed, _, bet, stack):
                stacks[player] = stack
                plain = {"fold": FOLD, "check": CHECK, "pass": CHECK, "call": CALL, "bring-in": CALL}
                yield player, plain.get(deed, Action("raise", bet))
            case ev.Discarded(player, cards):
                yield player, Action("discard", cards=cards)
            case ev.Looked(player):
                yield player, LOOK
            # A player who is all-in is not asked.
            case ev.Declined(player) if stacks.get(player) != 0:
                yield player, DECLINE


def _cards(hand: Hand) -> Iterator[tuple[int | None, Card]]:
    for event in hand.events:
        if ev.takes_cards(event):
            yield from ((event.player, card) for card in event.cards)


def _mishaps(hand: Hand) -> list[str]:
    """In words. Exposed cards are told one by one, since a reshuffle may come between them."""
    mishaps, deal = [], 0
    for event in hand.events:
        if isinstance(event, ev.DealBegan):
            deal = event.number
        elif isinstance(event, ev.Mishap):
            whom = "" if event.player is None else f" for p{event.player + 1}"
            cards = [f" of {NAMES[card]}" for card in event.cards] or [""]
            mishaps += [f"{event.kind}{card}{whom} in deal {deal}" for card in cards]
    return mishaps

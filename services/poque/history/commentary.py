"""A hand in words, step by step."""

from collections.abc import Iterator, Sequence

from poque.history.amounts import WHOLE, Unit
from poque.rules import events as ev
from poque.rules.cards import UNKNOWN, Card, spell
from poque.rules.hand import Hand
from poque.rules.strength.judges import describe

_DEEDS = {
    "fold": "folds",
    "check": "checks",
    "pass": "passes",
    "call": "calls {chips}",
    "bring-in": "brings it in for {chips}",
    "open": "opens for {bet}",
    "bet": "bets {bet}",
    "complete": "completes to {bet}",
    "raise": "raises to {bet}",
}
_MISHAPS = {
    "faced-in-pack": "A card is found faced in the pack. It is a misdeal.",
    "extra-to-several": "Several players are dealt a card too many. It is a misdeal.",
    "extra-to-one": "{who} is dealt a card too many, which is taken back unseen.",
    "faced-in-dealing": "{who}'s {cards} is faced in dealing. It is kept, and everyone has seen it.",
    "exposed-in-draw": "The dealer exposes {cards}; {who} gets another after everyone else is served.",
    "too-many": "{who} is served {count}, one too many.",
    "too-few": "{who} is served {count}, one too few.",
}


def tell(hand: Hand, names: Sequence[str], unit: Unit = WHOLE) -> Iterator[str]:
    """A line for each event so far. Headings start at the margin, and the rest is indented."""
    for previous, event, following in zip(
        [None, *hand.events], hand.events, [*hand.events[1:], None], strict=False
    ):
        if isinstance(event, ev.RoundBegan) and following and not isinstance(following, ev.Acted):
            continue  # no one had a turn
        if isinstance(event, ev.Shown | ev.Mucked) and not isinstance(previous, ev.Shown | ev.Mucked):
            yield "The showdown"
        if heading := _heading(hand, event, unit):
            yield heading
        elif sentence := _sentence(hand, event, names, unit):
            yield f"  {sentence}"


def _heading(hand: Hand, event: ev.Event, unit: Unit) -> str | None:
    match event:
        case ev.DealBegan(number, needs_openers):
            rule = "jacks or better to open" if needs_openers else "no openers needed"
            return f"Deal {number} ({rule})" if hand.game.needs_openers else "The deal"
        case ev.RoundBegan(number, price):
            return f"Betting round {number}" + (f" (coming in costs {unit.written(price)})" if price else "")
        case ev.DrawBegan():
            return "The draw"
    return None


def _sentence(hand: Hand, event: ev.Event, names: Sequence[str], unit: Unit) -> str | None:
    amount = unit.written
    match event:
        case ev.Posted(player, "ante", chips):
            return f"{names[player]} antes {amount(chips)}."
        case ev.Posted(player, stake, chips):
            return f"{names[player]} posts the {stake.replace('-', ' ')}, {amount(chips)}."
        case ev.Dealt(player, cards, faced):
            up = "" if not faced else " face up" if len(cards) == 1 else f" ({_cards(faced)} face up)"
            return f"{names[player]} is dealt {_cards(cards)}{up}."
        case ev.Acted(player, deed, chips, bet, stack):
            words = _DEEDS[deed].format(chips=amount(chips), bet=amount(bet))
            return f"{names[player]} {words}{'' if stack else ' and is all-in'}."
        case ev.BoardDealt(cards):
            return f"The board is dealt {_cards(cards)}."
        case ev.DealPassed():
            return "No one opens, so all ante again."
        case ev.Discarded(player, cards):
            return f"{names[player]} " + (f"discards {_cards(cards)}." if cards else "stands pat.")
        case ev.Reshuffled(count):
            return f"The stock is spent. Its last card, folded hands and discards make a new one of {count}."
        case ev.Mishap(kind, player, cards, count):
            who = "" if player is None else names[player]
            return _MISHAPS[kind].format(who=who, cards=_cards(cards), count=count)
        case ev.Declined(player):
            return f"{names[player]} declines them, and the dealer corrects it."
        case ev.Looked(player):
            return f"{names[player]} looks at them, and is out of the hand."
        case ev.Returned(player, chips):
            return f"{names[player]} takes back {amount(chips)} that no one matched."
        case ev.Mucked(player):
            return f"{names[player]} gives up without showing."
        case ev.Tabled(player, cards) if UNKNOWN not in cards:
            return f"{names[player]} turns up {_cards(cards)}."
        case ev.Shown(player, cards, strengths):
            worth = "; ".join(filter(None, describe(hand.game, strengths)))
            return f"{names[player]} shows {_cards(cards)}: {worth}."
        case ev.OpenersShown(player, cards):
            return f"{names[player]} shows openers: {_cards(cards)}."
        case ev.Awarded():
            return _award(hand, event, names, unit)
    return None


def _award(hand: Hand, pot: ev.Awarded, names: Sequence[str], unit: Unit) -> str:
    is_only = not any(isinstance(event, ev.Awarded) and event.pot for event in hand.events)
    which = "the pot" if is_only else f"side pot {pot.pot}" if pot.pot else "the main pot"
    chips = unit.written(pot.chips)
    title = f"The {pot.half} half of {which}, {chips}" if pot.half else f"{which.capitalize()} of {chips}"
    winner = names[pot.winners[0]]
    if pot.why == "uncalled":
        return f"{title} goes to {winner}, since everyone else is out."
    if pot.why == "only-contender":
        return f"{title} goes to {winner}, the only one still in who paid into it."
    if pot.strength is None:
        return f"{title} goes to {winner}, since the others gave it up first."
    among = _listed([names[player] for player in pot.contenders])
    best = hand.judges[pot.half == "low"].describe(pot.strength)
    if pot.why == "best-hand":
        return f"{title}, between {among}, goes to {winner} for the best hand: {best}."
    shares = [
        f"{unit.written(share)} to {names[who]}" for who, share in zip(pot.winners, pot.shares, strict=True)
    ]
    odd = " Odd chips go from the dealer's left." if len(set(pot.shares)) > 1 else ""
    return f"{title}, between {among}, is split by equal hands ({best}): {_listed(shares)}.{odd}"


def _cards(cards: Sequence[Card]) -> str:
    return spell(cards, " ")


def _listed(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}"

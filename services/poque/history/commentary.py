"""A hand in words, step by step."""

from collections.abc import Iterator, Sequence

from poque.rules import events as ev
from poque.rules.cards import UNKNOWN, Card, spell
from poque.rules.play import Play

_MISHAPS = {
    "faced-in-pack": "A card is found faced in the pack. It is a misdeal.",
    "extra-to-several": "Several players are dealt a card too many. It is a misdeal.",
    "extra-to-one": "{who} is dealt a card too many, which is taken back unseen.",
    "faced-in-dealing": "{who}'s {cards} is faced in dealing. It is kept, and everyone has seen it.",
    "exposed-in-draw": "The dealer exposes {cards}; {who} gets another after everyone else is served.",
    "too-many": "{who} is served {count}, one too many.",
    "too-few": "{who} is served {count}, one too few.",
}


def tell(hand: Play, names: Sequence[str]) -> Iterator[str]:
    """A line for each event so far. Headings start at the margin, and the rest is indented."""
    for previous, event, following in zip(
        [None, *hand.events], hand.events, [*hand.events[1:], None], strict=False
    ):
        if isinstance(event, ev.RoundBegan) and following and not isinstance(following, ev.Acted):
            continue  # no one had a turn
        if isinstance(event, ev.Shown) and not isinstance(previous, ev.Shown):
            yield "The showdown"
        if heading := _heading(hand, event):
            yield heading
        elif sentence := _sentence(hand, event, names):
            yield f"  {sentence}"


def _heading(hand: Play, event: ev.Event) -> str | None:
    match event:
        case ev.DealBegan(number, needs_openers):
            rule = "jacks or better to open" if needs_openers else "no openers needed"
            return f"Deal {number} ({rule})" if hand.game.needs_openers else "The deal"
        case ev.RoundBegan(number, price):
            return f"Betting round {number}" + (f" (coming in costs {price})" if price else "")
        case ev.DrawBegan():
            return "The draw"
    return None


def _sentence(hand: Play, event: ev.Event, names: Sequence[str]) -> str | None:
    match event:
        case ev.Posted(player, "ante", chips):
            return f"{names[player]} antes {chips}."
        case ev.Posted(player, stake, chips):
            return f"{names[player]} posts the {stake.replace('-', ' ')}, {chips}."
        case ev.Dealt(player, cards, faced):
            up = "" if not faced else " face up" if len(cards) == 1 else f" ({_cards(faced)} face up)"
            return f"{names[player]} is dealt {_cards(cards)}{up}."
        case ev.Acted(player, deed, chips, bet, stack):
            amounts = {"call": f" {chips}", "open": f" for {bet}", "bet": f" {bet}", "raise": f" to {bet}"}
            verb = "passes" if deed == "pass" else f"{deed}s"
            return f"{names[player]} {verb}{amounts.get(deed, '')}{'' if stack else ' and is all-in'}."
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
            return f"{names[player]} takes back {chips} that no one matched."
        case ev.Shown(player, cards) if UNKNOWN in cards:
            return f"{names[player]} gives up without showing."
        case ev.Shown(player, cards, strength):
            return f"{names[player]} shows {_cards(cards)}: {hand.ranking.describe(strength)}."
        case ev.OpenersShown(player, cards):
            return f"{names[player]} shows openers: {_cards(cards)}."
        case ev.Awarded():
            return _award(hand, event, names)
    return None


def _award(hand: Play, pot: ev.Awarded, names: Sequence[str]) -> str:
    is_only = sum(isinstance(event, ev.Awarded) for event in hand.events) == 1
    title = "The pot" if is_only else f"Side pot {pot.pot}" if pot.pot else "The main pot"
    winner = names[pot.winners[0]]
    if pot.why == "uncalled":
        return f"{title} of {pot.chips} goes to {winner}, since everyone else is out."
    if pot.why == "only-contender":
        return f"{title} of {pot.chips} goes to {winner}, the only one still in who paid into it."
    among = _listed([names[player] for player in pot.contenders])
    best = hand.ranking.describe(max(pot.strength or 0, 0))
    if pot.why == "best-hand":
        return f"{title} of {pot.chips}, between {among}, goes to {winner} for the best hand: {best}."
    shares = _listed([f"{chips} to {names[who]}" for who, chips in zip(pot.winners, pot.shares, strict=True)])
    odd = " Odd chips go from the dealer's left." if len(set(pot.shares)) > 1 else ""
    return f"{title} of {pot.chips}, between {among}, is split by equal hands ({best}): {shares}.{odd}"


def _cards(cards: Sequence[Card]) -> str:
    return spell(cards, " ")


def _listed(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}"

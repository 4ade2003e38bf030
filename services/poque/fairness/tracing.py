"""A player's or spectator's check: each card that a history names is traced to its position in a cut pack.

It counts cards off the stock by itself, and shares no dealing code with the table.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from poque.fairness.pack import CARDS, LUCK_PLACE, luck_of, places_after
from poque.fairness.proof import Proof, Unproved
from poque.history.told import ToldHand
from poque.rules import events as ev
from poque.rules.cards import NAMES, UNKNOWN, Card
from poque.rules.mishaps import DRAW_KINDS, DealFumble, fumble_deal, fumble_draw
from poque.rules.seat import Seat


class Traced(NamedTuple):
    exactly: int
    # Which cards a reshuffle skips is secret, so these are known only to be in their pack, in order.
    loosely: int


class _Pack(NamedTuple):
    number: int
    cards: dict[int, Card]  # those opened, by position
    luck: bytes | None


@dataclass(slots=True)
class _Served:
    """A card that left the stock."""

    player: int
    card: Card  # as the history names it
    opened: Card = UNKNOWN  # as the proof does
    is_held: bool = True  # not exposed, nor looked at
    is_drawn: bool = False
    is_late: bool = False  # in place of an exposed card
    is_reshuffled: bool = False


def trace(told: ToldHand, openers: Sequence[Card], proofs: Sequence[Proof]) -> Traced:
    packs = iter([_open(number, proof) for number, proof in enumerate(proofs, 1)])
    served: list[_Served] = []
    misdeals = 0
    for events in _deals(told):
        pack, fumble, misdeals = _pack_dealt(told, events, packs, misdeals)
        if pack.luck:
            _check_fumbles(told, events, pack.luck, fumble)
        last = _count_off(told, events, pack)
        served += last

    reshuffles = list(packs)
    if reshuffles and not any(each.is_reshuffled for each in last):
        raise Unproved(f"The hand has no use for pack {reshuffles[0].number}.")
    for seat in told.seats:
        own = [each for each in last if each.player == seat.player and each.is_held]
        _name_shown(seat, own, openers if seat.player == told.opener else (), reshuffles)
    if told.opener is None and openers:
        raise Unproved("There are _openers, but no one opened.")
    _check_reshuffled([each for each in last if each.is_reshuffled], reshuffles)
    known = [each.is_reshuffled for each in served if each.card != UNKNOWN]
    return Traced(len(known) - sum(known), sum(known))


def _open(number: int, proof: Proof) -> _Pack:
    if proof.opening is None or proof.opening.root() != proof.commitment:
        raise Unproved(f"Pack {number}: What is opened does not give the commitment.")
    position_of = places_after(proof.commitment, proof.cuts).index
    cards, luck = {}, None
    for place, value, salt in proof.opening.leaves:
        if place == LUCK_PLACE:
            luck = luck_of(salt, proof.commitment, proof.cuts)
        else:
            cards[position_of(place)] = value
    if len(set(cards.values())) < len(cards):
        raise Unproved(f"Pack {number} holds a card twice.")
    return _Pack(number, cards, luck)


def _deals(told: ToldHand) -> list[list[ev.Event]]:
    deals: list[list[ev.Event]] = []
    for event in told.events:
        if isinstance(event, ev.DealBegan):
            deals.append([])
        elif deals:
            deals[-1].append(event)
    return deals


def _pack_dealt(
    told: ToldHand, events: list[ev.Event], packs: Iterator[_Pack], misdeals: int
) -> tuple[_Pack, DealFumble | None, int]:
    """The first pack that is not misdealt, its fumble, and the hand's count of misdeals."""
    game = told.game
    written = iter([e.kind for e in events if isinstance(e, ev.Mishap) and e.kind not in DRAW_KINDS])
    for pack in packs:
        if game.mishaps and pack.luck is None:
            raise Unproved(f"Pack {pack.number}: Its luck is not opened.")
        down_cards = 1 if game.form == "stud" else 5
        fumble = fumble_deal(game.mishaps, pack.luck or b"", len(told.seats), down_cards, misdeals)
        _same_mishap(next(written, None), fumble.kind if fumble else None, "the deal")
        if not fumble or fumble.kind not in ev.MISDEALS:
            _same_mishap(next(written, None), None, "the deal")
            return pack, fumble, misdeals
        misdeals += 1
    raise Unproved("The hand needs more packs than there are in _packs.")


def _check_fumbles(told: ToldHand, events: list[ev.Event], luck: bytes, fumble: DealFumble | None) -> None:
    mishaps = [event for event in events if isinstance(event, ev.Mishap) and event.kind not in ev.MISDEALS]
    if fumble:
        hands = [event.cards for event in events if isinstance(event, ev.Dealt)]
        faced = (hands[fumble.player][fumble.card],) if fumble.kind == "faced-in-dealing" else ()
        if (mishaps[0].player, mishaps[0].cards) != (fumble.player, faced) or UNKNOWN in faced:
            raise Unproved(f"The committed luck gives {fumble.kind} for another player or card.")
    in_draw = {mishap.player: mishap for mishap in mishaps if mishap.kind in DRAW_KINDS}
    for event in events:
        if isinstance(event, ev.Discarded) and event.cards:
            due = fumble_draw(told.game.mishaps, luck, event.player, len(event.cards))
            written, draw = in_draw.get(event.player), f"p{event.player + 1}'s draw"
            _same_mishap(written.kind if written else None, due.kind if due else None, draw)
            if written and due and written.count != due.cards:
                raise Unproved(
                    f"The committed luck fumbles {due.cards} cards of {draw}, not {written.count}."
                )


def _same_mishap(written: str | None, due: str | None, where: str) -> None:
    if written != due:
        has, gives = written or "no mishap", due or "none"
        raise Unproved(f"The history has {has} in {where}, but the committed luck gives {gives}.")


def _count_off(told: ToldHand, events: list[ev.Event], pack: _Pack) -> list[_Served]:
    """Every card of one deal, in the order of the history."""
    stock = _stock(told, pack)
    players, taken = len(told.seats), 0
    served: list[_Served] = []
    is_drawing = is_spent = False
    exposed_for: set[int] = set()
    for at, event in enumerate(event for event in events if _serves(event) or event == ev.DrawBegan()):
        if not isinstance(event, ev.Dealt | ev.Looked | ev.Mishap) or event.player is None:
            is_drawing = True
            continue
        for nth, card in enumerate(event.cards):
            each = _Served(event.player, card, is_held=isinstance(event, ev.Dealt), is_drawn=is_drawing)
            each.is_late = each.is_held and event.player in exposed_for
            # The last card is never drawn, unless an exposed one has gone under it.
            is_spent = is_spent or (is_drawing and taken >= len(stock) - (0 if exposed_for else 1))
            if is_spent:
                each.is_reshuffled = True
            else:
                # The first cards go round the table one at a time.
                depth = nth * players + event.player if at < players else taken
                each.opened = stock[depth]
                taken += 1
                if card not in (UNKNOWN, each.opened):
                    gives = "is not opened" if each.opened == UNKNOWN else f"is {NAMES[each.opened]}"
                    raise Unproved(
                        f"p{event.player + 1} is dealt {NAMES[card]},"
                        f" but card {depth + 1} of pack {pack.number} {gives}."
                    )
            if isinstance(event, ev.Mishap):
                exposed_for.add(event.player)
            served.append(each)
    return served


def _serves(event: ev.Event) -> bool:
    is_exposure = isinstance(event, ev.Mishap) and event.kind == "exposed-in-draw"
    return is_exposure or isinstance(event, ev.Dealt | ev.Looked)


def _stock(told: ToldHand, pack: _Pack) -> list[Card]:
    """Every skipped card must be opened: by hiding one, a dealer could shift all the cards under it."""
    order = [pack.cards.get(position, UNKNOWN) for position in range(CARDS)]
    stock = [card for card in order if card == UNKNOWN or card in told.game.cards]
    if pack.cards and len(stock) != len(told.game.cards):
        raise Unproved(f"Pack {pack.number}: Not every card that the game skips is opened.")
    return stock[: len(told.game.cards)]


def _name_shown(seat: Seat, own: list[_Served], openers: Sequence[Card], reshuffles: list[_Pack]) -> None:
    """Cards that were dealt face down and named later must be among those that he was dealt."""
    first = {each.opened for each in own if not each.is_drawn}
    for card in (*openers, *seat.discards):
        if card != UNKNOWN and card not in first:
            raise Unproved(f"The proof does not show that {seat.name} was dealt {NAMES[card]}.")
    named = {*seat.cards, *seat.discards, *openers}
    for each in own:
        if each.opened != UNKNOWN and each.opened in named:
            each.card = each.opened

    where = {card: (pack.number, position) for pack in reshuffles for position, card in pack.cards.items()}
    unplaced = set(seat.cards) - {UNKNOWN, *(each.card for each in own)}
    blanks = [each for each in own if each.is_reshuffled and each.card == UNKNOWN]
    if unplaced and (len(unplaced) != len(blanks) or unplaced - where.keys()):
        card = min(unplaced - where.keys() or unplaced)
        raise Unproved(f"The proof does not show that {seat.name} was dealt {NAMES[card]}.")
    for each, card in zip(blanks, sorted(unplaced, key=where.__getitem__), strict=False):
        each.card = card
    if UNKNOWN not in seat.cards and any(each.is_drawn and each.card == UNKNOWN for each in own):
        raise Unproved(f"{seat.name} shows a hand without the cards that he drew.")


def _check_reshuffled(served: list[_Served], packs: list[_Pack]) -> None:
    if served and not packs:
        raise Unproved("The stock runs out, but there is no pack for the reshuffle.")
    unused = [{card: position for position, card in pack.cards.items()} for pack in packs]
    least = 0  # the first position that the next card may have
    for each in served:
        if each.card == UNKNOWN:
            least += not each.is_late
            continue
        while unused and each.card not in unused[0]:
            unused, least = unused[1:], 0
        position = unused[0].pop(each.card) if unused else -1
        # A late card passes over the player's own discards, which a later one may then take.
        if position < 0 or (position < least and not each.is_late):
            card = NAMES[each.card]
            raise Unproved(f"p{each.player + 1} draws {card}, but it is not next in the reshuffled pack.")
        least = position + 1

"""A player's or spectator's check: each card that a history names is traced to its position in a cut pack.

It counts cards off the stock by itself, and shares no dealing code with the table.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from poque.fairness.pack import CARDS, LUCK_PLACE, luck_of, places_after
from poque.fairness.proof import Proof, Unproved, receiver
from poque.rules import events as ev
from poque.rules.cards import NAMES, UNKNOWN, Card
from poque.rules.hand import Hand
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

    player: int | None  # None for the board
    card: Card  # as the history names it
    draw: int = 0  # which draw served it, from 1
    is_held: bool = True  # not exposed, nor looked at
    is_exposed: bool = False
    is_late: bool = False  # in place of an exposed card
    is_reshuffled: bool = False
    is_placed: bool = True  # known to be this very one of the player's reshuffled cards
    opened: Card = UNKNOWN  # as the proof names it


def trace(written: Hand, openers: Sequence[Card], proofs: Sequence[Proof]) -> Traced:
    packs = iter([_open(number, proof) for number, proof in enumerate(proofs, 1)])
    served: list[_Served] = []
    misdeals = 0
    deals = _split(written.events, ev.DealBegan)[1:]
    for events in deals:
        pack, fumble, misdeals = _pack_dealt(written, events, packs, misdeals)
        if pack.luck:
            _check_fumbles(written, events, pack.luck, fumble)
        last = _count_off(written, events, pack)
        served += last

    reshuffles = list(packs)
    if reshuffles and not any(each.is_reshuffled for each in last):
        raise Unproved(f"The hand has no use for pack {reshuffles[0].number}.")
    for seat in written.seats:
        own = [each for each in last if each.player == seat.player and each.is_held]
        _check_named(seat, own, openers if seat.player == written.opener else (), deals[-1])
        _place_shown(seat, own, reshuffles)
    if written.opener is None and openers:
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


def _split(events: list[ev.Event], *marks: type[ev.Event]) -> list[list[ev.Event]]:
    """Each mark begins a new part."""
    parts: list[list[ev.Event]] = [[]]
    for event in events:
        if isinstance(event, marks):
            parts.append([])
        parts[-1].append(event)
    return parts


def _pack_dealt(
    written: Hand, events: list[ev.Event], packs: Iterator[_Pack], misdeals: int
) -> tuple[_Pack, DealFumble | None, int]:
    """The first pack that is not misdealt, its fumble, and the hand's count of misdeals."""
    game = written.game
    kinds = iter([e.kind for e in events if isinstance(e, ev.Mishap) and e.kind not in DRAW_KINDS])
    for pack in packs:
        if game.mishaps and pack.luck is None:
            raise Unproved(f"Pack {pack.number}: Its luck is not opened.")
        down_cards = written.variant.form.streets[0].down
        fumble = fumble_deal(game.mishaps, pack.luck or b"", len(written.seats), down_cards, misdeals)
        _same_mishap(next(kinds, None), fumble.kind if fumble else None, "the deal")
        if not fumble or fumble.kind not in ev.MISDEALS:
            _same_mishap(next(kinds, None), None, "the deal")
            return pack, fumble, misdeals
        misdeals += 1
    raise Unproved("The hand needs more packs than there are in _packs.")


def _check_fumbles(written: Hand, events: list[ev.Event], luck: bytes, fumble: DealFumble | None) -> None:
    mishaps = [event for event in events if isinstance(event, ev.Mishap) and event.kind not in ev.MISDEALS]
    if fumble:
        hands = [event.cards for event in events if isinstance(event, ev.Dealt)]
        faced = (hands[fumble.player][fumble.card],) if fumble.kind == "faced-in-dealing" else ()
        if (mishaps[0].player, mishaps[0].cards) != (fumble.player, faced) or UNKNOWN in faced:
            raise Unproved(f"The committed luck gives {fumble.kind} for another player or card.")
    for number, draw in enumerate(_split(events, ev.DrawBegan)[1:], 1):
        # With everyone all-in, a history's mishap of the deal is read only once the draw has begun.
        fumbled = {e.player: e for e in draw if isinstance(e, ev.Mishap) and e.kind in DRAW_KINDS}
        for event in draw:
            if isinstance(event, ev.Discarded) and event.cards:
                due = fumble_draw(written.game.mishaps, luck, event.player, len(event.cards), number)
                has, whose = fumbled.get(event.player), f"p{event.player + 1}'s draw"
                _same_mishap(has.kind if has else None, due.kind if due else None, whose)
                if has and due and has.count != due.cards:
                    raise Unproved(
                        f"The committed luck fumbles {due.cards} cards of {whose}, not {has.count}."
                    )


def _same_mishap(kind: str | None, due: str | None, where: str) -> None:
    if kind != due:
        has, gives = kind or "no mishap", due or "none"
        raise Unproved(f"The history has {has} in {where}, but the committed luck gives {gives}.")


def _count_off(written: Hand, events: list[ev.Event], pack: _Pack) -> list[_Served]:
    """Every card of one deal, in the order in which it left the stock."""
    stock, served = _stock(written, pack), _in_order(written, events)
    is_spent = has_exposed = False
    for depth, each in enumerate(served):
        # The last card is never drawn, unless an exposed one has gone under it.
        is_spent = is_spent or (each.draw > 0 and depth >= len(stock) - (0 if has_exposed else 1))
        has_exposed = has_exposed or each.is_exposed
        each.is_reshuffled = is_spent
        if not is_spent:
            each.opened = stock[depth]
            if each.card not in (UNKNOWN, each.opened):
                gives = "is not opened" if each.opened == UNKNOWN else f"is {NAMES[each.opened]}"
                raise Unproved(
                    f"{receiver(each.player)} is dealt {NAMES[each.card]},"
                    f" but card {depth + 1} of pack {pack.number} {gives}."
                )
    return served


def _in_order(written: Hand, events: list[ev.Event]) -> list[_Served]:
    served: list[_Served] = []
    draws = 0
    # The cards of each street come after the round of the one before.
    for street, part in zip(written.variant.form.streets, _split(events, ev.RoundBegan), strict=False):
        dealt = [event for event in part if ev.takes_cards(event)]
        if not street.draw:
            # They go round the table one at a time, and then come those of the board.
            hands = [event for event in dealt if event.player is not None]
            served += [_Served(hand.player, hand.cards[nth]) for nth in range(street.each) for hand in hands]
            served += [_Served(None, card) for event in dealt[len(hands) :] for card in event.cards]
            continue
        draws += 1
        exposed_for = set()
        for event in dealt:
            is_held, is_exposed = isinstance(event, ev.Dealt), isinstance(event, ev.Mishap)
            is_late = is_held and event.player in exposed_for
            served += [
                _Served(event.player, card, draws, is_held, is_exposed, is_late) for card in event.cards
            ]
            if is_exposed:
                exposed_for.add(event.player)
    return served


def _stock(written: Hand, pack: _Pack) -> list[Card]:
    """Every skipped card must be opened: by hiding one, a dealer could shift all the cards under it."""
    order = [pack.cards.get(position, UNKNOWN) for position in range(CARDS)]
    stock = [card for card in order if card == UNKNOWN or card in written.game.cards]
    if pack.cards and len(stock) != len(written.game.cards):
        raise Unproved(f"Pack {pack.number}: Not every card that the game skips is opened.")
    return stock[: len(written.game.cards)]


def _check_named(seat: Seat, own: list[_Served], openers: Sequence[Card], events: list[ev.Event]) -> None:
    """Openers and discards must be among the cards that the player had been served by then."""
    named = [(card, 0) for card in openers]
    for draws_before, draw in enumerate(_split(events, ev.DrawBegan)[1:]):
        discards = [
            event for event in draw if isinstance(event, ev.Discarded) and event.player == seat.player
        ]
        named += [(card, draws_before) for event in discards for card in event.cards]
    for card, draws in named:
        if card != UNKNOWN and not any(card in (e.card, e.opened) for e in own if e.draw <= draws):
            raise _not_dealt(seat, card)
    later_named = {*seat.cards, *seat.all_discards, *openers}
    for each in own:
        if each.opened != UNKNOWN and each.opened in later_named:
            each.card = each.opened


def _place_shown(seat: Seat, own: list[_Served], reshuffles: list[_Pack]) -> None:
    """Any other card that is shown must have come face down from a reshuffle."""
    where = {card: (pack.number, position) for pack in reshuffles for position, card in pack.cards.items()}
    is_shown = seat.is_in and UNKNOWN not in seat.cards
    # A card that was seen, thrown away and reshuffled may come back in a later draw.
    came_back = where.keys() if is_shown else ()
    placed = {each.card for each in own if each.is_reshuffled or each.card not in came_back}
    unplaced = set(seat.cards) - {UNKNOWN, *placed}
    blanks = [each for each in own if each.is_reshuffled and each.card == UNKNOWN]
    if unplaced and (len(unplaced) > len(blanks) or unplaced - where.keys()):
        raise _not_dealt(seat, min(unplaced - where.keys() or unplaced))
    # The cards of the player's last draw are all still held. Of earlier blanks, no one knows which were kept.
    last_draw = max(each.draw for each in own)
    for each, card in zip(blanks[::-1], sorted(unplaced, key=where.__getitem__, reverse=True), strict=False):
        each.card, each.is_placed = card, each.draw == last_draw
    if is_shown and any(0 < each.draw == last_draw and each.card == UNKNOWN for each in own):
        raise Unproved(f"{seat.name} shows a hand without the cards that they drew.")


def _not_dealt(seat: Seat, card: Card) -> Unproved:
    return Unproved(f"The proof does not show that {seat.name} was dealt {NAMES[card]}.")


def _check_reshuffled(served: list[_Served], packs: list[_Pack]) -> None:
    if served and not packs:
        raise Unproved("The stock runs out, but there is no pack for the reshuffle.")
    unused = [{card: position for position, card in pack.cards.items()} for pack in packs]
    least = 0  # the first position that the next card may have
    for each in served:
        if each.card == UNKNOWN or not each.is_placed:
            least += not each.is_late
            continue
        while unused and each.card not in unused[0]:
            unused, least = unused[1:], 0
        position = unused[0].pop(each.card) if unused else -1
        # A late card passes over the player's own discards, which a later one may then take.
        if position < 0 or (position < least and not each.is_late):
            card = NAMES[each.card]
            raise Unproved(
                f"{receiver(each.player)} draws {card}, but it is not next in the reshuffled pack."
            )
        least = position + 1

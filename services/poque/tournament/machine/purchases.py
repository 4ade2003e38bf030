"""Rebuys and the add-on (rule 4.2). House bots take neither."""

from poque.plan.sections import AddOn, Rebuys
from poque.tournament.machine import ledger, places
from poque.tournament.machine.outbox import Change, Why
from poque.tournament.machine.refusals import not_now, require_seated
from poque.tournament.machine.state import Entry, Finish, RebuyOffer, Tournament


def rebuy_period_open(t: Tournament) -> bool:
    rebuys = t.plan.rebuys
    return t.entries_open and rebuys is not None and t.clock.furthest_level <= rebuys.levels


def check_rebuy(t: Tournament, entry: Entry) -> Rebuys:
    require_seated(t, entry)
    rebuys = t.plan.rebuys
    if rebuys is None or entry.rebuys >= rebuys.most:
        message = "You have used all your rebuys." if entry.rebuys else "This tournament has no rebuys."
        raise not_now("NO_REBUY_LEFT", message)
    if not rebuy_period_open(t) and entry.number not in t.rebuy_offers:
        raise not_now("REBUYS_CLOSED", f"Rebuys ended with level {rebuys.levels}.")
    if entry.chips + entry.chips_bought > t.plan.stack:
        raise not_now("STACK_TOO_LARGE", f"A rebuy needs a stack of no more than {t.plan.stack:,}.")
    return rebuys


def rebuy(t: Tournament, entry: Entry) -> None:
    terms = check_rebuy(t, entry)
    entry.rebuys += 1
    t.counts.rebuys += 1
    _buy(t, entry, "rebuy", terms)


def check_add_on(t: Tournament, entry: Entry) -> AddOn:
    require_seated(t, entry)
    if t.plan.add_on is None or entry.add_on:
        message = "You have taken the add-on." if entry.add_on else "This tournament has no add-on."
        raise not_now("NO_ADD_ON_LEFT", message)
    if entry.number not in t.add_on_offers:
        raise not_now("ADD_ON_NOT_OFFERED", "The add-on is offered for a short time when the rebuys end.")
    return t.plan.add_on


def take_add_on(t: Tournament, entry: Entry) -> None:
    terms = check_add_on(t, entry)
    entry.add_on = True
    t.counts.add_ons += 1
    del t.add_on_offers[entry.number]
    _buy(t, entry, "add-on", terms)


def deliver(t: Tournament, entry: Entry) -> None:
    """Bought chips reach a stack between the player's hands."""
    entry.chips += entry.chips_bought
    entry.chips_bought = 0
    t.rebuy_offers.pop(entry.number, None)
    t.touched[entry.table] = None
    t.tell(entry, Change.CHIPS_BOUGHT)


def offer_rebuy(t: Tournament, entry: Entry, finish: Finish) -> bool:
    """Give a player with no chips one turn's time to rebuy, if he may. He keeps his seat, and sits out."""
    rebuys = t.plan.rebuys
    if not (rebuys and entry.account_id and entry.rebuys < rebuys.most and rebuy_period_open(t)):
        return False
    t.rebuy_offers[entry.number] = RebuyOffer(t.time + t.plan.clock.turn_ms, finish)
    t.tell(entry, Change.REBUY_OFFERED)
    return True


def decline_rebuy(t: Tournament, entry: Entry) -> None:
    require_seated(t, entry)
    if (offer := t.rebuy_offers.get(entry.number)) is None:
        raise not_now("NO_REBUY_OFFERED", "Only a player with no chips has a rebuy to decline.")
    t.record("decline", f"{entry.name} declines to rebuy.", Why(actor=entry.name), entry)
    places.lose(t, [(entry, offer.finish)])


def restart_rebuy_offers(t: Tournament) -> None:
    for number, offer in t.rebuy_offers.items():
        offer.lapses = t.time + t.plan.clock.turn_ms
        t.tell(t.entries[number], Change.REBUY_OFFERED)


def lapse_offers(t: Tournament) -> None:
    """The add-on's offer stands for a turn's time, and through a break."""
    lapsed = [
        (t.entries[number], offer.finish)
        for number, offer in t.rebuy_offers.items()
        if offer.lapses <= t.time
    ]
    places.lose(t, lapsed)
    if t.add_on_lapses is not None and t.add_on_lapses <= t.time and t.clock.break_ends is None:
        t.add_on_offers.clear()


def offer_add_on_if_due(t: Tournament) -> None:
    if t.plan.add_on is None or t.plan.rebuys is None or rebuy_period_open(t):
        return
    if t.add_on_lapses is None:
        t.add_on_lapses = t.time + t.plan.clock.turn_ms
        t.add_on_offers = {entry.number: None for entry in t.seated() if entry.account_id}
        for number in t.add_on_offers:
            t.tell(t.entries[number], Change.ADD_ON_OFFERED)
    elif t.clock.furthest_level > t.plan.rebuys.levels + 1:
        # At fast pace a turn's time could be many levels.
        t.add_on_offers.clear()


def _buy(t: Tournament, entry: Entry, kind: str, terms: Rebuys | AddOn) -> None:
    ledger.charge(t, entry, kind, terms.cost)
    entry.chips_bought += terms.chips
    t.counts.chips_issued += terms.chips
    t.record(kind, f"{entry.name} buys {terms.chips:,} chips.", Why(actor=entry.name), entry)
    if not t.in_hand(entry):
        deliver(t, entry)

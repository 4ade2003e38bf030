"""Points in and out (rules 5.5 and 7.1).

A player's lines are written as they pay and win. The house's are written once, at the finish, as totals, so
a tournament's lines sum to zero when it is over, and a cancelled one needs none of the house's.
"""

from typing import NamedTuple

from poque.rules import versions
from poque.tournament.machine.outbox import THE_HOUSE, LedgerLine, Why
from poque.tournament.machine.state import Entry, Phase, Tournament
from poque.words import counted


class Price(NamedTuple):
    buy_in: int = 0
    fee: int = 0
    bounty: int = 0


def price_for(t: Tournament, entry: Entry) -> Price:
    """The house charges its own bots no fee."""
    if not t.plays_for_prizes(entry):
        return Price()
    prizes = t.plan.prizes
    return Price(prizes.buy_in, prizes.fee if entry.account_id else 0, prizes.bounty)


def paid_by(entry: Entry) -> Price:
    """Over all its re-entries. Rebuys and the add-on count with the buy-ins."""
    return Price(
        entry.points_paid - entry.fees_paid - entry.bounties_paid, entry.fees_paid, entry.bounties_paid
    )


def charge_entry(t: Tournament, entry: Entry, kind: str = "buy-in") -> None:
    """For an entry or a re-entry."""
    price = price_for(t, entry)
    charge(t, entry, kind, price.buy_in)
    entry.points_paid += price.fee + price.bounty
    entry.fees_paid += price.fee
    entry.bounties_paid += price.bounty
    entry.bounty += price.bounty
    pay(t, entry, "fee", -price.fee)
    pay(t, entry, "bounty", -price.bounty)


def charge(t: Tournament, entry: Entry, kind: str, points: int) -> None:
    """For the pool."""
    entry.points_paid += points
    t.pool += points
    pay(t, entry, kind, -points)
    t.note_progress()


def refund(t: Tournament, entry: Entry, reason: str) -> None:
    """Give back all that the entry has paid, its fees and bounties too, and take back the bounties it won.

    Whoever has won its own bounty keeps that, and the house makes it good.
    """
    paid = paid_by(entry)
    gained = entry.bounty + entry.bounties + entry.bounty_pooled - paid.bounty
    t.pool += max(0, gained) - paid.buy_in - entry.bounty_pooled
    t.bounties_made_good += max(0, -gained)
    pay(t, entry, "refund", entry.points_paid, reason)
    pay(t, entry, "bounty-returned", -entry.bounties, reason)
    entry.points_paid = entry.fees_paid = entry.bounties_paid = 0
    entry.bounty = entry.bounties = entry.bounty_pooled = 0
    t.note_progress()


def refund_all(t: Tournament, reason: str) -> None:
    """Every bounty goes back to where it came from, so the house has none to make good."""
    for entry in t.entries.values():
        refund(t, entry, reason)
    t.pool = t.bounties_made_good = 0


def top_up(t: Tournament) -> None:
    """At the finish, the house puts in what it promised."""
    t.added, t.overlay = t.plan.prizes.top_ups(t.pool)
    t.pool += t.added + t.overlay
    for points, reason in (
        (t.added, "They were promised."),
        (t.overlay, f"A pool of {t.plan.prizes.guarantee:,} was guaranteed."),
    ):
        if points:
            t.record("pool", f"The house adds {counted(points, 'point')} to the pool.", Why(reason))


def pay(t: Tournament, entry: Entry, kind: str, points: int, reason: str = "") -> None:
    """Write a line. Until the house has settled, its bots' points wait in their entries."""
    if not entry.account_id:
        if t.house_net is not None:
            pay_house(t, kind, points)
    elif points:
        t.out.ledger.append(LedgerLine(entry.account_id, kind, points, reason))


def pay_house(t: Tournament, kind: str, points: int) -> None:
    assert t.house_net is not None, "the house settles first"
    t.house_net += points
    if points:
        t.out.ledger.append(LedgerLine(THE_HOUSE, kind, points))


def house_has_to_settle(t: Tournament) -> bool:
    """Between steps, only in a tournament that the first release finished, for it kept no house's ledger."""
    return t.phase is Phase.FINISHED and t.house_net is None


def settle_house(t: Tournament) -> None:
    """Write the house's lines, once. The first release's journal is only replayed, which writes nothing."""
    if not house_has_to_settle(t) or t.command_rules == versions.FIRST:
        return
    entries = t.entries.values()
    bots = [entry for entry in entries if not entry.account_id]
    has_winner = any(entry.prize for entry in entries)
    t.house_net = 0
    for kind, points in (
        ("fee", sum(entry.fees_paid for entry in entries)),
        ("added", -t.added),
        ("guarantee", -t.overlay),
        ("buy-in", -sum(paid_by(bot).buy_in for bot in bots)),
        ("bounty", -sum(bot.bounties_paid for bot in bots)),
        ("prize", sum(bot.prize for bot in bots)),
        ("bounty-won", sum(bot.bounties for bot in bots)),
        ("bounty-made-good", -t.bounties_made_good),
        ("unclaimed", 0 if has_winner else t.pool),
    ):
        pay_house(t, kind, points)

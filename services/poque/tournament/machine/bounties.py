"""Who puts a player out, and where the bounty on their head goes (rules 7.2 and 7.8)."""

from poque.plan import divide
from poque.tournament.machine import ledger
from poque.tournament.machine.outbox import Why
from poque.tournament.machine.state import Entry, Tournament
from poque.words import counted


def knock_out(t: Tournament, loser: Entry) -> None:
    """For a player who is really out. A hand that the first release played names no winners."""
    winners = [t.entries[number] for number in loser.put_out_by]
    if not winners:
        forfeit(t, loser, "No one put the player out.")
        return
    names = " and ".join(winner.name for winner in winners)
    why = Why("They won the last pot that the player could have won.")
    t.record("knockout", f"{loser.name} is put out by {names}.", why, loser)
    for winner, share in zip(winners, divide(loser.bounty, [1] * len(winners)), strict=True):
        winner.knockouts += 1
        if not winner.in_field:
            _to_pool(t, loser, share, f"{winner.name} has left the field.")
        elif not t.plays_for_prizes(winner):
            _to_pool(t, loser, share, "House bots win no bounty.")
        elif share:
            _award(t, winner, loser, share)


def forfeit(t: Tournament, entry: Entry, reason: str) -> None:
    _to_pool(t, entry, entry.bounty, reason)


def take_own(t: Tournament, entry: Entry) -> None:
    if points := entry.bounty:
        entry.bounty, entry.own_bounty = 0, points
        _pay(t, entry, points)
        text = f"{entry.name} takes their own bounty of {counted(points, 'point')}."
        t.record("bounty", text, Why("The player is still in at the end."), entry)


def _award(t: Tournament, winner: Entry, loser: Entry, share: int) -> None:
    to_head = share // 2 if t.plan.prizes.progressive and winner.table else 0
    loser.bounty -= share
    _pay(t, winner, share - to_head)
    text = f"{winner.name} wins a bounty of {counted(share - to_head, 'point')}"
    if to_head:
        winner.bounty += to_head
        t.touched[winner.table] = None
        text += f", and now carries {winner.bounty:,}"
    t.record("bounty", f"{text}.", Why(f"{loser.name} is out."), winner)


def _pay(t: Tournament, entry: Entry, points: int) -> None:
    entry.bounties += points
    ledger.pay(t, entry, "bounty-won", points)


def _to_pool(t: Tournament, entry: Entry, points: int, reason: str) -> None:
    if points:
        entry.bounty -= points
        entry.bounty_pooled += points
        t.pool += points
        text = f"A bounty of {counted(points, 'point')} on {entry.name} goes to the pool."
        t.record("bounty", text, Why(reason), entry)

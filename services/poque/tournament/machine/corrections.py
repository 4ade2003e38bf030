"""What the director can put right after the end (rule 8.3). Each act adds lines, and changes none."""

from collections.abc import Sequence

from poque.plan import divide
from poque.tournament.machine import ledger, places, prizes, satellites
from poque.tournament.machine.outbox import Why
from poque.tournament.machine.refusals import invalid, not_now
from poque.tournament.machine.state import Correction, DealState, Entry, Phase, Tournament
from poque.words import counted

MOST_ADJUSTED = 10**12
# How many the tournament itself shows. Its record has them all.
SHOWN = 20


def void(t: Tournament, why: Why) -> None:
    """The places stay, to say what happened."""
    _check(t, why)
    _begin(t, "void", "The tournament is void, and all points go back.", why)
    for entry in t.entries.values():
        if entry.account_id:
            ledger.pay(t, entry, "void", -entry.net - entry.adjustment)
        entry.points_paid = entry.fees_paid = entry.bounties_paid = 0
        entry.prize = entry.bounties = entry.own_bounty = entry.adjustment = 0
    ledger.pay_house(t, "void", -(t.house_net or 0))
    t.pool = t.added = t.overlay = 0
    t.voided = True


def disqualify(t: Tournament, entry: Entry, why: Why) -> None:
    """The player goes to last place. As in play, they keep the bounties of those whom they put out."""
    _check(t, why)
    _require_placed(entry)
    if entry.disqualified:
        raise not_now("NOT_PLAYING", f"{entry.name} is disqualified already.")
    field = [each for each in t.entries.values() if each.finish]
    heirs = [each for each in field if t.plays_for_prizes(each) and not each.disqualified]
    if heirs == [entry]:
        raise not_now("LAST_PLAYER", "No one would be left to win the prizes. Void the tournament instead.")

    old_places = {each.number: prizes.place_of(t, each) for each in field}
    _begin(t, "disqualify", f"{entry.name} is disqualified after the end.", why, entry)
    entry.disqualified = True
    places.put_last(t, entry)
    if t.matches:
        places.rank_league_again(t)
    _forfeit_own_bounty(t, entry, why)
    payout = prizes.payout(t, amounts=_ladder_as_agreed(t))
    for each in sorted(field, key=lambda each: prizes.place_of(t, each)):
        if (place := prizes.place_of(t, each)) != old_places[each.number]:
            t.record("place", f"{each.name} now takes place {place:,}.", why, each)
        if (prize := payout.get(each.number, 0)) != each.prize:
            text = f"{each.name} now wins {counted(prize, 'point')}, and not {each.prize:,}."
            t.record("prize", text, why, each)
            ledger.pay(t, each, "prize-corrected", prize - each.prize)
            each.prize = prize


def adjust(t: Tournament, entry: Entry, points: int, why: Why) -> None:
    _check(t, why)
    check_points(points)
    _require_placed(entry)
    if not entry.account_id:
        raise invalid("BAD_REQUEST", f"{entry.name} is a house bot, and has no points of its own.")
    change = f"{'is given' if points > 0 else 'loses'} {counted(abs(points), 'point')}"
    _begin(t, "adjust", f"{entry.name} {change}.", why, entry)
    entry.adjustment += points
    ledger.pay(t, entry, "adjustment", points)
    ledger.pay_house(t, "adjustment", -points)


def check_points(points: int) -> None:
    if not 0 < abs(points) <= MOST_ADJUSTED:
        raise invalid("BAD_AMOUNT", f"Add or take away some points, and at most {MOST_ADJUSTED:,}.")


def require_reason(reason: str) -> None:
    if not reason:
        raise invalid("BAD_TEXT", "A correction needs a reason.")


def _check(t: Tournament, why: Why) -> None:
    if not t.over:
        raise not_now("TOURNAMENT_NOT_OVER", "Only a tournament that has finished can be corrected.")
    if satellites.owed(t):
        raise not_now("TOURNAMENT_NOT_OVER", "Its seats are still being given. Try again shortly.")
    if t.voided or t.phase is Phase.CANCELLED:
        how = "voided" if t.voided else "cancelled"
        raise not_now("NOTHING_TO_CORRECT", f"The tournament was {how}, and all its points have gone back.")
    require_reason(why.reason)


def _require_placed(entry: Entry) -> None:
    if not entry.finish:
        raise not_now("NOT_PLAYING", f"{entry.name} did not play in it.")


def _begin(t: Tournament, kind: str, text: str, why: Why, entry: Entry | None = None) -> None:
    ledger.settle_house(t)
    t.revision += 1
    t.out.correction = why
    t.record(kind, text, why, entry)
    line = t.out.record[-1]
    correction = Correction(line.number, t.now_ms, kind, why.actor, line.entry, text, why.reason)
    t.corrections = [*t.corrections, correction][-SHOWN:]


def _forfeit_own_bounty(t: Tournament, entry: Entry, why: Why) -> None:
    """It goes to the pool, where it takes the place of as much of the guarantee."""
    if not (points := entry.own_bounty):
        return
    entry.own_bounty = 0
    entry.bounties -= points
    entry.bounty_pooled += points
    ledger.pay(t, entry, "bounty-returned", -points)
    t.record(
        "bounty", f"A bounty of {counted(points, 'point')} on {entry.name} goes to the pool.", why, entry
    )
    spared = min(points, t.overlay)
    t.overlay -= spared
    t.pool += points - spared
    ledger.pay_house(t, "guarantee", spared)


def _ladder_as_agreed(t: Tournament) -> Sequence[int]:
    """A final deal set the prizes of the first places, whoever now takes them."""
    ladder = prizes.ladder(t)
    if t.deal is None or t.deal.state is not DealState.AGREED or not any(t.deal.prizes.values()):
        return ladder
    agreed = sorted(t.deal.prizes.values(), reverse=True)
    return [*divide(sum(ladder[: len(agreed)]), agreed), *ladder[len(agreed) :]]

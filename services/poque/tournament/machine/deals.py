"""Ending the tournament by agreement (rule 5.4). House bots accept any deal."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from poque.rules import versions
from poque.tournament.machine import places, prizes
from poque.tournament.machine.outbox import News, Why
from poque.tournament.machine.refusals import not_now, require_not_league, require_seated
from poque.tournament.machine.state import DealMethod, DealState, Entry, FinalDeal, Tournament

TURNS_TO_ANSWER = 2


def propose(t: Tournament, entry: Entry, method: DealMethod) -> FinalDeal:
    """The table waits while a deal is on offer, so no player may propose more than once a level.

    He must accept it like the others, since the hand in play may yet change his share.
    """
    require_seated(t, entry)
    require_not_league(t, "A league is played to its last hand, and cannot end in a deal.")
    if t.plan.satellite:
        raise not_now("NO_DEAL_IN_SATELLITE", "A satellite's seats cannot be shared out by a deal.")
    if t.entries_open or len(t.tables) > 1:
        raise not_now(
            "TOO_EARLY_FOR_DEAL", "A deal can be made at the final table, once entries have closed."
        )
    if on_offer(t):
        raise not_now("DEAL_ON_OFFER", "Another deal is on offer. Answer that one first.")
    if entry.proposed_in == t.clock.levels_begun:
        raise not_now("DEAL_ALREADY_PROPOSED", "You have proposed a deal in this level. Wait for the next.")
    entry.proposed_in = t.clock.levels_begun
    willing = [other.number for other in t.seated() if not other.account_id]
    t.deal = FinalDeal(t.deal.number + 1 if t.deal else 1, method, entry.number, willing)
    by = "ICM" if method is DealMethod.ICM else "chips"
    t.record("deal", f"{entry.name} proposes a deal by {by}.", Why(actor=entry.name), entry)
    t.announce(News.FINAL_DEAL)
    return t.deal


def answer(t: Tournament, entry: Entry, number: int, *, accept: bool) -> FinalDeal:
    require_seated(t, entry)
    deal = on_offer(t)
    if deal is None or deal.number != number:
        raise not_now("DEAL_NOT_ON_OFFER", f"Deal {number} is not on offer.")
    if accept and not deal.prizes:
        raise not_now(
            "DEAL_NOT_RECKONED", "The shares are reckoned when this hand ends. Accept the deal then."
        )
    verb = "accepts" if accept else "declines"
    t.record("deal", f"{entry.name} {verb} the deal.", Why(actor=entry.name), entry)
    if not accept:
        deal.state = DealState.DECLINED
    elif entry.number not in deal.accepted:
        deal.accepted.append(entry.number)
    t.announce(News.FINAL_DEAL)
    return deal


def on_offer(t: Tournament) -> FinalDeal | None:
    return t.deal if t.deal and t.deal.state is DealState.PROPOSED else None


def lapse(t: Tournament, reason: str) -> None:
    if deal := on_offer(t):
        deal.state = DealState.LAPSED
        t.record("deal", "The deal lapses.", Why(reason))
        t.announce(News.FINAL_DEAL)


def run(t: Tournament, deal: FinalDeal) -> None:
    """Reckon the terms once the hand in play has ended, and end the tournament once all have accepted."""
    if t.floor.hands_in_play:
        return
    if not t.entries[deal.proposer].table or t.counts.seated < 2:
        lapse(t, "The last hand settled it.")
        return
    if deal.lapses is None:
        deal.lapses = t.time + TURNS_TO_ANSWER * t.plan.clock.turn_ms
        _reckon(t, deal)
        t.announce(News.FINAL_DEAL)
    if set(deal.accepted) >= deal.prizes.keys():
        deal.state = DealState.AGREED
        t.announce(News.FINAL_DEAL)
        places.finish(t, "The last players made a deal.", deal.prizes)


def lapse_if_late(t: Tournament) -> None:
    if t.deal and t.deal.lapses is not None and t.deal.lapses <= t.time:
        lapse(t, "Not everyone accepted it in time.")


def icm(stacks: Sequence[int], amounts: Sequence[int]) -> list[Fraction]:
    """What each stack is worth, if the chance of each place in turn is in proportion to chips."""
    worth = [Fraction(0)] * len(stacks)
    chances = {frozenset(range(len(stacks))): Fraction(1)}  # that just these players are still unplaced
    for amount in amounts[: len(stacks)]:
        later: dict[frozenset[int], Fraction] = defaultdict(Fraction)
        for unplaced, chance in chances.items():
            chips = sum(stacks[player] for player in unplaced)
            for player in unplaced:
                takes_it = chance * stacks[player] / chips
                worth[player] += takes_it * amount
                later[unplaced - {player}] += takes_it
        chances = later
    return worth


def by_chips(stacks: Sequence[int], amounts: Sequence[int]) -> list[Fraction]:
    """Each keeps the prize that they are already sure of, and the rest goes by chips."""
    sure = min(amounts)
    rest = sum(amounts) - sure * len(stacks)
    return [sure + Fraction(rest * stack, sum(stacks)) for stack in stacks]


def in_points(worth: Sequence[Fraction], rules_version: int) -> list[int]:
    """Odd points go to the largest remainders, and among equals to the first."""
    order = list(range(len(worth)))
    if rules_version > versions.FIRST:
        order.sort(key=lambda player: -(worth[player] % 1))
    odd = order[: int(sum(each % 1 for each in worth))]
    return [int(each) + (player in odd) for player, each in enumerate(worth)]


def _reckon(t: Tournament, deal: FinalDeal) -> None:
    players = sorted(filter(t.plays_for_prizes, t.seated()), key=lambda entry: (-entry.chips, entry.number))
    payout = prizes.payout(t, players)
    deal.chips = {entry.number: entry.chips for entry in players}
    worth_of = icm if deal.method is DealMethod.ICM else by_chips
    worth = worth_of(list(deal.chips.values()), [payout[number] for number in deal.chips])
    deal.prizes = dict(zip(deal.chips, in_points(worth, t.rules_version), strict=True))

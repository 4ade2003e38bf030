"""Who goes out, in what place, and the end of the tournament (rules 5.1, 5.2 and 5.5)."""

from bisect import bisect_left, insort
from collections.abc import Mapping, Sequence

from poque.tournament.machine import bounties, league_scores, ledger, prizes, seating
from poque.tournament.machine.outbox import Change, News, Why
from poque.tournament.machine.state import DealState, Entry, Finish, Phase, Tournament
from poque.words import counted

LOST_HIS_CHIPS = "The player lost the last chip."
_UNDER_ANY_STACK, _OVER_ANY_STACK = -(2**53), 2**53


def unseat(t: Tournament, entry: Entry) -> None:
    if t.matches:
        entry.tables.clear()
        t.counts.seated -= 1
    else:
        seating.stand(t, entry)
    entry.sitting_out = False
    t.rebuy_offers.pop(entry.number, None)
    t.add_on_offers.pop(entry.number, None)
    if entry.crew:
        t.crews[entry.crew] -= 1
        if not t.crews[entry.crew]:
            del t.crews[entry.crew]
    t.note_progress()


def give_places(t: Tournament, finishes: Sequence[tuple[Entry, Finish]], reason: str) -> None:
    """All are ranked before any is reported, since a tie changes the place."""
    for entry, finish in finishes:
        entry.finish = finish
        insort(t.finishes, finish)
        if t.plays_for_prizes(entry):
            insort(t.prize_finishes, (finish, entry.number))
    for entry, _ in sorted(finishes, key=lambda pair: pair[1]):
        report_place(t, entry, reason)


def report_place(t: Tournament, entry: Entry, reason: str) -> None:
    provisional = " for now" if prizes.is_provisional(t, entry) else ""
    text = f"{entry.name} takes place {prizes.place_of(t, entry):,}{provisional}."
    t.record("place", text, Why(reason), entry)
    t.tell(entry, Change.PLACED, reason)


def take_back_place(t: Tournament, entry: Entry) -> None:
    """For a player who enters again: each has one final place."""
    if entry.finish:
        del t.finishes[bisect_left(t.finishes, entry.finish)]
        if t.plays_for_prizes(entry):
            del t.prize_finishes[bisect_left(t.prize_finishes, (entry.finish, entry.number))]
        entry.finish = None
        # Events show the end of the step, by when a place that was given in it is gone.
        placed = (Change.PLACED, entry.number)
        t.out.notices = [each for each in t.out.notices if isinstance(each, News) or each[:2] != placed]


def put_last(t: Tournament, entry: Entry) -> None:
    """After the end, and below any who were put there before."""
    take_back_place(t, entry)
    entry.finish = (-t.revision, 0)
    insort(t.finishes, entry.finish)
    if t.plays_for_prizes(entry):
        insort(t.prize_finishes, (entry.finish, entry.number))


def rank_league_again(t: Tournament) -> None:
    """After the end, once a disqualification has struck out a player's matches."""
    for number, merit in league_scores.merits(t).items():
        entry = t.entries[number]
        assert entry.finish is not None
        entry.finish = entry.finish[0], merit
    t.index_finishes()


def remove(t: Tournament, entry: Entry) -> None:
    """A withdrawn or disqualified player leaves with his chips, and takes the lowest open place."""
    t.counts.chips_removed += entry.chips + entry.chips_bought
    entry.chips = entry.chips_bought = 0
    serial = t.next_serial()
    # The places of players who are still deciding on a rebuy are open too.
    oldest = next((offer.finish[0] for offer in t.rebuy_offers.values()), serial)
    # So are those of a shootout's round, but not to one who has won their table.
    if (playing := t.open_round) and playing.matches[entry.table].winner != entry.number:
        oldest = playing.serial
    unseat(t, entry)
    reason = f"The player was {'disqualified' if entry.disqualified else 'withdrawn'}."
    bounties.forfeit(t, entry, reason)
    give_places(t, [(entry, (oldest, _UNDER_ANY_STACK + serial))], reason)


def lose(t: Tournament, losers: Sequence[tuple[Entry, Finish]]) -> None:
    """Put out players who have no chips. Hand for hand, their places wait for the other tables."""
    if t.open_round:
        lose_in_round(t, [entry for entry, _ in losers], LOST_HIS_CHIPS)
        return
    for entry, finish in losers:
        unseat(t, entry)
        if t.hand_for_hand:
            t.round_losers[entry.number] = sum(other > finish for _, other in losers)
    for entry, _ in losers:
        bounties.knock_out(t, entry)
    if not t.hand_for_hand:
        give_places(t, losers, LOST_HIS_CHIPS)


def lose_in_round(t: Tournament, losers: Sequence[Entry], reason: str) -> None:
    """Rule 7.5: all who are out in one round of a shootout tie."""
    for entry in losers:
        unseat(t, entry)
    for entry in losers:
        bounties.knock_out(t, entry)
    give_places(t, [(entry, t.rounds[-1].tie) for entry in losers], reason)


def close_round(t: Tournament) -> None:
    """Only now is it known how many share the places of a shootout's round."""
    matches = t.rounds[-1].matches.values()
    t.rounds[-1].closed = True
    for entry in (t.entries[number] for match in matches for number in match.players):
        if entry.finish:
            report_place(t, entry, f"Round {len(t.rounds)} is over, so the place is final.")


def end_round(t: Tournament) -> None:
    """Losers of equal rank at different tables tie, counting from the best."""
    serial = t.next_serial()
    finishes = [(t.entries[number], (serial, -rank)) for number, rank in t.round_losers.items()]
    t.round_losers.clear()
    give_places(t, finishes, "The player lost the last chip, hand for hand.")


def watch_bubble(t: Tournament) -> None:
    """Hands in play when it begins are the first round. A round is always played out."""
    if t.entries_open or t.rounds or (t.hand_for_hand and t.floor.hands_in_play):
        return
    paid = prizes.seats(t) or prizes.paid_places(t)
    on_bubble = len(t.tables) > 1 and prizes.contenders_seated(t) == paid + 1
    if on_bubble != t.hand_for_hand:
        t.hand_for_hand = on_bubble
        t.announce(News.HAND_FOR_HAND)


def finish(t: Tournament, reason: str, agreed: Mapping[int, int] | None = None) -> None:
    """Place whoever is left, and pay. No hand is in play, and entries have closed.

    Places go by chips, or in a league by score. In a satellite that is down to its seats, they tie for first.
    """
    if all(entry.disqualified for entry in t.entries.values() if entry.in_field):
        cancel(t, Why("With the no-shows taken out, no one is left to win."))
        return
    if t.open_round:
        close_round(t)
    serial, left = t.next_serial(), t.seated()
    merits = _merits(t, left)
    for entry in left:
        unseat(t, entry)
        bounties.take_own(t, entry)
    give_places(t, [(entry, (serial, merits[entry.number])) for entry in left], reason)
    if payout := prizes.payout(t) | dict(agreed or {}):
        ledger.top_up(t)
    for number, prize in payout.items():
        entry = t.entries[number]
        entry.prize = prize
        if prize:
            why = Why(reason if agreed and number in agreed else f"Place {prizes.place_of(t, entry):,}.")
            t.record("prize", f"{entry.name} wins {counted(prize, 'point')}.", why, entry)
            ledger.pay(t, entry, "prize", prize)
    t.record("finish", "The tournament has finished.", Why(reason))
    _end(t, Phase.FINISHED, News.FINISHED)
    ledger.settle_house(t)


def _merits(t: Tournament, left: Sequence[Entry]) -> dict[int, int]:
    """By entry. The greater places higher."""
    if t.matches:
        return league_scores.merits(t)
    tie = prizes.seats_are_won(t)
    return {each.number: _OVER_ANY_STACK if tie and t.plays_for_prizes(each) else each.chips for each in left}


def cancel(t: Tournament, why: Why) -> None:
    """Hands in play are abandoned, no one has a place, and all that was paid goes back."""
    t.record("cancel", "The tournament is cancelled, and every buy-in goes back.", why)
    for entry in t.seated():
        unseat(t, entry)
    for entry in t.entries.values():
        entry.finish = None
    ledger.refund_all(t, "The tournament was cancelled" + (f": {why.reason}" if why.reason else "."))
    t.finishes.clear()
    t.prize_finishes.clear()
    t.round_losers.clear()
    if t.deal and t.deal.state is DealState.PROPOSED:
        t.deal.state = DealState.LAPSED
    _end(t, Phase.CANCELLED, News.CANCELLED)
    t.reason = why.reason


def _end(t: Tournament, phase: Phase, news: News) -> None:
    for table in list(t.tables.values()):
        seating.close_table(t, table)
    t.phase, t.ended_ms, t.reason = phase, t.now_ms, ""
    t.entries_open = t.hand_for_hand = False
    t.progress_due_ms = None
    if not t.paused:
        t.clock.paused_at_ms = t.now_ms  # the clock stands for good
    t.announce(news)

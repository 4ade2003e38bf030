"""What each place wins (rules 5.3, 5.5, 7.4 and 7.8). Nothing here is stored, so nothing can be stale."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from math import lcm

from poque.plan import Prizes, divide
from poque.plan.satellite import Satellite
from poque.tournament.machine.state import Entry, Tournament

_MOST_IN_ENDGAME = 40  # players: each turn lists their stacks


def pool(t: Tournament) -> int:
    """All that the places share, with what the house has promised."""
    return t.pool if t.over else t.plan.prizes.pool(t.pool)


def contenders(t: Tournament) -> int:
    """How many of the entrants play for prizes."""
    return t.counts.entrants - (0 if t.plan.house_bots.prizes else t.counts.house_bots)


def contenders_seated(t: Tournament) -> int:
    return t.counts.seated - (0 if t.plan.house_bots.prizes else sum(t.crews.values()))


def paid_places(t: Tournament) -> int:
    """A re-entry counts as a new entry, but no more places can be paid than there are players."""
    if t.plan.satellite:
        return len(ladder(t))
    players = contenders(t)
    return min(players, t.plan.prizes.paid_places(players + t.counts.re_entries))


def seats(t: Tournament) -> int:
    """How many a satellite gives."""
    return t.plan.satellite.seats_for(pool(t), contenders(t)) if t.plan.satellite else 0


def seats_are_won(t: Tournament) -> bool:
    """Whether a satellite is down to its seats. Those who wait for a place, hand for hand, still count."""
    if t.plan.satellite is None or t.entries_open:
        return False
    waiting = sum(t.plays_for_prizes(t.entries[number]) for number in t.round_losers)
    return seats(t) > 0 and contenders_seated(t) + waiting <= seats(t)


def ladder(t: Tournament) -> Sequence[int]:
    """The prizes from first place on, before ties, disqualifications and deals."""
    return _shares(t)[1]


def endgame(t: Tournament) -> Sequence[int]:
    """The prizes still to be won, once a few players compete for them by outlasting each other. Else none."""
    left = t.counts.seated
    if left > _MOST_IN_ENDGAME or t.entries_open or t.matches or t.rounds or contenders_seated(t) < left:
        return ()
    still_to_win = ladder(t)[:left]
    return still_to_win if any(still_to_win[1:]) else ()


def place_of(t: Tournament, entry: Entry) -> int:
    """Zero while he is still in."""
    if not entry.finish:
        return 0
    no_better = bisect_right(t.finishes, entry.finish) + _to_go_out_below(t, entry, t.counts.seated)
    return t.counts.entrants - no_better + 1


def is_provisional(t: Tournament, entry: Entry) -> bool:
    return entry.finish is not None and (t.entries_open or t.is_out_in_open_round(entry))


def prize_of(t: Tournament, entry: Entry) -> int:
    """What a player who is out stands to win. Until the end, another's disqualification may raise it."""
    if t.over or not entry.finish or entry.disqualified or not t.plays_for_prizes(entry):
        return entry.prize
    tie = t.prize_tie(entry.finish)
    to_go_out = _to_go_out_below(t, entry, contenders_seated(t))
    place = contenders(t) - tie.stop + 1 - to_go_out
    if place > paid_places(t):
        return 0
    tied = len(tie)
    if t.open_round and entry.finish == t.open_round.tie:
        tied += to_go_out
    share, odd = divmod(sum(ladder(t)[place - 1 : place - 1 + tied]), tied)
    if not odd or t.is_out_in_open_round(entry):
        return share
    return share + (bisect_left(t.prize_finishes, (entry.finish, entry.number)) - tie.start < odd)


def payout(t: Tournament, still_in: Sequence[Entry] = (), amounts: Sequence[int] = ()) -> dict[int, int]:
    """Each contender's prize, were those still in to finish in this order. They add up to the pool.

    It is empty if no one can win it. `amounts` take the place of the ladder.
    """
    weights, usual = _shares(t)
    amounts = amounts or usual
    out = sorted(
        (entry for entry in t.entries.values() if entry.finish and t.plays_for_prizes(entry)),
        key=lambda entry: place_of(t, entry),
    )
    ties = [[entry] for entry in still_in if t.plays_for_prizes(entry)] + [
        list(tied) for _, tied in groupby(out, lambda entry: entry.finish)
    ]
    scale = lcm(*{len(tied) for tied in ties})  # keeps a tied player's share a whole number
    prizes: dict[int, int] = {}
    shares: dict[int, int] = {}
    forfeit, place = 0, 1
    for tied in ties:
        share = sum(weights[place - 1 : place - 1 + len(tied)]) * scale // len(tied)
        for entry, prize in zip(tied, _shared(amounts, place, len(tied)), strict=True):
            if entry.disqualified:
                forfeit += prize
            else:
                prizes[entry.number], shares[entry.number] = prize, share
        place += len(tied)
    if forfeit and shares:
        # Should every paid player be disqualified, the best of the rest takes all.
        heirs = {number: share for number, share in shares.items() if share} or {next(iter(shares)): 1}
        for number, points in zip(heirs, divide(forfeit, list(heirs.values())), strict=True):
            prizes[number] += points
    return prizes


def _to_go_out_below(t: Tournament, entry: Entry, seated: int) -> int:
    """How many of these cannot place higher, since only the winners of a shootout's round go on."""
    playing = t.open_round
    if playing and entry.finish and entry.finish >= playing.tie:
        return max(0, seated - t.tables_with_players)
    return 0


def _shared(amounts: Sequence[int], place: int, players: int) -> list[int]:
    """Tied players share their places' prizes, with the odd points by order of entry."""
    share, odd = divmod(sum(amounts[place - 1 : place - 1 + players]), players)
    return [share + 1] * odd + [share] * (players - odd)


def _shares(t: Tournament) -> tuple[Sequence[int], Sequence[int]]:
    """The weight of each paid place, and its prize."""
    if t.plan.satellite:
        amounts = _seat_ladder(t.plan.satellite, pool(t), contenders(t))
        return amounts, amounts
    return _ladder(t.plan.prizes, pool(t), contenders(t), t.counts.re_entries)


@lru_cache(maxsize=32)
def _seat_ladder(satellite: Satellite, pool: int, players: int) -> Sequence[int]:
    return tuple(satellite.amounts(pool, players)[:players])


@lru_cache(maxsize=32)
def _ladder(prizes: Prizes, pool: int, players: int, re_entries: int) -> tuple[Sequence[int], Sequence[int]]:
    weights = prizes.shares_for(players + re_entries)[:players]
    return weights, tuple(divide(pool, weights))

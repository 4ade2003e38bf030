"""Who is dealt into a table's next hand, and in what order (rule 2.2).

Under the first version of the rules the deal only passes to the left. From the second, a table remembers
where its last forced bets came from, so that no one misses the big blind, or posts it or the age twice
running.
"""

from typing import NamedTuple

from poque.rules import versions
from poque.tournament.machine.state import Entry, Posts, Table, Tournament


class Lineup(NamedTuple):
    players: list[Entry]  # from the dealer's left
    no_small_blind: bool = False
    dead_button: int = 0  # the button's seat, if no one there is dealt in


def next_lineup(t: Tournament, table: Table) -> Lineup:
    last = _last_posts(t, table)
    if last is None or len(_from_seat(t, table, 1)) < 2:
        return Lineup(passing_left(t, table))
    return _after_age(t, table, last) if last.opening == "age" else _after_blinds(t, table, last)


def passing_left(t: Tournament, table: Table) -> list[Entry]:
    """Everyone with chips, from the left of the next dealer. This is how a table starts afresh."""
    players = _from_dealer(t, table)
    # Two-handed the dealer's opponent has the big blind, and it may not fall to one player twice running.
    if len(players) == 2 and t.level.game.opening == "blinds" and players[1].posted_in > players[0].posted_in:
        return players
    return players[1:] + players[:1]


def poster(t: Tournament, lineup: Lineup) -> Entry:
    """Who posts the age or the big blind. With neither, the dealer."""
    return lineup.players[0 if lineup.no_small_blind else _posting_place(t, len(lineup.players))]


def move_on(t: Tournament, table: Table, lineup: Lineup) -> None:
    """Note that this hand is dealt."""
    players, opening, last = lineup.players, t.level.game.opening, _last_posts(t, table)
    first_rules = t.rules_version == versions.FIRST
    # To have waited a hand is as good as to have played one without posting.
    for entry in players if first_rules else t.players_at(table):
        entry.posted_in = 0
    table.deal_from, table.posts = players[-1].seat % len(table.seats), None
    if opening == "blinds" or (opening == "age" and not first_rules):
        posting = poster(t, lineup)
        posting.posted_in = t.next_serial()
        if not first_rules:
            before = last.seat if last and lineup.no_small_blind else players[players.index(posting) - 1].seat
            table.posts = Posts(opening, posting.seat, before)


def hands_until_posting(t: Tournament, table: Table, free_seat: int) -> int:
    """For a player who would take this seat."""
    last = _last_posts(t, table)
    if last and last.opening == "blinds":
        return _ahead_of(t, table, free_seat, last.seat + 1)
    players = len(_from_seat(t, table, 1)) + 1
    from_dealer = _ahead_of(t, table, free_seat, (table.deal_from or 0) + 1)
    return (from_dealer - 1 - _posting_place(t, players)) % players


def due_to_deal(t: Tournament, table: Table, newcomer: Entry) -> Entry | None:
    """As it would be without a newcomer who has yet to take their proper seat."""
    if t.rules_version == versions.FIRST:
        players = passing_left(t, table)[::-1]
    else:
        players = [entry for entry in _from_dealer(t, table) if entry.number not in table.newcomers]
    return next((entry for entry in players if entry is not newcomer), None)


def shift_along(table: Table, seats: list[int]) -> None:
    """The players of these seats have each moved one to the left, and what they owe goes with them."""
    if last := table.posts:
        last.seat, last.seat_before = (
            seat % len(table.seats) + 1 if seat in seats else seat for seat in (last.seat, last.seat_before)
        )


def _after_blinds(t: Tournament, table: Table, last: Posts) -> Lineup:
    """The big blind moves on a player. The small blind and the button follow it from seat to seat."""
    button, small = last.seat_before, last.seat
    in_turn = _from_seat(t, table, small + 1)
    big = _next_to_post(in_turn)
    passed_over, from_big = in_turn[:big], in_turn[big:]
    behind_button = range(1, _steps(table, button, small))
    players = [from_big[0]]
    players += [entry for entry in from_big[1:] if _steps(table, button, entry.seat) not in behind_button]
    if len(players) < 3:
        players = from_big
    if len(players) < 2:
        players = from_big + passed_over
    if len(players) == 2:
        return Lineup(players)

    has_small = players[-1].seat == small
    if has_small:
        players = players[-1:] + players[:-1]
    dead = 0 < _steps(table, players[-1].seat, button) < _steps(table, players[-1].seat, small)
    return Lineup(players, not has_small, button if dead else 0)


def _after_age(t: Tournament, table: Table, last: Posts) -> Lineup:
    """The deal passes to the left. Newcomers wait if the age would fall to one who has just had it."""
    in_turn = passing_left(t, table)
    age = _next_to_post(in_turn)
    if age == 0:
        return Lineup(in_turn)
    if age == len(in_turn) - 1:
        players, others = in_turn[-1:], in_turn[:-1]
    else:
        players, others = in_turn[age:-1], in_turn[-1:] + in_turn[:age]
    dealer = next((entry for entry in others if entry.seat == last.seat), others[0])
    return Lineup([*players, dealer])


def _next_to_post(in_turn: list[Entry]) -> int:
    """The first who did not post in their last hand or, if all did, the one who posted longest ago."""
    return min(range(len(in_turn)), key=lambda place: in_turn[place].posted_in)


def _last_posts(t: Tournament, table: Table) -> Posts | None:
    """A change in the kind of forced bets starts afresh."""
    return table.posts if table.posts and table.posts.opening == t.level.game.opening else None


def _posting_place(t: Tournament, players: int) -> int:
    match t.level.game.opening:
        case "age":
            return 0
        case "blinds":
            return 0 if players <= 2 else 1
        case _:
            return players - 1


def _from_dealer(t: Tournament, table: Table) -> list[Entry]:
    return _from_seat(t, table, (table.deal_from or 0) + 1)


def _from_seat(t: Tournament, table: Table, seat: int) -> list[Entry]:
    """Those with chips, clockwise."""
    round_table, entries = table.seats[seat - 1 :] + table.seats[: seat - 1], t.entries
    return [entry for number in round_table if number and (entry := entries[number]).chips]


def _ahead_of(t: Tournament, table: Table, seat: int, counting_from: int) -> int:
    steps = _steps(table, counting_from, seat)
    return sum(_steps(table, counting_from, entry.seat) < steps for entry in _from_seat(t, table, 1))


def _steps(table: Table, seat: int, to: int) -> int:
    return (to - seat) % len(table.seats)

"""Rule 2.2, judged from the orders that tables get: who sits where, and who is dealt in."""

from collections import Counter
from typing import NamedTuple

from tests.simulation.checkers import Checker


class Dealt(NamedTuple):
    opening: str
    players: list
    poster: int
    ring: list  # everyone with chips, clockwise from the poster
    seats: dict


class Blinds(Checker):
    """No one skips the big blind, posts it or the age twice running, or is kept waiting without cause."""

    def __init__(self):
        super().__init__()
        self.last = {}  # each table's latest hand, unless it starts afresh
        self.just_posted = set()  # those who posted in the latest hand of the table where they sat
        self.arrived = set()  # those who have sat down since then
        self.waited = Counter()
        self.redraws = {}
        self.seen = Counter()

    def check(self, t, applied, ended):
        if any(line.why.reason == "One table can seat everyone." for line in t.out.record):
            self.last.clear()
        for line in t.out.record:
            if line.kind in ("enter", "re-entry") or (
                line.kind == "move" and "first jack" not in line.why.reason
            ):
                self.arrived.add(line.entry)
        for number, order in applied.hands.items():
            if self.redraws.get(number) != t.tables[number].redraws_seen:
                self.redraws[number] = t.tables[number].redraws_seen
                self.last.pop(number, None)
            self._dealt(number, order)

    def _dealt(self, number, order):
        opening, players = order.game.opening, [player.entry for player in order.players]
        seats = {each.entry: each.seat for each in order.seating.occupants if each.stack}
        has_small = opening == "blinds" and len(players) > 2 and not order.no_small_blind
        poster = players[has_small]
        ring = sorted(seats, key=lambda entry: (seats[entry] - seats[poster]) % order.seating.seat_count)
        hand, last = Dealt(opening, players, poster, ring, seats), self.last.get(number)
        from_poster = players[has_small:] + players[:has_small]
        assert from_poster == [entry for entry in ring if entry in players], "the order is not clockwise"

        if last and last.opening == opening and opening in ("age", "blinds"):
            # Only at a table that was down to one player can all have just posted.
            assert poster not in self.just_posted or self.just_posted >= seats.keys(), "posted twice running"
            if opening == "blinds":
                self._check_blinds(last, hand, has_small)
            self._check_waiting(last, hand)
        else:
            assert len(players) == len(seats) and not order.no_small_blind, "a fresh start deals to all"
        self.seen["no small blind"] += order.no_small_blind
        self.seen["dead button"] += bool(order.dead_button)
        assert order.dead_button not in [seats[entry] for entry in players]

        self.last[number] = hand
        present = {each.entry for each in order.seating.occupants}
        self.just_posted -= present
        self.arrived -= present
        if opening in ("age", "blinds"):
            self.just_posted.add(poster)

    def _stayed(self, last, hand):
        """In the order in which the big blind was due to reach them."""
        due = last.ring[1:] + last.ring[:1]
        return [entry for entry in due if entry in hand.seats and entry not in self.arrived]

    def _check_blinds(self, last, hand, has_small):
        stayed = self._stayed(last, hand)
        if hand.poster in stayed:
            assert hand.poster == stayed[0], "the big blind was skipped"
        elif stayed:
            # A newcomer has it, and must be sitting before the player who was due, not after.
            after = [entry for entry in hand.ring if entry in stayed]
            assert after == stayed, "the big blind was skipped for a newcomer"
        if last.poster in stayed and len(hand.players) > 2:
            assert has_small and hand.players[0] == last.poster, "the small blind does not follow the big"

    def _check_waiting(self, last, hand):
        played_on = set(self._stayed(last, hand)) & set(last.players)
        assert played_on <= set(hand.players), "a player who is no newcomer was left out"
        for entry in hand.seats:
            self.waited[entry] = (
                0 if entry in hand.players else 1 + self.waited[entry] * (entry not in self.arrived)
            )
            assert self.waited[entry] <= 2, "a newcomer waits too long"
        self.seen[f"waiting, with {hand.opening}"] += len(hand.players) < len(hand.seats)

"""Rule 7.4. A satellite's target is a simulated tournament too, which plays on meanwhile."""

from collections import Counter

from poque.internal.v1.satellite_pb2 import SeatAnswers, SeatOffer
from poque.internal.v1.tournament_pb2 import Outcome, TournamentCommand
from poque.tournament import keys
from poque.v1.director_pb2 import CancelTournamentRequest
from tests.simulation.bounties import plays_for_prizes
from tests.simulation.checkers import Checker
from tests.simulation.people import DIRECTOR


def contenders(t):
    return [entry for entry in t.entries.values() if entry.in_field and plays_for_prizes(t, entry)]


def seats_in(t, pool):
    terms = t.plan.satellite
    return max(0, min(len(contenders(t)) - 1, pool // terms.price if terms.price else terms.seats))


class SeatsWon(Checker):
    def __init__(self):
        super().__init__()
        self.last_in = None  # those who were left when it came down to its seats
        self.results = None

    def check(self, t, applied, ended):
        if not t.plan.satellite:
            return
        for write in applied.writes:
            if write[1] == keys.OUTCOMES and self.results is None:
                self.results = Outcome.FromString(write[-1]).results or None
        if t.over or t.entries_open:
            return
        seats = seats_in(t, t.plan.prizes.pool(t.pool))
        left = {entry.number for entry in contenders(t) if not entry.finish}
        if seats and len(left) <= seats:
            assert not applied.hands, "play went on with no more players than seats"
            self.last_in = left
        elif seats and len(left) == seats + 1 and len(t.tables) > 1:
            assert t.hand_for_hand

    def at_end(self, t):
        if not self.results:
            assert not t.seats_won
            return
        price, seats = t.plan.satellite.price, seats_in(t, t.pool)
        numbers = {entry.number for entry in contenders(t)}
        results = [entry for entry in self.results if entry.number in numbers]
        places = Counter(entry.place for entry in results)
        no_one_removed = not any(
            t.entries[each].disqualified or t.entries[each].withdrawn for each in numbers
        )
        for entry in results:
            no_worse = sum(count for place, count in places.items() if place <= entry.place)
            assert entry.won_seat == (no_worse <= seats and not t.entries[entry.number].disqualified)
            assert not entry.won_seat or entry.prize == price or (entry.prize > price and not no_one_removed)
            if no_one_removed and entry.number in (self.last_in or ()):
                assert entry.place == 1, "those who were left do not tie for first"


class Courier(Checker):
    """Offers and answers are repeated and lost, and either machine may crash between them."""

    def __init__(self, world):
        super().__init__()
        self.world, self.target = world, None
        self.offered, self.entered = Counter(), Counter()

    def carry(self, encoded):
        world, rng, offer = self.world, self.world.rng, SeatOffer.FromString(encoded)
        if not offer.tournament_id:
            # The series may have moved on since the last time.
            world.post(world.apply, TournamentCommand(seat_target=f"series-{next(world.serials)}"))
            return
        assert offer.tournament_id == world.machine.tournament.seat_target, "seats were offered to two nights"
        target = self.target = self.target or self._new_target(offer.price)
        target.play(rng.choice([0, 0, 5, 60, 300]))
        if rng.random() < 0.3:
            target.crash()
        command = TournamentCommand(seat_offer=offer)
        if target.apply(command):
            lines = target.machine.tournament.out.record
            self.entered.update(line.entry for line in lines if line.kind == "enter")
        # A repeat gives the same answers, and is the way to read them.
        before = target.machine.snapshot()
        reply = target.machine.apply(command.SerializeToString(), target.now_ms).reply
        assert target.machine.snapshot() == before, "a repeated offer changed the target"
        self.offered.update(claim.entry for claim in offer.claims)
        if rng.random() < 0.3:
            world.crash()
            world.apply(TournamentCommand(down_since_ms=world.now_ms))
        else:
            world.post(world.apply, TournamentCommand(seat_answers=SeatAnswers.FromString(reply)))

    def at_end(self, t):
        assert all(seat.state != "owed" for seat in t.seats_won.values())
        if self.target is None:
            assert all(not t.entries[number].account_id for number in t.seats_won)
            return
        # Its own checkers hold each winner's ledger there to one entry's price, and its lines to zero.
        self.target.play_out()
        there = self.target.machine.tournament.entries
        entered = Counter({there[number].account_id: times for number, times in self.entered.items()})
        given = [
            t.entries[number].account_id for number, seat in t.seats_won.items() if seat.state == "given"
        ]
        assert entered == Counter(given), "a seat was lost, or given twice"
        self.world.seen["a seat given"] += len(given)
        self.world.seen["a seat paid as points"] += len(self.offered) - len(given)
        self.world.seen["a seat offered again"] += max(self.offered.values()) > 1

    def _new_target(self, price):
        rng = self.world.rng
        target = type(self.world)(rng.random(), entrants=rng.randint(3, 9))
        fee, bounty = price // 7, price // 3
        prizes = {"buy_in": price - fee - bounty + (rng.random() < 0.1), "fee": fee, "bounty": bounty}
        target.plan = target.plan.changed(prizes=prizes, satellite=None)
        target.begin()
        if rng.random() < 0.1:
            target.wish(DIRECTOR, "cancel_tournament", CancelTournamentRequest(), rng.randrange(12_000))
        return target

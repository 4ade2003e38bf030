"""Rules 6 and 7.7: players who never come, and a director who puts the night right."""

from poque.internal.v1.attendance_pb2 import AttendRequest
from poque.internal.v1.tournament_pb2 import Outcome
from poque.rules.games import GAMES
from poque.tournament import keys
from poque.v1 import live_director_pb2 as live
from poque.wire.plan import duration, plan_to_proto
from tests.simulation.checkers import Checker

NO_ONE_LEFT = "With the no-shows taken out, no one is left to win."


def connection():
    return AttendRequest(abilities={"any_game": True, "leagues": True})


def live_wishes(rng, t):
    def one_of(suits):
        return rng.choice([entry.number for entry in t.entries.values() if suits(entry)] or [1])

    def amendment():
        settings = plan_to_proto(t.plan)
        settings.ClearField("levels")
        settings.game.name = rng.choice(sorted(GAMES))
        settings.structure.level_hands = rng.randint(1, 3)
        settings.entries.late_levels += rng.randint(0, 1)
        return live.AmendTournamentRequest(settings=settings)

    return {
        "amend_tournament": amendment,
        "set_turn_clock": lambda: live.SetTurnClockRequest(
            turn=duration(rng.choice([0, 200, 5000])), time_bank=duration(rng.randrange(90_000))
        ),
        "extend_entries": lambda: live.ExtendEntriesRequest(
            late_levels=rng.randint(0, 5), rebuy_levels=rng.choice([0, 0, 4])
        ),
        "remove_no_show": lambda: live.RemoveNoShowRequest(entry=one_of(lambda each: not each.has_connected)),
        "put_back_no_show": lambda: live.PutBackNoShowRequest(entry=one_of(lambda each: each.no_show)),
    }


class NoShows(Checker):
    """Every player who came has one place, and one who did not has none."""

    def __init__(self):
        super().__init__()
        self.entered, self.came = set(), set()
        self.started = self.settled = False
        self.results = []

    def check(self, t, applied, ended):
        kind, command = applied.kind, applied.command
        if kind == "attend":
            self.came.add(command.caller.id)
        elif kind == "register":
            self.entered.add(command.caller.id)
        elif kind == "add_player":
            self.entered.add(command.add_player.member.account_id)
        elif kind == "withdraw":
            self.entered.remove(command.caller.id)
        elif kind == "put_back_no_show":
            self.entered.add(t.entries[command.put_back_no_show.entry].account_id)
        elif kind == "remove_no_show" or (
            kind in ("withdraw_player", "disqualify_player") and not self.started
        ):
            account_id = t.entries[getattr(command, kind).entry].account_id
            assert kind != "remove_no_show" or account_id not in self.came
            self.entered.discard(account_id)
        for line in t.out.record:
            if line.kind == "enter" and "won a seat" in line.why.reason:
                self.entered.add(t.entries[line.entry].account_id)
        self.started = t.started_ms is not None

        settings = t.plan.entries
        if settings.no_shows == "remove" and not self.settled:
            round_is_over = t.rounds and t.rounds[0].closed
            is_down_to_seats = t.plan.satellite and t.no_shows_taken and not settings.late_levels
            if (
                t.over
                or round_is_over
                or is_down_to_seats
                or t.clock.furthest_level > max(1, settings.late_levels)
            ):
                self.entered &= self.came
                self.settled = True
            else:
                assert t.entries_open, "places were final before the no-shows were known"
        for write in applied.writes:
            if write[1] == keys.OUTCOMES:
                self.results = Outcome.FromString(write[-1]).results

    def at_end(self, t):
        if t.phase == "finished":
            placed = [entry.account_id for entry in self.results if entry.account_id and entry.place]
            assert sorted(placed) == sorted(self.entered)
        elif t.reason == NO_ONE_LEFT:
            assert all(t.by_account[account_id].disqualified for account_id in self.entered)

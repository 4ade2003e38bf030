"""Simulated leagues, and rule 9 judged from the orders that tables get and the results that they give."""

from collections import Counter, defaultdict
from itertools import combinations
from statistics import fmean

import pytest

from poque.plan import make_plan
from poque.rules.games import GAMES
from poque.tournament.commands.crosstable import get_crosstable
from poque.v1.league_pb2 import GetCrosstableRequest
from tests.simulation.checkers import Checker, Places, Points
from tests.simulation.corrections import Corrections
from tests.simulation.night import NoShows
from tests.simulation.plans import random_prizes
from tests.simulation.tables import SimulatedTable
from tests.simulation.world import World


def crosstable(t):
    return get_crosstable(t, GetCrosstableRequest(), None)


class LeagueWorld(World):
    def __init__(self, seed, entrants):
        super().__init__(seed, entrants)
        rng = self.rng
        self.plan = make_plan(
            {
                "name": "Simulated",
                "game": rng.choice(sorted(GAMES)),
                "format": "league",
                "pace": rng.choice(["human", "fast"]),
                "league": {"hands": rng.choice([100, 101, 230]), "stack": rng.choice([2, 100])},
                "schedule": {"start_ms": self.now_ms + 10_000},
                "entries": {"most": entrants + 1, "no_shows": rng.choice(["keep", "remove"])},
                "house_bots": {"fill_to": entrants, "strategy": "caller", "prizes": rng.random() < 0.7},
                "prizes": random_prizes(rng) | {"bounty": 0, "progressive": False},
            }
        )
        self.meddling = rng.choice([0, 0.02, 0.1]) / entrants
        sleepers = rng.choice([0, 0.1])
        self.tables = defaultdict(lambda: MatchTable(rng, sleepers))
        self.matches = Matches()
        self.checkers = [self.matches, Places(), Points(), NoShows()]

    def correct(self):
        return LeagueCorrections(self).run()


class MatchTable(SimulatedTable):
    def _new_result(self, order, begin_ms):
        rng, result = self.rng, super()._new_result(order, begin_ms)
        result.thinking_ms.extend(max(0, each.thinking_ms - rng.randrange(2200)) for each in order.players)
        result.turns_timed_out.extend(min(1, timeouts) for timeouts in result.timeouts)
        result.turns_refused.extend(int(rng.random() < 0.05) for _ in order.players)
        result.luck = rng.gauss(0, order.players[0].stack / 4)
        return result


class Matches(Checker):
    def __init__(self):
        super().__init__()
        self.pairs = {}  # by table
        self.dealers, self.thinking = {}, {}  # as the last hand left them
        self.gains = defaultdict(list)  # of each hand, by player and rival: as won, and adjusted
        self.timeouts, self.refused = Counter(), Counter()

    def check(self, t, applied, ended):
        if ended:
            self._note(applied.command.hand_played, [player for player, _ in ended])
        removed = _removed(t)
        for table, order in applied.hands.items():
            players = [player.entry for player in order.players]
            assert table not in self.in_play and not t.paused and removed.isdisjoint(players)
            assert self.pairs.setdefault(table, sorted(players)) == sorted(players)
            assert self.dealers.get(table) != players[-1], "the deal did not alternate"
            self.dealers[table] = players[-1]
            assert order.stakes.min_bet == 100 and order.number <= t.plan.league.hands
            for player in order.players:
                assert player.stack == 100 * t.plan.league.stack, "a stack was not restored"
                assert player.thinking_ms == self.thinking.get(
                    (table, player.entry), t.plan.league.thinking_ms
                )
        if t.phase == "playing" and not t.paused:
            for table in self.pairs.keys() - self.in_play.keys() - applied.hands.keys():
                pair = self.pairs[table]
                is_whole = len(self.gains[*pair]) == t.plan.league.hands
                assert is_whole or not removed.isdisjoint(pair), "a match waits for no reason"

    def _note(self, played, players):
        result = played.result
        for index, (player, rival) in enumerate((players, players[::-1])):
            won = result.stacks[index] - player.stack
            self.gains[player.entry, rival.entry].append(
                (won, won + (result.luck if index else -result.luck))
            )
            self.thinking[played.table, player.entry] = result.thinking_ms[index]
            self.timeouts[player.entry] += result.turns_timed_out[index]
            self.refused[player.entry] += result.turns_refused[index]

    def at_end(self, t):
        shown = crosstable(t)
        for match in shown.matches:
            gains = self.gains[match.first.entry, match.second.entry]
            assert (match.hands, match.first.chips) == (len(gains), sum(won for won, _ in gains))
            assert match.score.hands % 100 == 0 or match.score.hands == t.plan.league.hands
            if counted := gains[: match.score.hands]:
                # A least bet is 100 chips, so chips a hand are least bets per 100 hands.
                rates = [*map(fmean, zip(*counted, strict=True))]
                assert [match.score.win_rate, match.score.adjusted] == pytest.approx(rates, abs=1e-6)
        for each in shown.standings:
            assert (each.timeouts, each.refused) == (self.timeouts[each.entry], self.refused[each.entry])
        if t.phase == "finished":
            self.check_places(t)

    def check_places(self, t):
        places = {each.entry: each.place for each in crosstable(t).standings if each.place}
        left = places.keys() - _removed(t)
        for pair in combinations(sorted(left), 2):
            assert len(self.gains[pair]) == t.plan.league.hands, "a match was cut short"
        totals = {
            entry: sum(gain for rival in left for _, gain in self.gains[entry, rival]) for entry in left
        }
        expected = sorted(left, key=totals.get, reverse=True)
        assert [places[entry] for entry in expected] == [*range(1, len(left) + 1)], "places are not by score"


class LeagueCorrections(Corrections):
    def __init__(self, world):
        super().__init__(world)
        self.matches = world.matches

    def check_others_places(self, t, before, after, out):
        self.matches.check_places(t)


def _removed(t):
    return {entry.number for entry in t.entries.values() if entry.withdrawn or entry.disqualified}

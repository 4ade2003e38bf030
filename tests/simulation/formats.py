"""The formats of the simulated tournaments, and the rules of a shootout."""

from collections import defaultdict

from poque.tournament.commands.formats import list_rounds
from poque.tournament.machine import prizes
from poque.v1.formats_pb2 import ListRoundsRequest
from tests.simulation.checkers import Checker


def vary(rng, settings):
    if rng.random() < 0.25:
        entries = settings["entries"] | {"late_levels": 0, "re_entries": 0}
        seats = rng.choice([2, settings["seats"]])
        unsuited = dict.fromkeys(("rebuys", "add_on", "reseat_ms"))
        return settings | unsuited | {"format": "shootout", "seats": seats, "entries": entries}
    if rng.random() < 0.3:
        paid = {key: value for key, value in settings["prizes"].items() if not key.startswith("shares")}
        price = rng.choice([0, 7, 3 * paid["buy_in"], 8 * paid["buy_in"]])
        satellite = {"target": "series", "price": price, "seats": 0 if price else rng.randint(1, 5)}
        return settings | {"prizes": paid, "satellite": satellite}
    return settings


class Rounds(Checker):
    """Rule 7.5, judged from the orders that tables get, and held against the rounds that the API gives."""

    def __init__(self):
        super().__init__()
        self.dealt = {}  # the players of each table's first hand
        self.round_of = {}  # by table
        self.lost_at = {}  # the table where each player lost their chips

    def check(self, t, applied, ended):
        if t.plan.format != "shootout":
            return
        assert not t.hand_for_hand
        for player, chips in ended or ():
            if not chips:
                self.lost_at[player.entry] = applied.command.hand_played.table
        if applied.kind == "put_back_no_show":
            entry = t.entries[applied.command.put_back_no_show.entry]
            self.lost_at.pop(entry.number, None)
            self.dealt.get(entry.table, set()).add(entry.number)
        for table, order in applied.hands.items():
            players = {player.entry for player in order.players}
            if table not in self.dealt:
                assert {player.stack for player in order.players} == {t.plan.stack}, "stacks are not fresh"
                self.dealt[table], self.round_of[table] = players, len(t.rounds)
            assert players <= self.dealt[table], "a player was moved"
            assert {self.round_of[other] for other in self.in_play} <= {self.round_of[table]}
        if any(line.kind == "round" for line in t.out.record):
            assert t.clock.level == 1

    def at_end(self, t):
        if t.plan.format != "shootout" or t.phase == "cancelled":
            return
        rounds = defaultdict(list)
        for match in list_rounds(t, ListRoundsRequest(page_size=1000), None).matches:
            rounds[match.round].append(match)
        removed = {entry.number for entry in t.entries.values() if entry.withdrawn or entry.disqualified}
        for number, matches in rounds.items():
            for match in matches:
                players = {player.entry for player in match.players}
                assert self.dealt.get(match.table, set()) <= players
                assert self.lost_at.get(match.winner) != match.table
                assert not match.bye or (number, t.plan.seats) == (1, 2)
                assert not match.walkover or removed
            if number + 1 in rounds:
                self._check_round(t, matches, rounds[number + 1], removed)

    def _check_round(self, t, matches, following, removed):
        winners = {match.winner for match in matches} - {0}
        gone_on = {player.entry: match.position for match in following for player in match.players}
        assert winners - removed <= gone_on.keys() <= winners, "others than the winners went on"
        if t.plan.seats == 2:
            assert len(matches) == 2 * len(following)
            for match in matches:
                assert gone_on.get(match.winner) in (None, (match.position + 1) // 2), (
                    "the bracket was redrawn"
                )
        else:
            sizes = [len(match.players) for match in following]
            assert len(sizes) == -(-len(gone_on) // t.plan.seats) and max(sizes) - min(sizes) <= 1
        tables = {match.table for match in matches}
        losers = {entry for entry, table in self.lost_at.items() if table in tables} - removed
        places = {prizes.place_of(t, t.entries[entry]) for entry in losers}
        assert len(places) <= 1, "those out in a round do not tie"
        assert removed or places == {len(matches) + 1}

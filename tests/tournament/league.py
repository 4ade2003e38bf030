"""A league as the writer runs it, with tables that do as the test says."""

from poque.internal.v1.attendance_pb2 import AttendResponse
from poque.internal.v1.table_pb2 import HandResult
from poque.internal.v1.tournament_pb2 import HandPlayed
from poque.v1.league_pb2 import GetCrosstableResponse, GetMatchResponse
from poque.v1.lobby_pb2 import ListEntriesResponse
from tests.tournament.service import Service

ABLE = {"any_game": True, "leagues": True}


class League(Service):
    """Entry N is account aN. With three, tables 1 to 3 have entries 1 and 2, 1 and 3, and 2 and 3."""

    def __init__(self, players=3, hands=100, league=None, **settings):
        self.ordered, self.writes = {}, []
        super().__init__(format="league", league={"hands": hands, **(league or {})}, **settings)
        for account in range(1, players + 1):
            self.send(account, register={"abilities": ABLE})

    @classmethod
    def started(cls, *args, **settings):
        league = cls(*args, **settings)
        league.send(time_up=True)
        return league

    @property
    def t(self):
        return self.machine.tournament

    def send(self, account=0, **command):
        heard = len(self.orders)
        step = super().send(account, **command)
        self.ordered |= {table: order.play for table, order in self.orders[heard:] if order.HasField("play")}
        self.writes += step.writes
        return step

    def hand(self, table, won=0, luck=0, **fields):
        """Ends a hand. Amounts are the earlier entry's, in least bets. Pairs go by order of entry."""
        order = self.ordered.pop(table)
        players, least_bet = order.players, self.t.plan.least_bet
        sign = 1 if players[0].entry < players[1].entry else -1
        gain = sign * won * least_bet
        usual = {
            "number": order.number,
            "stacks": [players[0].stack + gain, players[1].stack - gain],
            "time_banks_ms": [player.time_bank_ms for player in players],
            "thinking_ms": [player.thinking_ms for player in players],
            "timeouts": [0, 0],
            "returns": [self.t.entries[player.entry].returns for player in players],
            "luck": sign * luck * least_bet,
        }
        result = HandResult(**usual | {name: pair[::sign] for name, pair in fields.items()})
        return self.send(hand_played=HandPlayed(table=table, result=result))

    def hands(self, table, count, won=0, luck=0):
        for _ in range(count):
            self.hand(table, won, luck)

    def play_out(self, won=()):
        """`won` is what the first player of each table wins in every hand."""
        while self.ordered:
            table = min(self.ordered)
            self.hand(table, won[table - 1] if won else 0)

    def player(self, table, entry):
        return next(player for player in self.ordered[table].players if player.entry == entry)

    def join(self, account, abilities=ABLE):
        return AttendResponse.FromString(self.send(account, attend={"abilities": abilities}).reply)

    def crosstable(self, **fields):
        return GetCrosstableResponse.FromString(self.send(get_crosstable=fields).reply)

    def match(self, table):
        return GetMatchResponse.FromString(self.send(get_match={"table": table}).reply)

    def entries(self):
        """By number, in the order of the standings."""
        listed = ListEntriesResponse.FromString(self.send(list_entries={}).reply).entries
        return {entry.number: entry for entry in listed}

    def places(self):
        return [(entry.number, entry.place) for entry in self.entries().values()]

"""A tournament as the writer runs it, without the writer."""

from poque.internal.v1.table_pb2 import HandResult, TableCommand
from poque.internal.v1.tournament_pb2 import HandPlayed, Occurrence, TournamentCommand
from poque.rules.versions import LATEST
from poque.tournament.commands.dispatch import TournamentMachine
from poque.v1 import director_pb2, lobby_pb2
from poque.v1.account_pb2 import Account
from poque.v1.game_pb2 import GameChoice
from poque.v1.settings_pb2 import TournamentSettings
from tests.event_batches import events_in
from tests.tournament.room import NOON


class Service:
    """An occurrence of a series that is due now: `send(time_up=True)` starts it."""

    def __init__(self, **settings):
        self.machine = TournamentMachine("t", b"")
        self.now = NOON
        self.events, self.orders = [], []
        settings = TournamentSettings(name="Test", game=GameChoice(name="draw-1895"), **settings)
        self.creation = director_pb2.CreateTournamentRequest(settings=settings)
        self.create()

    def create(self):
        self.send(create_tournament=self.creation, occurrence=Occurrence(series_id="s", due_ms=NOON))

    def send(self, account=0, **command):
        caller = Account(id=account if account == "house" else f"a{account}", name=f"Player {account}")
        message = TournamentCommand(caller=caller, **{"rules_version": LATEST} | command)
        step = self.machine.apply(message.SerializeToString(), self.now)
        self.events += events_in(step)
        self.orders += [
            (order.table, TableCommand.FromString(order.command)) for order in step.effects if order.table
        ]
        return step

    def register(self, *accounts):
        for account in accounts:
            self.send(account, register=lobby_pb2.RegisterRequest())

    def play(self, table, order, stacks):
        zeros = [0] * len(stacks)
        result = HandResult(
            number=order.number, stacks=stacks, time_banks_ms=zeros, timeouts=zeros, returns=zeros
        )
        return self.send(hand_played=HandPlayed(table=table, result=result))

    def read(self):
        return lobby_pb2.GetTournamentResponse.FromString(self.send(get_tournament={}).reply).tournament

    def entry_events(self, change):
        return [event for event in self.events if event.tournament.entry_changed.change == change]

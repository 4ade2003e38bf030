"""A tournament for a browser to visit, and the people who play in it by gRPC."""

import secrets
import threading

from poque.errors import Refusal
from poque.plan import make_plan
from poque.v1 import director_pb2, game_pb2, lobby_pb2, play_pb2, table_pb2
from poque.wire.plan import plan_to_proto

HOUR_MS = 3_600_000
ANY_GAME = game_pb2.Abilities(any_game=True)


def longest(start, length=64):
    """A name that no other test has, and that cannot be broken at a space."""
    return f"{start}{secrets.token_hex(3)}".ljust(length, "W")


def stay(turn):
    """Never folds, and opens a jack pot whenever he may, so that hands reach a showdown."""
    options = turn.options
    if options.draw:
        return {"kind": "ACTION_KIND_DRAW", "discards": turn.cards[:2]}
    if options.call:
        return {"kind": "ACTION_KIND_CALL"}
    if options.check and not (turn.hand.needs_openers and options.least_raise_to):
        return {"kind": "ACTION_KIND_CHECK"}
    return {"kind": "ACTION_KIND_RAISE", "raise_to": options.least_raise_to}


def shove(turn):
    most = turn.options.most_raise_to
    return {"kind": "ACTION_KIND_RAISE", "raise_to": most} if most else stay(turn)


def fold(turn):
    return {"kind": "ACTION_KIND_FOLD"} if turn.options.fold else stay(turn)


class Evening:
    """No clock runs out and no level ends, so nothing happens until someone acts."""

    def __init__(self, platform, **settings):
        self.platform = platform
        self.director = platform.client()
        self.name = settings.setdefault("name", "An evening")
        patient = {"pace": "fast", "clock": {"turn_ms": HOUR_MS // 6}, "structure": {"level_ms": HOUR_MS}}
        request = director_pb2.CreateTournamentRequest(settings=plan_to_proto(make_plan(patient | settings)))
        self.id = self.director.director.CreateTournament(request).tournament.id
        self.people = []

    def direct(self, method, **fields):
        request = getattr(director_pb2, f"{method}Request")(tournament_id=self.id, **fields)
        return getattr(self.director.director, method)(request)

    def tournament(self):
        return self.director.lobby.GetTournament(
            lobby_pb2.GetTournamentRequest(tournament_id=self.id)
        ).tournament

    def enter(self, name):
        self.people.append(person := Person(self, name))
        person.ask("Register", abilities=ANY_GAME)
        return person

    def link(self, token):
        return f"/#token={token}&tournament={self.id}"

    def end(self):
        for person in self.people:
            person.leave()
        try:
            self.direct("CancelTournament")
        except Refusal as refusal:
            if refusal.reason != "TOURNAMENT_OVER":
                raise


class Person:
    def __init__(self, evening, name):
        self.name = name
        self.token = evening.platform.player(name)[1]
        self.client = evening.platform.client(self.token)
        self.events = []
        self._tournament_id = evening.id
        self._stream = None

    def ask(self, method, **fields):
        request = getattr(lobby_pb2, f"{method}Request")(tournament_id=self._tournament_id, **fields)
        return getattr(self.client.lobby, method)(request)

    @property
    def entry(self):
        return self.ask("GetEntry").entry

    def play(self, strategy):
        """Answers each turn from a thread. A strategy that returns None leaves the turn open."""
        join = play_pb2.Join(tournament_id=self._tournament_id, abilities=ANY_GAME)
        self._stream = self.client.play.Follow(play_pb2.FollowRequest(join=join))
        threading.Thread(target=self._answer, args=(self._stream, strategy), daemon=True).start()
        return self

    def leave(self):
        if self._stream:
            self._stream.cancel()

    def _answer(self, stream, strategy):
        try:
            for message in stream:
                for event in message.events:
                    self.events.append(event)
                    if event.HasField("turn") and (chosen := strategy(event.turn)):
                        action = table_pb2.Action(turn_id=event.turn.id, **chosen)
                        self.client.play.Act(
                            play_pb2.ActRequest(tournament_id=self._tournament_id, action=action)
                        )
        except Refusal:
            # He has left, or the tournament was cancelled under him.
            return

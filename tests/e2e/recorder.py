"""A player who keeps all that they are sent, and asks for it in every way that there is."""

import queue
import random

import pytest

from poque.client import Turn
from poque.client.action import WIRE_KINDS
from poque.errors import Refusal
from poque.strategies import registry
from poque.v1 import lobby_pb2, play_pb2
from tests.secrecy.room import ILLEGAL


class Recorder:
    def __init__(self, client, tournament_id, abilities=None):
        self.client, self.tournament_id, self._abilities = client, tournament_id, abilities
        self.entry = client.lobby.Register(
            lobby_pb2.RegisterRequest(tournament_id=tournament_id, abilities=abilities)
        ).entry.number
        # The messages of the player's own streams, those of the streams that they watch, and refusals.
        self.played, self.watched, self.errors = [], [], []
        self.resumptions = 0
        self._rng, self._answered = random.Random(self.entry), set()

    def play(self):
        """Leaves in the middle of a turn now and then, and comes back afresh or from an old cursor."""
        cursor, most_turns = "", 1
        while cursors := self._play_a_while(cursor, most_turns):
            most_turns *= 2
            cursor = "" if cursor else self._rng.choice(cursors)
            self.resumptions += bool(cursor)

    def _play_a_while(self, cursor, most_turns):
        """Returns the stream's cursors, or None once the tournament is over."""
        requests, cursors, turns = queue.SimpleQueue(), [], 0
        join = {"tournament_id": self.tournament_id, "cursor": cursor, "abilities": self._abilities}
        requests.put(play_pb2.PlayRequest(join=join))
        stream = self.client.play.Play(iter(requests.get, None))
        try:
            for response in stream:
                self.played.append(response)
                for event in response.events:
                    if event.HasField("pack_committed"):
                        self._cut(event)
                    elif event.HasField("turn") and event.turn.id not in self._answered:
                        if (turns := turns + 1) > most_turns and cursors:
                            self._watch(event.table)
                            return cursors
                        if turns <= 2:
                            self._offend(event.turn, requests)
                        self._answer(event.turn)
                cursors += [response.cursor] if response.cursor else []
        finally:
            requests.put(None)
            stream.cancel()
        return None

    def _offend(self, turn, requests):
        illegal = {"turn_id": turn.id, **self._rng.choice(ILLEGAL)}
        requests.put(play_pb2.PlayRequest(actions=[illegal]))
        with pytest.raises(Refusal) as refused:
            self._act(illegal)
        self.errors.append(refused.value.message)

    def _answer(self, turn):
        kind, to, discards = registry.load("random")(Turn(turn, self._rng))
        self._act({"turn_id": turn.id, "kind": WIRE_KINDS[kind], "raise_to": to, "discards": discards})
        self._answered.add(turn.id)

    def _act(self, action):
        self.client.play.Act(play_pb2.ActRequest(tournament_id=self.tournament_id, action=action))

    def _cut(self, event):
        cut = {"table": event.table, "commitment": event.pack_committed.commitment, "text": "cut"}
        try:
            self.client.play.CutPack(play_pb2.CutPackRequest(tournament_id=self.tournament_id, **cut))
        except Refusal as too_late:
            self.errors.append(too_late.message)

    def _watch(self, table):
        """As a spectator who comes in mid-hand."""
        stream = self.client.play.Watch(
            play_pb2.WatchRequest(tournament_id=self.tournament_id, tables=[table])
        )
        for response in stream:
            self.watched.append(response)
            if any(event.HasField("table_state") for event in response.events):
                break
        stream.cancel()

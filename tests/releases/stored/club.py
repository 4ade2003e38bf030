"""A director and some players, who play the same way whenever they hold the same cards."""

import contextlib
import queue
import threading
import time
import zlib

from poque.client import Refusal, Turn
from poque.v1 import director_pb2, lobby_pb2, play_pb2, table_pb2
from poque.v1 import tournament_pb2 as api

PATIENCE_S = 120


def wait_for(condition, what):
    """As in tests/platform.py, which a release's Python cannot import."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value


def steady(turn):
    """The endings that are pinned were played with this, so it may never change."""
    roll = zlib.crc32(" ".join([turn.id, *turn.cards]).encode()) % 20
    if turn.is_draw:
        return turn.draw(turn.cards[: roll % 5])
    if turn.is_miscount and roll < 5:
        return turn.look()
    return turn.default() if roll < 2 else turn.bet() if roll < 6 else turn.stay()


class Club(contextlib.ExitStack):
    def __init__(self, director, tokens):
        super().__init__()
        self.director = director
        self.players = {
            name: self.enter_context(director.with_token(token)) for name, token in tokens.items()
        }


class Tournament:
    def __init__(self, club, id):
        self.club, self.id = club, id
        self.mishaps = set()
        self.answered = []
        self.held = []

    def direct(self, rpc, **fields):
        request = getattr(director_pb2, f"{rpc}Request")(tournament_id=self.id, **fields)
        return getattr(self.club.director.director, rpc)(request)

    def ask(self, rpc, player=None, **fields):
        client = self.club.players[player] if player else self.club.director
        request = getattr(lobby_pb2, f"{rpc}Request")(tournament_id=self.id, **fields)
        return getattr(client.lobby, rpc)(request)

    def read(self):
        return self.ask("GetTournament").tournament

    def is_finished(self):
        return self.read().state == api.TOURNAMENT_STATE_FINISHED

    def seated(self):
        """The entries of the club's players who have a seat, in order of entry."""
        entries = sorted(self.ask("ListEntries").entries, key=lambda entry: entry.number)
        return [entry for entry in entries if entry.table and entry.account_id]

    def follow(self, player):
        join = play_pb2.Join(tournament_id=self.id)
        return self.club.players[player].play.Follow(play_pb2.FollowRequest(join=join), timeout=PATIENCE_S)

    def act(self, player, turn, action):
        kind = f"ACTION_KIND_{action.kind.upper()}"
        sent = table_pb2.Action(turn_id=turn.id, kind=kind, raise_to=action.to, discards=action.discards)
        self.club.players[player].play.Act(play_pb2.ActRequest(tournament_id=self.id, action=sent))
        self.answered.append(f"{turn.id} {player}: {' '.join(turn.cards)}, pot {turn.pot}, {action.kind}")

    def play(self, strategy, until=None):
        """Plays until the end, or until the strategy holds a turn open by returning None."""
        until = until or (lambda: self.held or self.is_finished())
        deadline, turn_ids = time.monotonic() + PATIENCE_S, set()
        with self._listening() as events:
            while True:
                assert time.monotonic() < deadline, f"gave up playing {self.read().settings.name}"
                try:
                    player, event = events.get(timeout=0.05)
                except queue.Empty:
                    if until():
                        return
                    continue
                if event.HasField("mishap"):
                    self.mishaps.add(event.mishap.kind)
                elif event.HasField("turn") and event.turn.id not in turn_ids:
                    turn_ids.add(event.turn.id)
                    turn = Turn(event.turn)
                    if action := strategy(turn):
                        self.act(player, turn, action)
                    else:
                        self.held.append((player, turn))

    def play_out(self):
        """Settles whatever it waits for, and plays it to its end. This too may never change."""
        now = self.read()
        if now.state == api.TOURNAMENT_STATE_REGISTERING:
            self.direct("StartTournament")
        elif now.state == api.TOURNAMENT_STATE_PAUSED:
            self.direct("ResumeTournament")
        elif now.state == api.TOURNAMENT_STATE_ON_BREAK:
            self.direct("AddTime", duration={"seconds": -now.clock.break_left.seconds - 1})
        elif now.clock.HasField("time_left"):
            self.direct("SetLevel", level=now.clock.level.number + 1)
        for entry in self.seated():
            if entry.state == api.ENTRY_STATE_REBUY_OFFERED:
                self.ask("Rebuy", entry.name)
        for share in now.final_deal.shares:
            if not share.accepted:
                self.ask("AnswerFinalDeal", share.name, number=now.final_deal.number, accept=True)
        self.play(steady)

    @contextlib.contextmanager
    def _listening(self):
        events = queue.SimpleQueue()

        def listen(player, stream):
            # Cancelling a stream ends it with a refusal.
            with contextlib.suppress(Refusal):
                for response in stream:
                    for event in response.events:
                        events.put((player, event))

        streams = {entry.name: self.follow(entry.name) for entry in self.seated()}
        threads = [threading.Thread(target=listen, args=each) for each in streams.items()]
        for thread in threads:
            thread.start()
        try:
            yield events
        finally:
            for stream, thread in zip(streams.values(), threads, strict=True):
                stream.cancel()
                thread.join()

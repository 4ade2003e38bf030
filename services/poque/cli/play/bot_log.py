"""What `poque bot` says of each tournament, as it is played and at its end."""

import contextlib
import json
import threading
from collections import Counter
from dataclasses import dataclass
from random import Random
from typing import TextIO

from poque.cli import find
from poque.cli.play.bot_faults import FaultTeller, trouble_words
from poque.cli.play.find_tournament import Place, result_words
from poque.cli.render.amounts import rate_words
from poque.cli.render.output import note, say
from poque.cli.render.stream import StreamNarrator
from poque.cli.render.tournaments import start_words
from poque.client import Client, Refusal, Trouble, Turn
from poque.client.player import Outcome
from poque.client.sitting import Listener
from poque.v1 import tournament_pb2 as api
from poque.v1.agenda_pb2 import Engagement
from poque.v1.event_pb2 import Event
from poque.v1.league_pb2 import LeagueStanding
from poque.v1.lobby_pb2 import GetTournamentRequest
from poque.wire.data import as_data
from poque.words import counted


@dataclass(frozen=True)
class Telling:
    faults: FaultTeller
    # Every hand; the tournament's own news.
    hands: bool = False
    news: bool = True
    # Where results go as JSON, if they do.
    json: TextIO | None = None
    seed: int | None = None


class Log(Listener):
    """Counts what happens to the bot in one tournament, and tells its author what they would want to know."""

    def __init__(self, telling: Telling, place: Place) -> None:
        self._telling, self._place = telling, place
        self.wants_details = telling.hands
        self._narrator = StreamNarrator()
        self._lock = threading.Lock()
        self._hands = self._turns = 0
        self._troubles: Counter[str] = Counter()

    def before(self, turn: Turn) -> None:
        with self._lock:
            self._turns += 1
        if self._telling.seed is not None:
            turn.random = Random(f"{self._telling.seed}/{turn.id}")

    def lost(self, turn: Turn, kind: str) -> None:
        self._telling.faults.record(turn, kind)

    def report(self, trouble: Trouble) -> None:
        self._troubles[trouble.kind] += 1
        self._telling.faults.tell(trouble)

    def see(self, event: Event) -> None:
        self._hands += event.HasField("hand_ended")
        if self._telling.hands or (self._telling.news and not event.table):
            for line in self._narrator.lines(event):
                note(line)
        if not event.HasField("welcome"):
            return
        tournament = event.welcome.tournament
        if tournament.state == api.TOURNAMENT_STATE_REGISTERING and not self._place.director:
            entered = f" in {tournament.settings.name}" if not self._telling.news else ""
            note(f"{event.welcome.entries[0].name} is entered{entered}. It starts {start_words(tournament)}.")
        self._place.start_on_welcome(event)

    @property
    def counts(self) -> str:
        return f"Hands: {self._hands:,}. Turns: {self._turns:,}. {trouble_words(self._troubles)}"

    def tell_result(self, outcome: Outcome) -> None:
        (entry, tournament), client, standings = outcome, self._place.client, []
        # The platform may be down just now, and the stream has told enough.
        with contextlib.suppress(Refusal):
            tournament = client.lobby.GetTournament(
                GetTournamentRequest(tournament_id=tournament.id)
            ).tournament
            if scores := find.scores(client, tournament):
                standings = list(scores.standings)
        own = next(
            (each for each in standings if each.entry == entry.number and each.HasField("score")), None
        )

        if out := self._telling.json:
            counts = {"entrants": tournament.counts.entrants, "hands": self._hands, "turns": self._turns}
            score = {"score": as_data(own.score) if own else None}
            result = {**as_data(entry), **counts, "troubles": dict(self._troubles), **score}
            out.write(json.dumps(result) + "\n")
            out.flush()
        elif self._telling.news:
            say(result_words(entry, tournament), *_score_words(own), self.counts)
        else:
            words = [result_words(entry, tournament), *_score_words(own), self.counts]
            say(f"{tournament.settings.name} ({tournament.id}): {' '.join(words)}")


def _score_words(standing: LeagueStanding | None) -> list[str]:
    if standing is None:
        return []
    score = standing.score
    adjusted, raw = rate_words(score.adjusted, score.adjusted_ci95), rate_words(score.win_rate, score.ci95)
    return [
        f"Least bets per 100 hands: {adjusted} with the luck of the cards taken out, and {raw} as played."
    ]


class StayLog:
    """A line as each seat is taken, and a line as it ends."""

    def __init__(self, telling: Telling, client: Client) -> None:
        self._telling, self._client = telling, client

    def listener_for(self, engagement: Engagement) -> Log:
        if engagement.HasField("challenge"):
            note(
                f"Playing a challenge from {engagement.challenge.opponent_name} ({engagement.tournament_id})."
            )
        elif engagement.state != api.TOURNAMENT_STATE_REGISTERING:
            note(f"Playing {engagement.name} ({engagement.tournament_id}).")
        return Log(self._telling, Place(self._client, api.Tournament(id=engagement.tournament_id)))

    def ended(self, listener: Log, outcome: Outcome) -> None:
        listener.tell_result(outcome)

    def connected(self, engagements: int) -> None:
        note(f"Connected, with {counted(engagements, 'tournament')} to play. It stays on until you stop it.")

    def report(self, trouble: Trouble) -> None:
        self._telling.faults.tell(trouble)

"""The seats of one crew, played over one stream as any client would play them."""

import asyncio
import random
from collections.abc import Callable

from poque.client import Trouble, Turn
from poque.client.runner import Runner, Stream
from poque.runtime.cluster.crew_name import crew_name
from poque.runtime.cluster.crews import Crew
from poque.runtime.process import chance
from poque.runtime.process.telemetry import log
from poque.v1.event_pb2 import Event
from poque.v1.play_pb2 import Join
from poque.v1.tournament_pb2 import ENTRY_CHANGE_ABSENT

_MOMENT_S = (1.0, 3.0)
# Shares of a turn's time: the most that a bot pauses, and then the most that a plug-in may think.
_PAUSE_SHARE, _THINKING_SHARE = 0.2, 0.7
_COME_BACK_S = 1.0


def is_of_league(turn: Turn) -> bool:
    return turn.message.HasField("thinking_left")


class Seats:
    def __init__(
        self,
        crew: Crew,
        mind_named: Callable[[str], Callable[["Seats", int, Turn], None]],
        open_stream: Callable[[], Stream],
    ) -> None:
        self.name = crew_name(crew.tournament_id, crew.number)
        host = {strategy: mind_named(strategy) for strategy in crew.entries}
        self._deciders = {entry: host[strategy] for strategy, own in crew.entries.items() for entry in own}
        self._loop = asyncio.get_running_loop()
        # The welcome tells it, before any turn.
        self._turn_s = 0.0
        self._coming_back = False
        self.runner = Runner(
            open_stream,
            Join(tournament_id=crew.tournament_id, entries=list(self._deciders), turns_only=True),
            on_turn=self._take_a_moment if crew.human_pace else self._ask,
            on_event=self._event_came,
            on_trouble=self._trouble_came,
            leagues=True,
        )

    @property
    def thinking_s(self) -> float:
        return self._turn_s * _THINKING_SHARE

    def _ask(self, entry: int, turn: Turn) -> None:
        if chance.is_fixed():
            turn.random = random.Random(chance.secret(f"turn {turn.id}"))
        self._deciders[entry](self, entry, turn)

    def _take_a_moment(self, entry: int, turn: Turn) -> None:
        if is_of_league(turn):
            # The moment would spend its thinking time.
            self._ask(entry, turn)
            return
        moment_s = min(random.uniform(*_MOMENT_S), self._turn_s * _PAUSE_SHARE)
        self._loop.call_later(moment_s, self._ask, entry, turn)

    def _event_came(self, event: Event) -> None:
        news = event.tournament
        tournament = (
            event.welcome.tournament if event.HasField("welcome") else news.tournament_changed.tournament
        )
        self._turn_s = tournament.settings.clock.turn.ToMilliseconds() / 1000 or self._turn_s
        # An overloaded worker may have let turns run out. One fresh stream brings back all who did.
        if news.entry_changed.change == ENTRY_CHANGE_ABSENT and not self._coming_back:
            self._coming_back = True
            self._loop.call_later(_COME_BACK_S, self._come_back)

    def _come_back(self) -> None:
        self._coming_back = False
        self.runner.reopen()

    def _trouble_came(self, trouble: Trouble) -> None:
        if trouble.kind == "disconnected":
            log.warning("a crew lost its stream", crew=self.name, detail=trouble.message)
        else:
            log.debug("an action was refused", crew=self.name, kind=trouble.kind)

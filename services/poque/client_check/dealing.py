"""Deals the client every kind of turn that its games have, as far as its own play lets them come."""

import time
from collections import Counter

from poque.client_check import opponents
from poque.client_check.kinds import ALL_IN, Kind
from poque.client_check.run import Run
from poque.client_check.tournaments import all_in_game
from poque.rules.games import Game

# A game is left after so many turns, unless it lacks a kind that no game has yet brought.
_TURNS_A_GAME = 60
# Such a kind is waited for through so many turns, in all games together.
_TURNS_A_KIND = 400
_NEEDS_A_RAISE = {Kind.FACING_BET, Kind.NO_RAISE}


class Dealing:
    """It outlasts a run, so that after a fault the next one goes on from the same game."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._deadline: float | None = None
        self._done: set[str] = set()
        self._waited_for: Counter[Kind] = Counter()

    async def every_game(self, run: Run) -> None:
        """Two thirds of the time is shared among the games, and the rest is for what a slow client misses."""
        deadline = self._deadline = self._deadline or time.monotonic() + self._seconds
        for level, game in enumerate(run.games, 1):
            if game.name not in self._done:
                if level > 1:
                    await run.venue.set_level(run.tournament_id, level)
                share_s = (deadline - self._seconds / 3 - time.monotonic()) / (len(run.games) - level + 1)
                await self._deal(run, game, time.monotonic() + share_s, deadline)
                self._done.add(game.name)

    async def all_ins(self, run: Run) -> None:
        game = all_in_game(run.games)
        # The client is put all-in last, since it may lose.
        for kind in (Kind.ALL_IN_RAISE, Kind.ALL_IN_CALL, Kind.ALL_IN_DRAW):
            if kind is Kind.ALL_IN_CALL:
                run.opponents.strategy = opponents.pressing
            elif kind is Kind.ALL_IN_DRAW and kind in run.coverage.lacking(game):
                await run.venue.set_level(run.tournament_id, 2)
            for _ in range(_TURNS_A_KIND):
                if kind not in run.coverage.lacking(game) or run.traffic.is_done:
                    break
                await run.takes_a_turn(unless=lambda: run.traffic.is_done)
        await run.answers(run.traffic.open_turns)

    async def _deal(self, run: Run, game: Game, share_ends: float, time_ends: float) -> None:
        coverage, turns = run.coverage, 0
        while (lacking := coverage.lacking(game) - ALL_IN) and time.monotonic() < time_ends:
            rare = [kind for kind in lacking if not coverage.dealt[kind]]
            if time.monotonic() < share_ends:
                wants_turns, most_waited = True, _TURNS_A_KIND
            else:
                # The first turns may all have been of the last game's last hand.
                wants_turns, most_waited = not coverage.has_dealt(game), _TURNS_A_GAME
            waits = any(self._waited_for[kind] < most_waited for kind in rare)
            if not (waits or (wants_turns and turns < _TURNS_A_GAME)):
                break
            run.opponents.strategy = opponents.bold_by_turns if lacking & _NEEDS_A_RAISE else opponents.meek
            await run.takes_a_turn()
            turns += 1
            self._waited_for.update(rare)
        await run.answers(run.traffic.open_turns)

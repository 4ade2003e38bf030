"""Deals the client every kind of turn that its games have, as far as its own play lets them come."""

import time
from collections import Counter

from poque.client_check import opponents
from poque.client_check.kinds import ALL_IN, Kind
from poque.client_check.run import Run
from poque.client_check.tournaments import all_in_game
from poque.rules.games import Game

# A game is left after so many turns, unless it lacks a kind that no game has yet brought.
TURNS_A_GAME = 60
# Such a kind is waited for through so many turns, in all games together.
TURNS_A_KIND = 400
_NEEDS_A_RAISE = {Kind.FACING_BET, Kind.NO_RAISE}


class Dealing:
    """It outlasts a run, so that after a fault the next one goes on from the same game."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._deadline: float | None = None
        self._done: set[str] = set()
        self._waited_for: Counter[Kind] = Counter()

    async def every_game(self, run: Run) -> None:
        """A slow client has its time shared among the games."""
        deadline = self._deadline = self._deadline or time.monotonic() + self._seconds
        for level, game in enumerate(run.games, 1):
            if game.name not in self._done:
                if level > 1:
                    await run.venue.set_level(run.tournament_id, level)
                share_s = (deadline - time.monotonic()) / (len(run.games) - level + 1)
                await self._deal(run, game, time.monotonic() + share_s)
                self._done.add(game.name)

    async def all_ins(self, run: Run) -> None:
        game = all_in_game(run.games)
        # The client is put all-in last, since it may lose.
        for kind in (Kind.ALL_IN_RAISE, Kind.ALL_IN_CALL, Kind.ALL_IN_DRAW):
            if kind is Kind.ALL_IN_CALL:
                run.opponents.strategy = opponents.pressing
            elif kind is Kind.ALL_IN_DRAW and kind in run.coverage.lacking(game):
                await run.venue.set_level(run.tournament_id, 2)
            for _ in range(TURNS_A_KIND):
                if kind not in run.coverage.lacking(game) or run.traffic.is_done:
                    break
                await run.takes_a_turn(unless=lambda: run.traffic.is_done)
        await run.answers(run.traffic.open_turns)

    async def _deal(self, run: Run, game: Game, deadline: float) -> None:
        turns = 0
        while (lacking := run.coverage.lacking(game) - ALL_IN) and time.monotonic() < deadline:
            rare = [kind for kind in lacking if not run.coverage.dealt[kind]]
            if turns >= TURNS_A_GAME and all(self._waited_for[kind] >= TURNS_A_KIND for kind in rare):
                break
            run.opponents.strategy = opponents.bold_by_turns if lacking & _NEEDS_A_RAISE else opponents.meek
            await run.takes_a_turn()
            turns += 1
            self._waited_for.update(rare)
        await run.answers(run.traffic.open_turns)

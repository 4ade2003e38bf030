"""Makes the trials in order, and lays each fault to one point.

Trials share a run of the client until one fails. The next has a new run, so no fault is found twice.
"""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from poque.client_check import tournaments, trials
from poque.client_check.coverage import Coverage
from poque.client_check.dealing import Dealing
from poque.client_check.declarations import Declarations
from poque.client_check.findings import Fault, Finding, Skipped, Undeclared, Unfinished
from poque.client_check.options import Options
from poque.client_check.points import Point
from poque.client_check.report import Report, kinds_dealt
from poque.client_check.run import Run, started
from poque.client_check.tournaments import Setup
from poque.client_check.venue import Venue, venue_on
from poque.operations.launcher import Platform
from poque.rules.games import Game

# After so many runs have hung or died in plain play, nothing more can be learnt.
_MOST_LOST_RUNS = 3
_MOST_FAULTS_TOLD = 5


class Trial(NamedTuple):
    point: Point
    tournament: Callable[[Sequence[Game]], Setup]
    make: Callable[[Run], Awaitable[str | None]]
    # Points whose faults would fail this one too.
    needs: tuple[Point, ...] = ()
    ends_run: bool = False


def _trials(dealing: Dealing) -> list[Trial]:
    two = tournaments.heads_up
    return [
        Trial(Point.JOIN, tournaments.every_game, trials.join),
        Trial(Point.ANSWERS, tournaments.every_game, dealing.every_game),
        Trial(Point.ANSWERS, tournaments.short_stack, dealing.all_ins, ends_run=True),
        Trial(Point.UNKNOWN_EVENT, two, trials.unknown_event),
        Trial(Point.LATE_ANSWER, two, trials.late_answer),
        Trial(Point.REPEATED_TURN, two, trials.repeated_turn, (Point.LATE_ANSWER,)),
        Trial(Point.RECONNECT, two, trials.reconnect),
        Trial(Point.CURSOR, two, trials.cursor, (Point.RECONNECT,)),
        Trial(Point.PASSING_ERRORS, two, trials.passing_errors, (Point.RECONNECT,)),
        Trial(Point.LOST_ACTION, two, trials.lost_action, (Point.RECONNECT,)),
        Trial(Point.BUSY, two, trials.busy, (Point.LOST_ACTION,)),
        Trial(Point.EXPIRED_CURSOR, two, trials.expired_cursor, (Point.RECONNECT,)),
        # After an outage the platform sends the open turn again.
        Trial(Point.RESTART, two, trials.restart, (Point.RECONNECT, Point.REPEATED_TURN, Point.LATE_ANSWER)),
        Trial(Point.REPLACED, two, trials.replaced, ends_run=True),
        Trial(Point.MOVE, tournaments.three_tables, trials.move),
        Trial(Point.END, two, trials.end, ends_run=True),
        Trial(Point.LEAGUE, tournaments.league, trials.league, (Point.MOVE,)),
        Trial(
            Point.LEAGUE_LOST_ACTIONS,
            tournaments.league,
            trials.league_lost_actions,
            (Point.LEAGUE, Point.MOVE, Point.LOST_ACTION, Point.RECONNECT),
        ),
    ]


def check_client(
    platform: Platform, options: Options, on_trial: Callable[[Point], None] = lambda point: None
) -> Report:
    """The platform must be the check's own, since its gateway is killed. Raises BadInput."""

    async def check() -> Report:
        async with venue_on(platform) as venue:
            return await _Check(options, venue, on_trial).report()

    return asyncio.run(check())


class _Check:
    def __init__(self, options: Options, venue: Venue, on_trial: Callable[[Point], None]) -> None:
        self._options, self._venue, self._on_trial = options, venue, on_trial
        self._declarations, self._coverage = Declarations(options.games), Coverage()
        self._wanted = {Point.JOIN, Point.ABILITIES, *options.points}
        if self._wanted & {Point.ANSWERS, Point.LEGAL}:
            self._wanted |= {Point.ANSWERS, Point.LEGAL}
        self._findings: dict[Point, Finding] = {}
        self._faults: dict[Point, list[str]] = {}
        self._lost_runs = 0
        self._stack = contextlib.AsyncExitStack()
        self._run: Run | None = None

    async def report(self) -> Report:
        began, limit_s = time.monotonic(), self._options.time_limit_s
        left = [each for each in _trials(Dealing(limit_s / 2)) if each.point in self._wanted]
        async with self._stack:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(limit_s):
                    while left:
                        self._note(left[0].point, await self._outcome(left[0]))
                        del left[0]
        for trial in left:
            self._note(trial.point, Finding("unfinished", f"The time limit of {limit_s:g} s was reached."))
        self._judge_the_whole()
        games = self._declarations.games if self._declarations else []
        return Report(
            {point: self._findings[point] for point in Point if point in self._findings},
            games,
            self._declarations.leagues,
            kinds_dealt(self._coverage, games) if Point.ANSWERS in self._wanted else [],
            time.monotonic() - began,
        )

    async def _outcome(self, trial: Trial) -> Finding:
        """Makes the trial again after each fault that the next run can be spared."""
        while not (obstacle := self._obstacle(trial)):
            if trial.point not in self._findings:
                self._on_trial(trial.point)
            allowed = self._declarations.games, self._declarations.leagues
            keeps_run = False
            try:
                run = await self._run_for(trial)
                remark = await trial.make(run)
                run.relay.stop_meddling()
                keeps_run = not trial.ends_run
                return Finding("pass", remark or "")
            except Fault as fault:
                point = fault.point or trial.point
                self._fail(point, fault)
                if point is trial.point and point is not Point.ANSWERS:
                    return self._findings[point]
            except Undeclared:
                if allowed == (self._declarations.games, self._declarations.leagues):
                    return Finding("unfinished", "The private platform refused what the client had declared.")
            except Skipped as why:
                return Finding("skipped", str(why))
            except Unfinished as why:
                return Finding("unfinished", str(why))
            finally:
                if not keeps_run:
                    await self._end_run()
        return obstacle

    def _obstacle(self, trial: Trial) -> Finding | None:
        failed = [point for point in (Point.JOIN, *trial.needs) if point in self._faults]
        if self._lost_runs >= _MOST_LOST_RUNS:
            failed.append(Point.ANSWERS)
        if not self._declarations.games:
            failed.append(Point.ABILITIES)
        if trial.tournament is tournaments.league and self._declarations and not self._declarations.leagues:
            return Finding("skipped", "It does not declare leagues.")
        return _blocked_by(failed[0]) if failed else None

    async def _run_for(self, trial: Trial) -> Run:
        setup = trial.tournament(self._declarations.games)
        if self._run is None or setup != self._run.setup:
            await self._end_run()
            starting = started(self._options, self._venue, setup, self._declarations, self._coverage)
            self._run = await self._stack.enter_async_context(starting)
            await self._run.begin()
        return self._run

    async def _end_run(self) -> None:
        self._run = None
        await self._stack.aclose()

    def _fail(self, point: Point, fault: Fault) -> None:
        if fault.kind and point in (Point.ANSWERS, Point.LEGAL):
            self._coverage.failed.add(fault.kind)
        self._lost_runs += point is Point.ANSWERS
        faults = self._faults.setdefault(point, [])
        faults.append(str(fault))
        # What it printed is kept from the first.
        output = self._findings[point].output if len(faults) > 1 else ()
        output = output or (self._run.process.last_lines() if self._run else ())
        self._findings[point] = Finding(
            "fail", "\n".join(list(dict.fromkeys(faults))[:_MOST_FAULTS_TOLD]), output
        )

    def _note(self, point: Point, finding: Finding) -> None:
        """A point of several trials passes only if all do."""
        if point not in self._findings or self._findings[point].status == "pass":
            self._findings[point] = finding

    def _judge_the_whole(self) -> None:
        """The points that every run bears on."""
        declared = self._declarations
        self._findings[Point.ABILITIES] = declared.finding() if declared else _blocked_by(Point.JOIN)
        if answers := self._findings.get(Point.ANSWERS):
            if self._lost_runs >= _MOST_LOST_RUNS:
                answers = _blocked_by(Point.ANSWERS)
            elif answers.status == "fail":
                answers = Finding("pass")
            self._note(Point.LEGAL, answers)


def _blocked_by(point: Point) -> Finding:
    return Finding("skipped", f"It must pass {point.id} first.")

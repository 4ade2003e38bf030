"""poque arena: is this strategy better than that one?"""

import math
import secrets
import sys
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from poque.arena.league import LeagueResult, play_league
from poque.arena.match import Result
from poque.arena.players import load_players
from poque.arena.plot import plot as draw_plot
from poque.arena.pool import cores, play_match, play_ring
from poque.arena.ring import RingResult
from poque.cli.play.arena_debugging import FaultLog, HandLog
from poque.cli.play.running import BOT, Seed, progress, running_bots
from poque.cli.render.arena import figures, result_lines
from poque.cli.render.output import Json, note, print_json, saving, say
from poque.cli.study.games import Rules, chosen_game
from poque.errors import BadInput
from poque.rules.games import GAMES, Game
from poque.words import plain

R = TypeVar("R", Result, LeagueResult, RingResult)

MOST_HANDS = 10_000_000
MOST_EXPORTED_HANDS = 1_000_000  # so that `poque replay` takes the file
_PANEL = "Debugging"


def command(
    first: Annotated[str, typer.Argument(metavar="BOT", help=BOT)],
    second: Annotated[str, typer.Argument(metavar="OPPONENT", help="The same, for the other seat.")],
    game: Annotated[str, typer.Option(help="The game to play; see `poque games`.")],
    others: Annotated[
        list[str] | None, typer.Argument(metavar="[MORE]...", help="Any more, to sit at the same table.")
    ] = None,
    hands: Annotated[
        int, typer.Option(help="Where each deal is played from every seat, it is rounded up to whole deals.")
    ] = 10_000,
    league: Annotated[
        bool,
        typer.Option(
            "--league", help="Play as a league does: fresh deals, one instance of a bot, and its hooks."
        ),
    ] = False,
    rule: Rules = None,
    seed: Seed = None,
    jobs: Annotated[int | None, typer.Option(help="How many processes play. Default: one a core.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE.svg", help="Draw the running result.")] = None,
    show: Annotated[
        bool, typer.Option("--show", help="Tell every hand, with all the cards.", rich_help_panel=_PANEL)
    ] = False,
    histories: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.phhs", help="Save every hand, for `poque replay`.", rich_help_panel=_PANEL
        ),
    ] = None,
    record: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Save faulty turns here, for `Turn.load`.", rich_help_panel=_PANEL),
    ] = None,
    as_json: Json = False,
) -> None:
    """Play strategies at one table, with stacks of 100 least bets: duplicate deals, or as in a league."""
    chosen, pair, names = chosen_game(game, rule), (first, second), (first, second, *(others or ()))
    seats = len(names)
    if others:
        _check_ring(chosen, seats, league=league, plot=plot)
    if not seats < hands <= MOST_HANDS:
        raise BadInput(
            f"--hands is from {2 * seats}, the fewest that give an interval, to {MOST_HANDS:,}, not {hands}."
        )
    deals = math.ceil(hands / seats)
    if jobs is not None and jobs < 1:
        raise BadInput(f"--jobs is at least 1, not {jobs}.")
    if plot:
        _check_output(plot, ".svg", "the plot is an SVG picture")
    if histories:
        _check_output(histories, ".phhs", "it will hold many hands")
        if hands > (most := MOST_EXPORTED_HANDS // seats * seats):
            raise BadInput(f"--histories takes at most {most:,} hands, not {hands:,}.")
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    opponents = f"{', '.join(names[1:-1])} and {names[-1]}" if others else second
    title = f"{first} against {opponents} at {' '.join([chosen.name, *(rule or [])])}"

    faults = FaultLog(names, record)
    result: Result | LeagueResult | RingResult
    with ExitStack() as stack:
        shown_on = (sys.stderr if as_json else sys.stdout) if show else None
        saved_in = stack.enter_context(saving(histories)) if histories else None
        watcher = HandLog(f"{title}, seed {seed}", shown_on, saved_in).see if show or histories else None
        stack.enter_context(running_bots(as_json=as_json))
        if league:
            in_league = play_league(chosen, pair, hands=hands, seed=seed, watcher=watcher, warn=note)
            result = _gather(LeagueResult(), in_league, hands, faults, bar=not show)
        else:
            _check_for_duplicate(names)
            jobs = min(jobs or cores(), cores())
            if others:
                in_ring = play_ring(chosen, names, deals=deals, seed=seed, jobs=jobs, watcher=watcher)
                result = _gather(RingResult.of(seats), in_ring, seats * deals, faults, bar=not show)
            else:
                blocks = play_match(chosen, pair, deals=deals, seed=seed, jobs=jobs, watcher=watcher)
                result = _gather(Result(), blocks, seats * deals, faults, bar=not show)

    if as_json:
        print_json(figures(result, names, seed))
    else:
        say(f"{title}: {result.hands:,} hands, seed {seed}", *result_lines(result, names))
    faults.sum_up(result.faults)
    if plot and not isinstance(result, RingResult):
        with saving(plot) as out:
            out.write(draw_plot(result, plain(f"{title}, adjusted for luck" if league else title)))


def _check_ring(game: Game, seats: int, *, league: bool, plot: Path | None) -> None:
    if seats > game.max_seats:
        named = game.name if game == GAMES[game.name] else f"{game.name} with these rules"
        raise BadInput(f"There are {seats} strategies, but {named} seats at most {game.max_seats}.")
    if league:
        raise BadInput(f"--league takes two strategies, not {seats}: a league's matches are two-handed.")
    if plot:
        raise BadInput(f"--plot takes two strategies, not {seats}: it draws one's gain from the other.")


def _check_output(file: Path, suffix: str, reason: str) -> None:
    """Before the match, so that a long one is not played in vain."""
    if file.suffix.lower() != suffix:
        raise BadInput(f"{file}: {reason}, so its name must end in {suffix}.")
    if file.is_dir():
        raise BadInput(f"{file} is a folder.")
    if not file.parent.is_dir():
        raise BadInput(f"{file}: there is no folder {file.parent}.")


def _check_for_duplicate(names: Sequence[str]) -> None:
    for player in load_players(names):
        if player.hooks.hand_ended:
            note(f"{player.name} has `hand_ended`, which is called only with --league.")


def _gather(result: R, blocks: Generator[R, None, None], hands: int, faults: FaultLog, *, bar: bool) -> R:
    with progress("Playing", hands, wanted=bar) as advance, closing(blocks):
        for block in blocks:
            result.add(block)
            faults.tell_news(result.faults)
            advance(block.hands)
    return result

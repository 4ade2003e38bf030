"""poque arena: is this strategy better than that one?"""

import math
import secrets
import sys
from contextlib import closing, redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from poque.arena.match import Result
from poque.arena.players import load
from poque.arena.plot import plot as draw_plot
from poque.arena.pool import cores, play_match
from poque.cli.render.output import Json, note, print_json, saving, say
from poque.cli.study.games import Rules, chosen_game
from poque.errors import BadInput
from poque.rules.games import Game
from poque.words import plain

MOST_HANDS = 10_000_000
FEW_HANDS = 200  # under this, rare large pots make the interval unreliable
_BOT = "A strategy's name (book, sharp, caller, random, or a plug-in) or a .py file that defines play(turn)."


def command(
    first: Annotated[str, typer.Argument(metavar="BOT", help=_BOT)],
    second: Annotated[str, typer.Argument(metavar="OPPONENT", help="The same, for the other seat.")],
    game: Annotated[str, typer.Option(help="The game to play; see `poque games`.")],
    hands: Annotated[
        int, typer.Option(help="Each deal is played twice, so an odd count is rounded up.")
    ] = 10_000,
    rule: Rules = None,
    seed: Annotated[int | None, typer.Option(help="Repeat a run. With none, one is drawn and shown.")] = None,
    jobs: Annotated[int | None, typer.Option(help="How many processes play. Default: one a core.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE.svg", help="Draw the running result.")] = None,
    as_json: Json = False,
) -> None:
    """Play duplicate deals between two strategies, two-handed, with stacks of 100 least bets."""
    chosen, names = chosen_game(game, rule), (first, second)
    if not 3 <= hands <= MOST_HANDS:
        raise BadInput(
            f"--hands is from 4, the fewest that give an interval, to {MOST_HANDS:,}, not {hands}."
        )
    if jobs is not None and jobs < 1:
        raise BadInput(f"--jobs is at least 1, not {jobs}.")
    if plot:
        _check_plot_file(plot)
    with redirect_stdout(sys.stderr):
        for name in names:
            load(name)
    seed = secrets.randbelow(1_000_000) if seed is None else seed

    result = _play(chosen, names, deals=(hands + 1) // 2, seed=seed, jobs=min(jobs or cores(), cores()))
    title = f"{first} against {second} at {' '.join([chosen.name, *(rule or [])])}"
    if as_json:
        figures = {"hands": result.hands, "win_rate": result.win_rate, "ci95": result.ci95, "seed": seed}
        faults = [asdict(each) for each in result.faults]
        print_json(figures | {"verdict": verdict(result, names), "faults": faults})
    else:
        say(
            f"{title}: {result.hands:,} hands, seed {seed}",
            f"Win rate: {result.win_rate:+,.1f} ± {result.ci95:,.1f} least bets per 100 hands (95% interval)",
            verdict(result, names),
        )
    _report_faults(result, names)
    if plot:
        with saving(plot) as out:
            out.write(draw_plot(result, plain(title)))


def verdict(result: Result, names: tuple[str, str]) -> str:
    if result.hands < FEW_HANDS:
        return f"Too few hands to tell: play at least {FEW_HANDS}."
    if result.winner is not None:
        return f"{names[0]} is {'worse' if result.winner else 'better'} than {names[1]}."
    if not result.ci95:
        return "No difference: they broke even on every deal."
    if abs(result.win_rate) < result.ci95 / 4:
        return "Too close to call."
    # Twice the count at which the interval would just clear zero gives four chances in five.
    needed = 2 * result.hands * (result.ci95 / result.win_rate) ** 2
    needed = round(needed, 1 - int(math.log10(needed)))
    return f"Too close to call. A gap of this size needs about {needed:,.0f} hands."


def _check_plot_file(file: Path) -> None:
    """Before the match, so that a long one is not played in vain."""
    if file.suffix.lower() != ".svg":
        raise BadInput(f"{file}: the plot is an SVG picture, so its name must end in .svg.")
    if file.is_dir():
        raise BadInput(f"{file} is a folder.")
    if not file.parent.is_dir():
        raise BadInput(f"{file}: there is no folder {file.parent}.")


def _play(game: Game, names: tuple[str, str], *, deals: int, seed: int, jobs: int) -> Result:
    result, console = Result(), Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with (
        Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress,
        closing(play_match(game, names, deals=deals, seed=seed, jobs=jobs)) as blocks,
    ):
        task = progress.add_task("Playing", total=2 * deals)
        for block in blocks:
            result.add(block)
            progress.advance(task, block.hands)
    return result


def _report_faults(result: Result, names: tuple[str, str]) -> None:
    for name, faults in zip(names, result.faults, strict=True):
        if faults.first:
            note(
                f"{name} lost {faults.errors + faults.illegal:,} turns to the timeout rule "
                f"(errors: {faults.errors:,}, illegal actions: {faults.illegal:,}). The first:"
            )
            note(f"  {faults.first}")

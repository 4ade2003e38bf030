"""`poque bot`: seats a bot from a Python file."""

import gc
import re
import signal
import sys
from bdb import BdbQuit
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from linecache import getlines
from pathlib import Path
from typing import Annotated

import typer

from poque.cli.play import find_tournament
from poque.cli.play import practice as practising
from poque.cli.play.bot_faults import FaultTeller
from poque.cli.play.bot_log import Log, StayLog, Telling
from poque.cli.play.find_tournament import Place
from poque.cli.play.main_thread import run_aside
from poque.cli.render.output import Json, note
from poque.client import Client, Strategy, debugger
from poque.client.abilities import own_abilities
from poque.client.files import load_strategy
from poque.client.lanes import Lanes
from poque.client.player import Player
from poque.client.seat import entered
from poque.client.stay import Stay
from poque.errors import BadInput
from poque.v1 import tournament_pb2 as api
from poque.v1.account_pb2 import Account

_BREAKPOINT = re.compile(r"^[^#]*\b(breakpoint|set_trace)\(")


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.py", help="It defines `play(turn)`.")],
    wanted: find_tournament.Wanted = None,
    stay: Annotated[
        bool,
        typer.Option("--stay", help="Play every tournament that the account is entered in, until stopped."),
    ] = False,
    accept_challenges: Annotated[
        bool, typer.Option("--accept-challenges", help="With --stay, play whoever challenges it.")
    ] = False,
    show: Annotated[bool, typer.Option("--show", help="Tell every hand as it is played.")] = False,
    record: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Save the turns that the bot loses, for `Turn.load`."),
    ] = None,
    seen: find_tournament.Seen = None,
    cut: find_tournament.Cuts = True,
    json: Json = False,
    practice: find_tournament.Practice = False,
    game: find_tournament.PracticeGame = None,
    players: find_tournament.Players = None,
    against: find_tournament.Against = None,
    seed: find_tournament.Seed = None,
    install_redis: find_tournament.InstallRedis = False,
) -> None:
    """Register a bot for a tournament, and play it until it has its place. With --stay, play them all."""
    find_tournament.check_options(
        wanted,
        practice=practice,
        game=game,
        players=players,
        against=against,
        seed=seed,
        install_redis=install_redis,
    )
    if stay and practice:
        raise BadInput("Give --stay or --practice, not both: practice is one tournament.")
    if accept_challenges and not stay:
        raise BadInput("--accept-challenges needs --stay.")
    name = bot_name(file)
    telling = Telling(FaultTeller(file, record), hands=show, json=sys.stdout if json else None, seed=seed)
    if json:
        # For good: what the bot prints must not spoil the output, even as the program ends.
        sys.stdout = sys.stderr

    with ExitStack() as stack:
        stack.push(_end_on_quit)
        strategy = load(file, seed)
        lanes = Lanes(lent=True)
        player = stack.enter_context(Player(strategy, lanes, cut=cut and seed is None, seen=seen))
        if stay:
            client = _staying_client(stack, wanted, name)
            staying = Stay(client, player, StayLog(replace(telling, news=False), client), seen=seen)
            work = partial(staying.run, accept_challenges=accept_challenges)
        else:
            if practice:
                plan = practising.plan_for(wanted, game, players, against, pace="fast")
                if any(map(_BREAKPOINT.search, getlines(str(file)))):
                    note(f"{file} has a breakpoint, so each turn may take an hour.")
                    plan = practising.unhurried(plan)
                finding = practising.place(
                    plan, Account(name=name, bot=True), seed, install_redis=install_redis
                )
            else:
                finding = find_tournament.public_place(wanted, bot_name=name)
            work = partial(_play, player, stack.enter_context(finding), telling)
        run_aside(work, player, lanes, clean_up=stack.close)


def play_file(
    file: Path, strategy: Strategy, place: Place, *, show: bool = False, record: Path | None = None
) -> api.Entry:
    """For a command that tells the result itself. Faults, and then the counts, go to standard error."""
    debugger.install()
    log = Log(Telling(FaultTeller(file, record), hands=show, news=False), place)
    with ExitStack() as stack:
        stack.push(_end_on_quit)
        player = stack.enter_context(Player(strategy, Lanes(), cut=True, seen=None))
        outcome = player.sit(place.client, place.tournament.id, log)
    note(log.counts)
    return outcome.entry


def bot_name(file: Path) -> str:
    return "".join(char for char in file.stem if char.isprintable()).strip()[:64] or "bot"


def load(file: Path, seed: int | None = None) -> Strategy:
    debugger.install()
    if seed is not None:
        from poque.arena.match import seed_globals  # NumPy is slow to import

        seed_globals(str(seed))
    return load_strategy(file, warn=note)


def _play(player: Player, place: Place, telling: Telling) -> None:
    outcome = player.sit(place.client, place.tournament.id, log := Log(telling, place))
    if not player.closed.is_set():
        log.tell_result(outcome)


def _staying_client(stack: ExitStack, wanted: str | None, name: str) -> Client:
    """To be stopped, by Ctrl-C or by a service manager, is how a bot that stays on ends well."""
    if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    stack.enter_context(suppress(KeyboardInterrupt))
    # Python's own thresholds. Each seat leaves cycles behind, which would pile up under the command line's.
    gc.set_threshold(700, 10, 10)
    if wanted is None:
        return stack.enter_context(find_tournament.own_client(name))
    place = stack.enter_context(find_tournament.public_place(wanted, bot_name=name))
    entered(place.client, place.tournament.id, own_abilities(leagues=True))
    return place.client


def _end_on_quit(_kind: object, error: BaseException | None, _trace: object) -> None:
    if isinstance(error, BdbQuit):
        raise typer.Abort

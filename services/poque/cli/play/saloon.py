"""`poque saloon`: a private platform, a table of house bots, and a link to the one free seat."""

import sys
import threading
from collections import Counter
from itertools import cycle, islice
from typing import Annotated

import typer

from poque.cli.options import InstallRedis
from poque.cli.request import request
from poque.client import Client
from poque.operations.launcher import Platform
from poque.plan import Plan, make_plan
from poque.rules.games import named_game
from poque.v1.account_pb2 import ROLE_DIRECTOR, Account, CreateAccountsRequest
from poque.v1.director_pb2 import CreateTournamentRequest
from poque.wire.plan import plan_to_proto

# Sound players fold most hands, so a caller keeps the table lively.
_COMPANY = ("book", "caller", "sharp")
# Short levels, for a game that ends in one sitting.
_LEVEL_MS = 3 * 60_000


def command(
    game: Annotated[str, typer.Option(help="One of those that `poque games` lists.")] = "draw-1895",
    name: Annotated[str, typer.Option(help="What the table calls you.")] = "Stranger",
    install_redis: InstallRedis = False,
) -> None:
    """Take a seat in your browser against house bots. Nothing is kept once you stop it."""
    plan = saloon_plan(game)
    print("Opening the saloon...", file=sys.stderr)
    try:
        with Platform(None, install_redis=install_redis) as platform:
            with Client(platform.address, platform.director_token) as director:
                link = invite(director, platform.web, plan, name)
            print("Open this link to take your seat. The cards are dealt when you arrive.", file=sys.stderr)
            print(link, flush=True)
            print("Ctrl-C closes the saloon.", file=sys.stderr)
            threading.Event().wait()
    except KeyboardInterrupt:
        print("The saloon is closed.", file=sys.stderr)


def saloon_plan(game: str) -> Plan:
    """One table, which is full, and so starts, when its one person registers."""
    seats = named_game(game, {}).default_seats
    return make_plan(
        {
            "name": "The Saloon",
            "game": game,
            "pace": "human",
            "schedule": {"when_full": True},
            "entries": {"most": seats},
            "house_bots": {"counts": Counter(islice(cycle(_COMPANY), seats - 1))},
            "structure": {"level_ms": _LEVEL_MS, "break_every": 0},
            "prizes": {"buy_in": 10},
        }
    )


def invite(director: Client, web: str, plan: Plan, name: str) -> str:
    """The guest is a director too, so that he can pause his own game."""
    guest = Account(name=name, tag="saloon", role=ROLE_DIRECTOR)
    token = director.accounts.CreateAccounts(CreateAccountsRequest(accounts=[guest])).accounts[0].token
    asked = request(CreateTournamentRequest, settings=plan_to_proto(plan))
    tournament = director.director.CreateTournament(asked).tournament
    return f"{web.rstrip('/')}/#token={token}&tournament={tournament.id}&register"

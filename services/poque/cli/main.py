"""The entry point. Only the chosen command's module is imported, so that offline commands start quickly."""

import gc
import importlib
import os
import sys
from typing import Annotated

import typer

from poque.errors import BadInput, Refusal

# Each is a module of its panel's package, with a function `command`, or a Typer `app` of subcommands.
COMMANDS = {
    "Run the platform": {
        "demo": "Play a tournament of bots on a private platform.",
        "up": "Run the whole platform in the foreground.",
        "link": "Print a link that signs the director in.",
        "serve": "Run one service.",
        "status": "Say what is up and what is wrong.",
        "notices": "Test the notices to the club's chat or mail.",
        "backup": "Save everything that the platform holds to a file.",
        "restore": "Load a backup into an empty platform.",
        "salvage": "Go on with what can be read of damaged data.",
        "credentials": "Make the credentials that the services need.",
        "redis": "Find the Redis server that the platform will use.",
    },
    "Organise": {
        "tournament": "Create, follow and direct tournaments.",
        "series": "Follow and direct recurring tournaments.",
        "calendar": "Print the address of the calendar of coming events.",
        "season": "Keep a season's standings, and bring in past results.",
        "roster": "Check and import lists of players.",
        "account": "Manage accounts and their tokens.",
        "fair-play": "List pairs of players between whom chips flowed oddly.",
        "ratings": "Show the ratings of players and bots.",
    },
    "Play": {
        "saloon": "Take a seat in your browser against house bots.",
        "play": "Play at a prompt.",
        "chat": "Say, read and moderate a tournament's chat.",
        "bot": "Seat a bot from a Python file.",
        "faults": "List your timeouts and refused actions.",
        "hands": "Save the hands that you have played.",
        "challenge": "Play an unrated match against a bot or a house strategy.",
        "opponents": "List who can be challenged.",
        "acpc": "Seat an ACPC agent in a league.",
        "arena": "Measure one strategy against another.",
        "exploit": "Find what beats a strategy, and by how much.",
        "client-check": "Hold a client in any language to the rules of the stream.",
        "protos": "Write out the API's definitions, for a client in any language.",
    },
    "Study": {
        "games": "Explain the games.",
        "eval": "Rank hands.",
        "odds": "Give each hand's equity.",
        "replay": "Replay hand histories under the rules.",
        "verify": "Check exported hands against the dealer's commitments.",
    },
}
PACKAGES = {"Run the platform": "operate", "Organise": "organise", "Play": "play", "Study": "study"}

# The platform's processes need these, and Windows has neither.
_UNIX_MODULES = ("fcntl", "resource")
_NEEDS_UNIX = (
    "This needs the platform itself, which runs only on Linux and macOS, or under WSL. On Windows you can "
    "use `poque arena`, and play on a server that POQUE_ADDRESS names."
)
_NEEDS_TOKEN = "Set POQUE_TOKEN to your token. A director gives you one, or `poque account sign-up` does."


def build(chosen: str | None) -> typer.Typer:
    app = typer.Typer(
        help="Tournaments of poker, from twenty-card to hold'em.",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
    )
    app.callback()(_options)
    for panel, commands in COMMANDS.items():
        for name, summary in commands.items():
            if name != chosen:
                app.command(name, help=summary, rich_help_panel=panel)(lambda: None)
                continue
            module = importlib.import_module(f"poque.cli.{PACKAGES[panel]}.{name.replace('-', '_')}")
            if hasattr(module, "app"):
                app.add_typer(module.app, name=name, help=summary, no_args_is_help=True)
            else:
                app.command(name)(module.command)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version  # slow to import

        print(f"poque {version('poque')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Those that come before any command."""


def main() -> None:
    # Our young objects are short-lived and free of cycles, so frequent collections find nothing.
    gc.set_threshold(20_000, 20, 20)
    # gRPC's own notes on lost connections would break into what we print.
    os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
    chosen = next((word for word in sys.argv[1:] if word != "--"), None)
    try:
        build(chosen)(prog_name="poque")
    except BadInput as error:
        _fail(error, status=2)
    except Refusal as refusal:
        if refusal.reason == "TOKEN_MISSING":
            _fail(BadInput(_NEEDS_TOKEN), status=1)
        _fail(refusal, status=2 if refusal.code.name == "INVALID_ARGUMENT" else 1)
    except ModuleNotFoundError as error:
        if error.name not in _UNIX_MODULES:
            raise
        _fail(BadInput(_NEEDS_UNIX), status=2)
    except BrokenPipeError:
        # The reader has left, as `head` does. Keep Python from complaining as it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _fail(error: Exception, *, status: int) -> None:
    text = "".join(char if char.isprintable() or char == "\n" else repr(char)[1:-1] for char in str(error))
    print(f"poque: {text}", file=sys.stderr)
    sys.exit(status)

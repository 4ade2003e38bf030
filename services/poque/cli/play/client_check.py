"""`poque client-check`: holds a client in any language to the rules of the stream."""

from typing import Annotated

import typer

from poque.cli.options import InstallRedis
from poque.cli.render.client_check import report_lines
from poque.cli.render.output import Json, note, print_json, say
from poque.client_check.check import check_client
from poque.client_check.options import PATIENCE_S, TIME_LIMIT_S, Options
from poque.client_check.points import Point, named_point
from poque.client_check.process import require_program
from poque.errors import BadInput
from poque.operations.launcher import Platform
from poque.rules.games import GAMES, named_game

_EXIT_STATUS = {"pass": 0, "fail": 1, "unfinished": 3}


def command(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="-- COMMAND",
            help="Starts your client. It gets POQUE_ADDRESS and POQUE_TOKEN, and a tournament's id as its "
            "last argument, or wherever you write {tournament}.",
            show_default=False,
        ),
    ] = None,
    games: Annotated[
        list[str] | None,
        typer.Option("--game", metavar="GAME", help="Only this of the games that it declares. Repeatable."),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="POINT", help="Only this point of the report. Repeatable.")
    ] = None,
    entered: Annotated[
        bool,
        typer.Option(
            "--entered", help="Enter it as from a roster, and add no id: it finds its own tournaments."
        ),
    ] = False,
    patience: Annotated[
        int, typer.Option(min=1, max=3600, metavar="SECONDS", help="Its time for a turn, or to reconnect.")
    ] = PATIENCE_S,
    time_limit: Annotated[
        int, typer.Option(min=1, max=86_400, metavar="SECONDS", help="For the whole check.")
    ] = TIME_LIMIT_S,
    show: Annotated[bool, typer.Option("--show", help="Pass on all that it prints.")] = False,
    json: Json = False,
    install_redis: InstallRedis = False,
) -> None:
    """Run a client against a private platform, and report which rules of the stream it keeps.

    Exits 0 if it passes, 1 if it fails a point, and 3 if the check could not finish.
    """
    if not words:
        raise BadInput("Give the command that starts your client, as in `poque client-check -- node bot.js`.")
    require_program(words[0])
    options = Options(
        words,
        games=list(dict.fromkeys(map(named_game, games or GAMES))),
        points=[named_point(name) for name in only] if only else tuple(Point),
        entered=entered,
        patience_s=patience,
        time_limit_s=time_limit,
        echo=show,
    )
    note("Starting a private platform.")
    # The check plays the opponents itself.
    with Platform(None, install_redis=install_redis, replicas={"bots": 0}) as platform:
        report = check_client(platform, options, lambda point: note(f"Checking {point.id}."))
    if json:
        print_json(report.as_data())
    else:
        say(*report_lines(report))
    raise typer.Exit(_EXIT_STATUS[report.result])

"""`poque acpc`: seats an agent of the Annual Computer Poker Competition in a league."""

import asyncio
import contextlib
import signal
import tempfile
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from poque.acpc.agents import Awaited, NoAgent, Started
from poque.acpc.bridge import Bridge
from poque.acpc.definition import Definition, definition_of, read_definition, scale_between
from poque.acpc.lines import Terms
from poque.cli import find
from poque.cli.play import find_tournament
from poque.cli.play.bot_faults import tell_unless_often, trouble_words
from poque.cli.render.output import Json, note, print_json, say
from poque.cli.render.stream import StreamNarrator
from poque.cli.render.tournaments import start_words
from poque.client import Seat, connect
from poque.errors import BadInput
from poque.v1 import lobby_pb2
from poque.v1 import tournament_pb2 as api
from poque.v1.event_pb2 import Event
from poque.wire.data import as_data

_ALONE = "An agent that you start yourself"


def command(
    wanted: Annotated[str, typer.Argument(metavar="LEAGUE", help="Its id or its name.")],
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="-- COMMAND",
            help="Run once for each match. The host and the port are added, unless it places {host} and "
            "{port} itself. {game} becomes a file with the game's definition.",
        ),
    ] = None,
    game_file: Annotated[
        Path | None,
        typer.Option(help="The definition that the agent plays by. The league must agree with it."),
    ] = None,
    print_game: Annotated[
        bool, typer.Option("--print-game", help="Print the league's definition, and stop.")
    ] = False,
    blank_mucked: Annotated[
        bool, typer.Option("--blank-mucked", help="Leave mucked cards out, in place of others that lose too.")
    ] = False,
    always_show: Annotated[
        bool, typer.Option("--always-show", help="Never muck the agent's own cards.")
    ] = False,
    wait: Annotated[
        int, typer.Option(min=1, max=3600, help="The seconds that an agent may take to connect.")
    ] = 300,
    name: Annotated[str, typer.Option(help="With no token, the name of the bot's account.")] = "ACPC agent",
    seen: find_tournament.Seen = None,
    cut: find_tournament.Cuts = True,
    json: Json = False,
    port: Annotated[
        int | None,
        typer.Option(
            min=0, max=65535, help="Wait here for one agent a match. 0 is any.", rich_help_panel=_ALONE
        ),
    ] = None,
    host: Annotated[
        str | None,
        typer.Option(help="By default, 127.0.0.1. Whoever connects plays as you.", rich_help_panel=_ALONE),
    ] = None,
) -> None:
    """Seat an ACPC agent, unchanged, in a league of limit or no-limit hold'em."""
    if print_game:
        with connect() as client:
            print(
                definition_of(find.tournament(client, wanted, find.not_over, find.last_played)).text, end=""
            )
        return
    if bool(words) == (port is not None):
        raise BadInput(
            "Give the agent's command after --, or else a --port for agents that you start yourself."
        )
    if host is not None and (port is None or not host.strip()):
        raise BadInput("--host takes an address of this machine, and needs --port.")
    agents_own = read_definition(game_file) if game_file else None

    with (
        find_tournament.public_place(wanted, bot_name=name) as place,
        tempfile.TemporaryDirectory() as folder,
    ):
        definition, scale = definition_of(place.tournament), 1
        if game_file and agents_own:
            scale = scale_between(definition, agents_own, game_file)
        else:
            game_file = Path(folder, "league.game")
            game_file.write_text(definition.text, "ascii")
            if not definition.is_standard and not any("{game}" in word for word in words or ()):
                _warn_of(definition)
        log = _Log()
        agents = Started(words, game_file, wait_s=wait) if words else Awaited(log.report)
        terms = Terms(place.tournament.settings.stack, scale, stands_in_for_mucked=not blank_mucked)
        bridge = Bridge(place.tournament, agents, terms, log.report)

        async def play() -> api.Entry:
            _cancel_on_sigterm()
            async with contextlib.AsyncExitStack() as stack:
                stack.push_async_callback(bridge.close)
                if isinstance(agents, Awaited):
                    server = await agents.listen(host or "127.0.0.1", port or 0)
                    stack.callback(server.close)
                    note(
                        "Waiting for an agent for each match, at {} {}.".format(
                            *server.sockets[0].getsockname()
                        )
                    )
                elif place.tournament.state == api.TOURNAMENT_STATE_REGISTERING:
                    await bridge.start_agents()
                seat = Seat(place.client, place.tournament.id, cut=cut, seen=seen, leagues=True)
                if always_show:
                    _always_show(place)
                await bridge.play(stack.enter_context(seat), log.see)
            return seat.entry

        try:
            entry = asyncio.run(play())
        except NoAgent as error:
            raise BadInput(f"{error}.") from None
        except asyncio.CancelledError:
            raise typer.Exit(128 + signal.SIGTERM) from None
        asked = lobby_pb2.GetTournamentRequest(tournament_id=place.tournament.id)
        league = place.client.lobby.GetTournament(asked).tournament

    tally = bridge.tally
    if json:
        counts = {"entrants": league.counts.entrants, "hands": tally.hands, "chips_won": tally.chips}
        print_json({**as_data(entry), **counts, "troubles": dict(log.troubles)})
    else:
        played = f"Hands: {tally.hands:,}. Chips: {tally.chips:+,}. {trouble_words(log.troubles)}"
        say(find_tournament.result_words(entry, league), played)


def _cancel_on_sigterm() -> None:
    """As Ctrl-C does, so that the agents are ended too."""
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task is not None
    signal.signal(signal.SIGTERM, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(task.cancel))


def _warn_of(definition: Definition) -> None:
    usual = (
        "blinds of 50 and 100 and stacks of 20,000"
        if definition.no_limit
        else "its usual bets, caps and stacks"
    )
    note(
        f"Note: the league is not the competition's own game, with {usual}. An agent that was built for that "
        "will misread it. --print-game shows the league's definition, and --game-file checks the agent's."
    )


def _always_show(place: find_tournament.Place) -> None:
    choices = api.StandingChoices(always_show=True)
    request = lobby_pb2.SetStandingChoicesRequest(tournament_id=place.tournament.id, choices=choices)
    place.client.lobby.SetStandingChoices(request)


class _Log:
    def __init__(self) -> None:
        self._narrator = StreamNarrator()
        self.troubles: Counter[str] = Counter()

    def see(self, event: Event) -> None:
        if event.table:
            return
        for line in self._narrator.lines(event):
            note(line)
        if (league := event.welcome.tournament).state == api.TOURNAMENT_STATE_REGISTERING:
            note(f"{event.welcome.entries[0].name} is entered. It starts {start_words(league)}.")

    def report(self, kind: str, message: str) -> None:
        self.troubles[kind] += 1
        tell_unless_often(f"{message}.", self.troubles[kind])

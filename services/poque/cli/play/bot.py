"""`poque bot`: seats a bot from a Python file."""

import contextlib
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from poque.cli.play import find_tournament
from poque.cli.render.output import Json, note, print_json, say
from poque.cli.render.stream import Narrator
from poque.cli.render.tournaments import start_words
from poque.client import Action, Strategy, Trouble, Turn, take_seat
from poque.client.files import fault_in, load_strategy
from poque.v1 import lobby_pb2
from poque.v1 import tournament_pb2 as api
from poque.v1.account_pb2 import Account
from poque.v1.event_pb2 import Event
from poque.wire.data import as_data

# Each kind of trouble is told this many times, and after that only counted.
_TOLD = 3


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.py", help="It defines `play(turn)`.")],
    wanted: find_tournament.Wanted = None,
    show: Annotated[bool, typer.Option("--show", help="Tell every hand as it is played.")] = False,
    seen: find_tournament.Seen = None,
    cut: find_tournament.Cuts = True,
    json: Json = False,
    practice: find_tournament.Practice = False,
    game: find_tournament.PracticeGame = None,
    players: find_tournament.Players = None,
    against: find_tournament.Against = None,
    install_redis: find_tournament.InstallRedis = False,
) -> None:
    """Register a bot for a tournament, and play it until it has its place."""
    find_tournament.check_options(
        wanted, practice=practice, game=game, players=players, against=against, install_redis=install_redis
    )
    name = "".join(char for char in file.stem if char.isprintable()).strip()[:64] or "bot"
    # With --json, what the bot prints must not spoil the output.
    with contextlib.redirect_stdout(sys.stderr if json else sys.stdout):
        strategy = load_strategy(file)
        if practice:
            settings = find_tournament.practice_settings(game, players, against, pace="fast")
            finding = find_tournament.practice_place(
                settings, Account(name=name, bot=True), install_redis=install_redis
            )
        else:
            finding = find_tournament.public_place(wanted, bot_name=name)
        with finding as place:
            log, id = _Log(file, strategy, place, show=show), place.tournament.id
            entry = take_seat(
                place.client, id, log.play, on_event=log.see, on_trouble=log.report, cut=cut, seen=seen
            )
            tournament = place.client.lobby.GetTournament(
                lobby_pb2.GetTournamentRequest(tournament_id=id)
            ).tournament

    if json:
        counts = {"entrants": tournament.counts.entrants, "hands": log.hands, "turns": log.turns}
        print_json({**as_data(entry), **counts, "troubles": dict(log.troubles)})
    else:
        troubles = ", ".join(f"{count:,} {kind}" for kind, count in log.troubles.items())
        played = f"Hands: {log.hands:,}. Turns: {log.turns:,}. Trouble: {troubles or 'none'}."
        say(find_tournament.result_words(entry, tournament), played)


class _Log:
    """Counts what happens to the bot, and tells its author what he would want to know."""

    def __init__(self, file: Path, strategy: Strategy, place: find_tournament.Place, *, show: bool) -> None:
        self._file, self._strategy, self._place, self._shows = file, strategy, place, show
        self._narrator = Narrator()
        self.hands = self.turns = 0
        self.troubles: Counter[str] = Counter()

    def play(self, turn: Turn) -> Action:
        self.turns += 1
        return self._strategy(turn)

    def see(self, event: Event) -> None:
        self.hands += event.HasField("hand_ended")
        if self._shows or not event.table:
            for line in self._narrator.lines(event):
                note(line)
        tournament = event.welcome.tournament
        if tournament.state == api.TOURNAMENT_STATE_REGISTERING and not self._place.director:
            note(f"{event.welcome.entries[0].name} is entered. It starts {start_words(tournament)}.")
        self._place.start_on_welcome(event)

    def report(self, trouble: Trouble) -> None:
        self.troubles[trouble.kind] += 1
        told = self.troubles[trouble.kind]
        if trouble.kind == "disconnected":
            note(trouble.message)
        elif told <= _TOLD:
            cause = fault_in(self._file, trouble.error) if trouble.error else trouble.message
            more = " More of this kind will only be counted." if told == _TOLD else ""
            note(f"{cause.rstrip('.')}. The timeout rule played the turn.{more}")

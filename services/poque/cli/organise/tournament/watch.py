"""`poque tournament watch`: the tournament clock, live."""

import sys
import time
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Annotated, NamedTuple

import typer
from rich.console import Group
from rich.live import Live
from rich.text import Text

from poque.cli import chat, find
from poque.cli.find import is_league
from poque.cli.render.chat import chat_words
from poque.cli.render.output import Json, note, print_json, say
from poque.cli.render.tournaments import Which, headline, level_words, overview, progress_words, time_left
from poque.cli.request import request
from poque.client import Client, connect
from poque.errors import Code, Refusal
from poque.v1 import lobby_pb2
from poque.v1 import tournament_pb2 as api
from poque.v1.chat_pb2 import ChatLine
from poque.v1.league_pb2 import GetCrosstableResponse
from poque.wire.data import as_data
from poque.wire.states import OVER
from poque.words import plain

_READING_S = 1.0
_FRAMES_A_READING = 4
_LINES_SHOWN = 8
_FACES = {
    "0": ("┏━┓", "┃ ┃", "┗━┛"),
    "1": ("╺┓ ", " ┃ ", "╺┻╸"),
    "2": ("╺━┓", "┏━┛", "┗━╸"),
    "3": ("╺━┓", " ━┫", "╺━┛"),
    "4": ("╻ ╻", "┗━┫", "  ╹"),
    "5": ("┏━╸", "┗━┓", "╺━┛"),
    "6": ("┏━╸", "┣━┓", "┗━┛"),
    "7": ("╺━┓", "  ┃", "  ╹"),
    "8": ("┏━┓", "┣━┫", "┗━┛"),
    "9": ("┏━┓", "┗━┫", "╺━┛"),
    ":": (" ", ":", " "),
}


class _Reading(NamedTuple):
    tournament: api.Tournament
    # A league's.
    scores: GetCrosstableResponse | None
    read_at: float
    new_lines: list[ChatLine]


def watch(
    which: Which,
    with_chat: Annotated[bool, typer.Option("--chat", help="Show the chat too.")] = False,
    json: Json = False,
) -> None:
    """Show the clock, or a league's leaders, until the end. With --json, print a line for each change."""
    client = connect()
    first = find.tournament(client, which)
    if json or not sys.stdout.isatty():
        _print_changes(_readings(client, first, with_chat=with_chat), json=json)
        return
    shown: deque[Text] = deque(maxlen=_LINES_SHOWN)
    with Live(auto_refresh=False) as live:
        for tournament, scores, read_at, lines in _readings(client, first, with_chat=with_chat):
            shown += [Text(plain(chat_words(line))) for line in lines]
            for _ in range(1 if tournament.state in OVER else _FRAMES_A_READING):
                clock = frame(tournament, round((time.monotonic() - read_at) * 1000), scores)
                live.update(Group(clock, *shown), refresh=True)
                time.sleep(_READING_S / _FRAMES_A_READING)


def frame(tournament: api.Tournament, since_ms: int, scores: GetCrosstableResponse | None = None) -> Group:
    heading, *rest = (Text(plain(line)) for line in overview(tournament, since_ms, scores))
    heading.stylize("bold")
    if scores or tournament.state in OVER or tournament.state == api.TOURNAMENT_STATE_REGISTERING:
        return Group(heading, *rest)
    figure, _, unit = time_left(tournament, since_ms).replace(",", "").partition(" ")
    rows = [" ".join(_FACES[sign][row] for sign in figure) for row in range(3)]
    rows[2] += f" {unit}"
    return Group(heading, Text(), *(Text(f"  {row}", style="bold yellow") for row in rows), *rest)


def _print_changes(readings: Iterable[_Reading], *, json: bool) -> None:
    told = None
    for tournament, scores, _, lines in readings:
        level, counts = tournament.clock.level, tournament.counts
        news = (
            tournament.state,
            _tenths_played(tournament) if is_league(tournament) else level.number,
            counts.players_left,
            counts.entrants,
            tournament.announcement.text,
        )
        if news != told and json:
            print_json(as_data(tournament))
        elif news != told and (told is None or tournament.state in OVER):
            say(*overview(tournament, scores=scores), "")
        elif news != told and told:
            said = f" The director says: {news[-1]}" if news[-1] != told[-1] else ""
            stands = f"Level {level.number}: {level_words(level)}. {counts.players_left:,} in"
            say(f"{headline(tournament)}. {progress_words(tournament) if scores else stands}.{said}")
        told = news
        for line in lines:
            if json:
                print_json({"chat": as_data(line)})
            else:
                say(chat_words(line))
        if tournament.state not in OVER:
            time.sleep(_READING_S)


def _tenths_played(league: api.Tournament) -> int:
    return 10 * league.counts.hands // max(1, league.counts.tables_at_start * league.settings.league.hands)


def _readings(client: Client, tournament: api.Tournament, *, with_chat: bool) -> Iterator[_Reading]:
    """A clock on the wall outlasts a restart."""
    read_at, lost, scores = time.monotonic(), False, find.scores(client, tournament)
    lines, after = chat.lines(client, tournament.id)[-_LINES_SHOWN:] if with_chat else [], 0
    while True:
        yield _Reading(tournament, scores, read_at, lines)
        lines, after = [], lines[-1].number if lines else after
        if tournament.state in OVER:
            return
        try:
            asked = request(lobby_pb2.GetTournamentRequest, tournament_id=tournament.id)
            tournament = client.lobby.GetTournament(asked).tournament
            read_at, lost, scores = time.monotonic(), False, find.scores(client, tournament)
            lines = chat.lines(client, tournament.id, after=after) if with_chat else []
        except Refusal as refusal:
            if refusal.code is not Code.UNAVAILABLE:
                raise
            if not lost:
                note("The platform does not answer. Trying again.")
            tournament.clock.running, lost = False, True

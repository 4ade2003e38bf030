"""`poque challenge`: an unrated match against a willing bot or a house strategy."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Annotated

import typer

from poque.cli import find
from poque.cli.play.bot import bot_name, load, play_file
from poque.cli.play.find_tournament import Place, own_client
from poque.cli.play.opponents import opponent_named
from poque.cli.render.leagues import standing_lines, verdict_words
from poque.cli.render.output import Json, note, print_json, say, stdout_to_stderr
from poque.cli.request import request
from poque.cli.study.games import Rules, chosen_game, overrides_in
from poque.client import Client
from poque.client.abilities import own_abilities
from poque.errors import Code, Refusal
from poque.plan.league import BLOCK_HANDS
from poque.v1 import challenge_pb2 as api
from poque.v1.game_pb2 import GameChoice
from poque.v1.league_pb2 import GetCrosstableResponse, LeagueStanding
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_CANCELLED, Tournament, TournamentState
from poque.wire.crosstable import is_clear
from poque.wire.data import as_data, enum_word

_REPEATS, _PAUSE_S = 3, 1


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.py", help="Your bot. It defines `play(turn)`.")],
    wanted: Annotated[
        str, typer.Argument(metavar="OPPONENT", help="A name or an id from `poque opponents`.")
    ],
    game: Annotated[str, typer.Option(help="The game to play; see `poque games`.")],
    hands: Annotated[
        int | None,
        typer.Option(min=BLOCK_HANDS, help="By default 1,000, or the operator's limit if that is less."),
    ] = None,
    stack: Annotated[
        int | None, typer.Option(min=2, help="Each hand's stack, in least bets. By default 100.")
    ] = None,
    rule: Rules = None,
    show: Annotated[bool, typer.Option("--show", help="Tell every hand as it is played.")] = False,
    record: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Save the turns that the bot loses, for `Turn.load`."),
    ] = None,
    json: Json = False,
) -> None:
    """Play an unrated match now, against a willing bot or a house strategy."""
    choice = GameChoice(name=chosen_game(game, rule).name, rules=overrides_in(rule))
    asked = request(
        api.CreateChallengeRequest,
        game=choice,
        hands=hands or 0,
        stack=stack or 0,
        abilities=own_abilities(leagues=True),
    )
    with stdout_to_stderr() if json else nullcontext():
        strategy = load(file)
        with own_client(bot_name(file)) as client:
            opponent = opponent_named(client, wanted)
            asked.opponent_id = opponent.player_id
            with _made(client, asked) as match:
                length = match.settings.league.hands
                note(f"Playing {length:,} hands of {choice.name} against {opponent.name} ({match.id}).")
                play_file(file, strategy, Place(client, match), show=show, record=record)
            match, scores = find.tournament(client, match.id), find.crosstable(client, match.id)

    if json:
        print_json(_as_data(match, opponent, scores))
    else:
        say(*standing_lines(scores), "", _verdict(match, scores))
    if match.state == TOURNAMENT_STATE_CANCELLED:
        raise typer.Exit(1)


@contextmanager
def _made(client: Client, asked: api.CreateChallengeRequest) -> Iterator[Tournament]:
    """A match that this program leaves is cancelled, so that it holds no one's place."""
    match = _created(client, asked)
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield match
    except BaseException:
        with suppress(Refusal):
            client.challenges.CancelChallenge(api.CancelChallengeRequest(tournament_id=match.id))
            note("The challenge is cancelled.")
        raise
    finally:
        signal.signal(signal.SIGTERM, before)


def _created(client: Client, asked: api.CreateChallengeRequest) -> Tournament:
    """A request that got no answer may have made the match, and a repeat finds it."""
    for _ in range(_REPEATS):
        try:
            return client.challenges.CreateChallenge(asked).tournament
        except Refusal as refusal:
            if refusal.code is not Code.UNAVAILABLE:
                raise
            time.sleep(_PAUSE_S)
    return client.challenges.CreateChallenge(asked).tournament


def _sides(scores: GetCrosstableResponse) -> list[LeagueStanding]:
    """The challenger first."""
    return sorted(scores.standings, key=lambda each: each.entry)


def _verdict(match: Tournament, scores: GetCrosstableResponse) -> str:
    if match.state == TOURNAMENT_STATE_CANCELLED:
        return f"The challenge was cancelled. {match.state_reason}".strip()
    own, other = _sides(scores)
    verdict = verdict_words(own.score, own.name, other.name)
    return verdict if is_clear(own.score) else f"{verdict} More hands may tell them apart."


def _as_data(match: Tournament, opponent: api.Opponent, scores: GetCrosstableResponse) -> dict[str, object]:
    own, other = _sides(scores)
    figures = as_data(own.score)
    return {
        "id": match.id,
        "state": enum_word(TournamentState.DESCRIPTOR, match.state),
        "reason": match.state_reason,
        "opponent": opponent.name,
        "opponent_id": opponent.player_id,
        **(figures if own.HasField("score") else dict.fromkeys(figures) | {"hands": 0}),
        "timeouts": own.timeouts,
        "refused": own.refused,
        "opponent_timeouts": other.timeouts,
        "opponent_refused": other.refused,
    }

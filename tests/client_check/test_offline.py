"""What needs no platform: the rules that are cited, declarations, options, and the end of a process."""

import asyncio
import os
import re
import sys
from pathlib import Path

import psutil
import pytest
from google.protobuf.unknown_fields import UnknownFieldSet

from poque.cli.play.client_check import command
from poque.client_check.declarations import Declarations
from poque.client_check.kinds import Kind
from poque.client_check.meddling import with_unknown_events
from poque.client_check.options import Options
from poque.client_check.points import RULES_PAGE, Point
from poque.client_check.process import running
from poque.errors import BadInput
from poque.rules.games import GAMES
from poque.v1.game_pb2 import Abilities
from poque.v1.play_pb2 import PlayResponse
from tests.client_check.checking import STUBBORN
from tests.platform import still_running, wait_for

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("point", Point)
def test_each_rule_is_stated_in_those_words_under_that_number(point):
    rules = (ROOT / RULES_PAGE).read_text("utf-8").partition("## The rules of the stream")[2]
    rule = re.search(rf"^{point.rule.number}\. (.*(\n +.*)*)", rules, re.MULTILINE)[1]
    unmarked = re.sub(r"\*\*|\[|\]\(.*?\)", "", rule)
    assert point.rule.text in " ".join(unmarked.split())


def test_the_page_lists_every_point_with_its_rule_and_every_kind():
    page = (ROOT / "docs/client-check.md").read_text("utf-8")
    listed = re.findall(r"^\| `([a-z-]+)` \|.*\| (\d+) \|$", page, re.MULTILINE)
    assert listed == [(point.id, str(point.rule.number)) for point in Point]
    assert [kind for kind in Kind if f"`{kind.id}`" not in page] == []


@pytest.mark.parametrize(
    ("register", "join", "status", "words", "games"),
    [
        ({"any_game": True}, {"games": list(GAMES)}, "pass", "It declared 25 games.", ["bluff", "razz"]),
        ({}, {}, "pass", "It declared 14 games.", ["bluff"]),
        ({"any_game": True}, {}, "fail", "but a later Join declared 14 games", ["bluff"]),
        ({"leagues": True}, {}, "fail", "Register declared 14 games, and leagues, but", ["bluff"]),
        ({"games": ["Razz"]}, {"games": ["Razz"]}, "fail", "no game called Razz", []),
        ({"games": ["holdem"]}, {"games": ["holdem"]}, "fail", "holdem, and none that --game names", []),
    ],
)
def test_the_check_keeps_to_what_every_call_declared(register, join, status, words, games):
    declarations = Declarations([GAMES["bluff"], GAMES["razz"]])
    declarations.note("Register", Abilities(**register))
    declarations.note("Join", Abilities(**join))
    assert declarations.finding().status == status and words in declarations.finding().detail
    assert [game.name for game in declarations.games] == games and not declarations.leagues


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (Options(["bot", "{other}"]), ["bot", "{other}", "ID"]),
        (Options(["bot", "--in={tournament}", "{address}", "{token}"]), ["bot", "--in=ID", "HOST", "TOKEN"]),
        (Options(["bot"], entered=True), ["bot"]),
    ],
)
def test_the_command_is_told_where_to_play(options, words):
    assert options.command_for("ID", "HOST", "TOKEN") == words


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "Give the command"),
        ({"words": [""]}, "cannot be started"),
        ({"words": ["x" * 5000]}, "cannot be started"),
        ({"words": ["node bot.js"]}, "not in quotes"),
        ({"words": [__file__]}, "put its interpreter first"),
        ({"words": ["sh"], "games": ["holdum"]}, "Did you mean 'holdem'"),
        ({"words": ["sh"], "only": ["curser"]}, "Did you mean 'cursor'"),
        ({"words": ["sh"], "only": ["?"]}, "The points are join, abilities"),
    ],
)
def test_bad_input_is_refused_before_a_platform_is_started(given, message, capsys):
    with pytest.raises(BadInput, match=message):
        command(**given)
    assert capsys.readouterr().err == ""


def test_the_unknown_events_are_unknown_to_todays_protos():
    [edited] = with_unknown_events(PlayResponse(events=[{"turn": {"id": "1.1"}}], cursor="c"))
    event, news, turn = PlayResponse.FromString(edited.SerializeToString()).events
    assert event.WhichOneof("kind") is news.tournament.WhichOneof("kind") is None
    assert [len(UnknownFieldSet(each)) for each in (event, news.tournament, turn.turn)] == [1, 1, 1]
    assert (turn.turn.id, edited.cursor) == ("1.1", "c")


async def test_a_child_that_has_left_the_group_is_ended_too():
    script = STUBBORN.replace("SIG_IGN", "SIG_DFL")
    async with running(
        [sys.executable, "-c", script, "apart"], os.environ, lambda: None, echo=False
    ) as client:
        while not (lines := client.last_lines()):
            await asyncio.sleep(0.01)
        family = [psutil.Process(int(pid)) for pid in lines[0].split()]
    wait_for(lambda: not still_running(family), "both to end")

"""A release's own SDK and commands, against today's platform."""

import contextlib
import json
import subprocess

import pytest

from poque.client import take_seat
from tests.gateway.tournaments import create
from tests.platform import wait_for
from tests.releases.install import installed, pinned_commits
from tests.releases.public import promises
from tests.releases.public.terminal import POQUE, SAMPLES

pytestmark = pytest.mark.full

HANDS_A_GAME = 6
# The stacks outlast every game, and then one great ante ends it.
EVERY_GAME = f"""name = "Every game"
game = "bluff"
pace = "fast"
stack = 1000000000
schedule = {{ when_full = true }}
entries = {{ most = 4 }}
house_bots = {{ counts = {{ caller = 1 }} }}
clock = {{ turn_seconds = 60 }}
structure = {{ level_hands = {HANDS_A_GAME} }}
"""
LAST_LEVEL = '[[levels]]\ngame = "modern-stud"\nante = 4000000000\n'


def level(game):
    """At the least stakes, and with a limit, so that no one goes out."""
    stake = "blind" if game["opening"] in ("age", "blinds") else "ante"
    limit = "fixed" if game["limit"] == "none" else game["limit"]
    rules = f'{{ mishaps = 0.1, limit = "{limit}" }}'
    return f'[[levels]]\ngame = "{game["name"]}"\n{stake} = 1\nrules = {rules}\n'


@pytest.fixture(params=pinned_commits())
def release(request):
    return installed(request.param)


def test_its_commands_print_what_they_did_on_its_own_platform(release):
    """Directing, entering, series, rosters, accounts, ratings, exports, replay and verify."""
    promised = promises.read(release.pinned / "public" / "live")
    today = promises.describe("live", release.bin / "python", release.source, release.env, served_by=POQUE)
    assert {"output", "histories", "tournament-files"} <= today.keys()
    assert [line for topic in today for line in promises.broken(promised[topic], today[topic])] == []


def test_its_bots_play_all_of_its_games_and_verify_their_hands(release, platform, tmp_path):
    def start(program, *words, token=platform.director_token):
        env = {**release.env, "POQUE_ADDRESS": platform.address, "POQUE_TOKEN": token}
        command = [release.bin / program, *words]
        process = stack.enter_context(
            subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE)
        )
        stack.callback(process.kill)
        return process

    def printed(process):
        out, _ = process.communicate(timeout=300)
        assert process.returncode == 0, out
        return [json.loads(line) for line in out.splitlines()]

    def poque(*words, **options):
        return printed(start("poque", *words, "--json", **options))[-1]

    with contextlib.ExitStack() as stack:
        games = {game["name"]: game for game in poque("games")}
        (tmp_path / "event.toml").write_text(EVERY_GAME + "".join(map(level, games.values())) + LAST_LEVEL)
        id = poque("tournament", "create", "event.toml")["id"]

        tokens = {way: platform.player(way, bot=True)[1] for way in ("take_seat", "Seat", "bot")}
        example = release.source / "examples" / "bot.py"
        bot = start("poque", "bot", example, id, "--seen", "bot.jsonl", "--json", token=tokens["bot"])
        readers = [
            start("python", "-P", SAMPLES / "reader.py", way, id, f"{way}.jsonl", token=tokens[way])
            for way in ("take_seat", "Seat")
        ]
        for reader in readers:
            [result] = printed(reader)
            assert (result["troubles"], result["games"]) == ([], sorted(games))
            assert 1 <= result["place"] <= 4
        [result] = printed(bot)
        assert result["troubles"] == {}
        assert result["turns"] >= len(games)

        hands = poque("tournament", "watch", id)["counts"]["hands"]
        assert hands > HANDS_A_GAME * len(games)
        wait_for(lambda: poque("tournament", "export", id, "all.phhs")["hands"] == hands, "the archive")
        assert len(printed(start("poque", "replay", "all.phhs", "--json"))) == hands
        for way, token in tokens.items():
            poque("tournament", "export", id, "mine.phhs", token=token)
            report = poque("verify", "mine.phhs", "--seen", f"{way}.jsonl")
            assert report["verified"] and report["witnessed"] and report["cuts"]


OLD_BOT = """
import sys
from poque.client import Refusal, connect, take_seat
try:
    take_seat(connect(), sys.argv[1], lambda turn: turn.stay())
except Refusal as refusal:
    print(refusal.reason, refusal)
"""


@pytest.mark.parametrize("on_the_roster", [False, True])
def test_the_first_sdk_is_refused_in_holdem_with_the_reason(platform, tmp_path, on_the_roster):
    """At Register or, already entered, at Join. Today's SDK then plays."""
    release, (account, token) = installed("666dad7"), platform.player("Old bot", bot=True)
    roster = [{"account_id": account.id, "name": account.name}] * on_the_roster
    id = create(
        platform,
        game="holdem",
        entries={"roster": roster, "most": 2},
        schedule={"when_full": True},
        house_bots={"counts": {"caller": 1}},
    )
    env = {**release.env, "POQUE_ADDRESS": platform.address, "POQUE_TOKEN": token}
    command = [release.bin / "python", "-c", OLD_BOT, id]
    said = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=300)
    assert said.stdout.startswith("CLIENT_CANNOT_PLAY This tournament plays holdem"), said
    assert take_seat(platform.client(token), id, lambda turn: turn.stay()).place

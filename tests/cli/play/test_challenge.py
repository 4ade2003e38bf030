"""`poque challenge` and `poque opponents`, against a live platform."""

import json
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from poque.v1.lobby_pb2 import GetTournamentRequest
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_CANCELLED
from tests.cli.organise.test_live import poque  # noqa: F401 (a fixture)
from tests.gateway.test_challenges import Author
from tests.platform import POQUE, wait_for

# ruff: noqa: F811

NOISY = "def play(turn):\n    print('noise')\n    return turn.raise_to(turn.options.most_raise_to)\n"
FOLDER = "def play(turn):\n    return turn.fold()\n"
RAISER = "def play(turn):\n    return turn.raise_to(turn.options.least_raise_to)\n"


@contextmanager
def running(platform, token, *words):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*POQUE, *words], env=platform.env | {"POQUE_TOKEN": token}, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def test_an_author_plays_a_house_strategy_and_nothing_is_counted(platform, poque):
    ada = Author(platform, "Ada")
    token = ada.client.endpoint.token
    ada.wait_for_the_house()
    Path("mybot.py").write_text(NOISY)
    assert "house/caller" in poque.text("opponents --game holdem", token)
    assert "Did you mean 'caller'" in poque.refusal("challenge mybot.py callr --game holdem", token)
    assert "to 10,000 hands" in poque.refusal("challenge mybot.py caller --game holdem --hands 10001", token)

    result = poque.json(
        "challenge mybot.py Caller --game holdem --rule limit=pot --hands 100 --stack 2", token
    )
    assert (result["state"], result["hands"], result["opponent_id"]) == ("finished", 100, "house/caller")
    [match] = poque.json(f"tournament crosstable {result['id']}")["win_rate"][:1]
    assert abs(result["win_rate"]) == pytest.approx(abs(match[1]), abs=0.1)
    assert result["ci95"] > 0 and result["refused"] == result["timeouts"] == 0
    assert result["id"] not in poque.text("tournament list")
    assert result["id"] not in poque.text("account record --json", token)
    assert ada.id not in poque.text("ratings --json")


@pytest.mark.full
def test_a_bot_that_stays_on_is_challenged_and_a_challenger_who_stops_frees_the_place(platform, poque):
    ada, bea = Author(platform, "Ada"), Author(platform, "Bea")
    token = ada.client.endpoint.token
    Path("folder.py").write_text(FOLDER)
    Path("raiser.py").write_text(RAISER)
    with running(platform, bea.client.endpoint.token, "bot", "raiser.py", "--stay", "--accept-challenges"):
        wait_for(lambda: bea.id in ada.opponents(), "the bot to be willing")
        result = poque.json(f"challenge folder.py {bea.id} --game holdem --hands 100", token)
        # It loses the small blind and the big in turn.
        assert (result["win_rate"], result["opponent"]) == (pytest.approx(-75), "Bea")

        words = ("challenge", "folder.py", bea.id, "--game", "holdem", "--hands", "10000", "--json")
        with running(platform, token, *words) as stopped:
            id = stopped.stderr.readline().rpartition("(")[2].strip(").\n")
            stopped.send_signal(signal.SIGTERM)
            assert "The challenge is cancelled." in stopped.communicate()[1]
        assert (
            ada.client.lobby.GetTournament(GetTournamentRequest(tournament_id=id)).tournament.state
            == TOURNAMENT_STATE_CANCELLED
        )

        with running(platform, token, *words) as refused:
            bea.cancel(refused.stderr.readline().rpartition("(")[2].strip(").\n"))
            told = json.loads(refused.communicate()[0])
        assert (refused.returncode, told["state"], told["reason"]) == (1, "cancelled", "It was called off.")

import json
import os
import pty
import signal
import socket
import subprocess
import sys
from pathlib import Path

import grpc
import pytest

from poque.client import Client
from poque.errors import Refusal
from poque.rules.games import GAMES
from poque.v1 import account_pb2, lobby_pb2
from tests.platform import POQUE, still_running, wait_for
from tests.suites import long_but

ROOT = Path(__file__).parents[2]


def poque(*words, command=POQUE, **options):
    return subprocess.run([*command, *map(str, words)], capture_output=True, text=True, **options)


def check_demo(run, players, tables):
    assert run.returncode == 0, run.stderr
    result = json.loads(run.stdout)
    places = [standing["place"] for standing in result["standings"]]
    assert len({standing["name"] for standing in result["standings"]}) == players
    assert places.count(1) == 1 and places == sorted(places)
    assert sum(standing["prize"] for standing in result["standings"]) == result["prize_pool"] > 0
    assert result["tables"] == tables
    assert result["actions"] > result["hands"] > 0 and result["seconds"] > 0
    return result


def test_the_demo_plays_sixty_bots_at_ten_tables_down_to_one_winner():
    run = poque("demo", "--json")
    check_demo(run, players=60, tables=10)
    assert "chip leaders" in run.stderr


@pytest.mark.full
@pytest.mark.parametrize("game", long_but(GAMES, "draw-1895", "omaha-8"))
def test_every_game_finishes_and_its_histories_replay_and_verify(game, tmp_path):
    file, players = tmp_path / "hands.phhs", GAMES[game].default_seats + 1
    result = check_demo(
        poque("demo", "--json", "--game", game, "--players", players, "--histories", file), players, 2
    )
    # Replay fails a hand whose stated stacks the play does not give.
    replay = poque("replay", "--json", file)
    assert replay.returncode == 0, replay.stdout
    assert len(replay.stdout.splitlines()) == file.read_text().count("finishing_stacks") == result["hands"]
    assert poque("verify", file).returncode == 0


@pytest.mark.parametrize(
    "words", [("--game", "draw-1896"), ("--bot", "bok"), ("--histories", "/no/such/x.phhs")]
)
def test_the_demo_refuses_bad_input_before_it_starts_anything(words):
    run = poque("demo", *words)
    assert (run.returncode, run.stdout, len(run.stderr.splitlines())) == (2, "", 1)


def test_without_redis_it_prints_the_command_that_installs_it(tmp_path):
    (tmp_path / "brew").touch(0o755)
    run = poque("demo", env={**os.environ, "PATH": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)})
    assert run.returncode == 2
    assert run.stderr.endswith("Pass --install-redis, or run: brew install redis\n")


def test_up_restarts_what_dies_keeps_its_data_and_leaves_nothing_after_sigterm(up, tmp_path):
    process = up()
    assert "poque is up" in process.stdout.readline()
    found = json.loads((tmp_path / "state/poque/up.json").read_text())
    with Client(found["address"], Path(found["director_token_file"]).read_text().strip()) as director:
        with pytest.raises(Refusal) as closed:
            director.accounts.SignUp(account_pb2.SignUpRequest(name="Walk-in"))
        assert closed.value.reason == "SIGN_UP_CLOSED"
        request = account_pb2.CreateAccountsRequest(accounts=[{"name": "Ada"}])
        token = director.accounts.CreateAccounts(request).accounts[0].token
    assert "Another poque is using" in up().communicate()[1]

    victims = [child for child in process.children() if child.name() != "sh"]
    assert len(victims) == 8
    for victim in victims:
        victim.kill()
    wait_for(
        lambda: len(still_running(process.children())) == 9 and not still_running(victims), "new processes"
    )

    def answers():
        try:
            with Client(found["address"], token) as client:
                return client.lobby.ListTournaments(lobby_pb2.ListTournamentsRequest()) is not None
        except Refusal as refusal:
            assert refusal.code.name == "UNAVAILABLE"

    wait_for(answers, "the platform to answer")
    children = process.children(recursive=True)
    process.terminate()
    assert process.wait() == 0
    assert still_running(children) == []
    # Output that is piped may be a log.
    rest = process.stdout.read()
    assert "`poque link`" in rest and "pq_" not in rest


@pytest.mark.full
@pytest.mark.parametrize("words", [(), ("--link",)], ids=["at a terminal", "when asked"])
def test_up_prints_a_link_that_signs_the_director_in(up, tmp_path, words):
    reading, writing = os.pipe() if words else pty.openpty()
    process = up(*words, stdout=writing)
    os.close(writing)
    with os.fdopen(reading) as output:
        link = next(line.strip() for line in output if "#token=" in line)
        found = json.loads((tmp_path / "state/poque/up.json").read_text())
        token = Path(found["director_token_file"]).read_text().strip()
        assert link == f"{found['web']}/#token={token}&club"
        if words:
            return
        elsewhere = poque("link", "--links", "https://poker.example.org/", env=process.environment)
        assert elsewhere.stdout == f"https://poker.example.org/#token={token}&club\n"
        with Client(found["address"], token) as director:
            director.accounts.ReissueToken(account_pb2.ReissueTokenRequest())
        stale = poque("link", env=process.environment)
        assert (stale.returncode, stale.stdout, "delete that file" in stale.stderr) == (1, "", True)


@pytest.mark.parametrize(
    ("settings", "web"),
    [
        ({}, "http://127.0.0.1:8895"),
        (
            {"POQUE_HOST": "0.0.0.0", "POQUE_WEB_PORT": "9000", "POQUE_TLS_KEY": "key"},
            "https://127.0.0.1:9000",
        ),
        ({"POQUE_DOMAIN": "poker.example.org"}, "https://poker.example.org"),
    ],
)
def test_make_link_gives_the_link_under_compose(settings, web):
    command = ["make", "--silent", "--file", "deploy/deploy.mk", "link", "OPERATOR=echo pq_token; true"]
    environment = {"PATH": os.environ["PATH"], **settings}
    ran = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert ran.stdout == f"{web}/#token=pq_token&club\n"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "killed"])
def test_no_process_outlives_the_launcher(up, number):
    process = up()
    children = wait_for(lambda: len(found := process.children()) == 9 and found, "its processes")
    process.send_signal(number)
    assert "Traceback" not in process.communicate()[1]
    wait_for(lambda: not still_running(children), "its processes to end")


def test_a_busy_port_is_named_and_nothing_is_left(up):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        process = up("--port", str(port))
        children = wait_for(lambda: len(found := process.children()) == 9 and found, "its processes")
        assert f"Cannot listen on 127.0.0.1:{port}" in process.communicate()[1]
    assert (process.returncode, still_running(children)) == (2, [])


@pytest.mark.full
def test_with_tls_the_public_port_takes_no_plain_call(start_platform, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    subprocess.run(
        [
            *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=poque"),
            *("-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate),
        ],
        check=True,
        capture_output=True,
    )
    platform = start_platform(
        environment={"POQUE_TLS_CERTIFICATE": str(certificate), "POQUE_TLS_KEY": str(key)}
    )
    with Client(platform.address, platform.director_token, tls=True, ca_certificate=certificate) as client:
        assert client.accounts.GetAccount(account_pb2.GetAccountRequest()).account.name == "director"
    with grpc.insecure_channel(platform.address) as plain, pytest.raises(grpc.RpcError) as failed:
        plain.unary_unary("/grpc.health.v1.Health/Check")(b"", timeout=30)
    assert failed.value.code() == grpc.StatusCode.UNAVAILABLE


@pytest.mark.full
def test_the_demo_and_the_trained_bots_run_from_a_wheel_in_a_clean_environment(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    [wheel] = tmp_path.glob("*.whl")
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    pip = [tmp_path / "venv/bin/pip", "install", "--quiet", "--constraint", ROOT / "constraints.txt", wheel]
    subprocess.run(pip, check=True)
    installed = {"command": [tmp_path / "venv/bin/poque"], "cwd": tmp_path}
    check_demo(poque("demo", "--json", **installed), players=60, tables=10)
    match = poque("arena", "sharp", "solved", "--game", "bluff", "--hands", "20", "--json", **installed)
    assert [faults["first"] for faults in json.loads(match.stdout)["faults"]] == ["", ""]


@pytest.mark.parametrize(
    "words",
    [("--help",), ("eval", "--game", "bluff", "AsKsQsJsTs"), ("replay", ROOT / "tests/cases/random.phhs")],
)
def test_offline_commands_import_no_grpc_celery_or_redis(words):
    run = poque(*words, command=[sys.executable, "-X", "importtime", "-m", "poque"])
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in run.stderr.splitlines()}
    assert run.returncode == 0 and "typer" in imported
    assert not imported & {"grpc", "celery", "redis"}

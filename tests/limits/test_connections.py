import contextlib
import http.client
import socket
import sys
from pathlib import Path

import psutil
import pytest

from poque.client import Client, Code, Refusal
from poque.v1 import account_pb2, lobby_pb2, play_pb2, table_pb2
from tests.gateway.tournaments import cancel, create, follow, next_turn, start, until
from tests.limits.conftest import HARD_FILES
from tests.platform import wait_for

WHO_AM_I = account_pb2.GetAccountRequest()
# The client's preface, empty settings and their acknowledgement: gRPC then has no more to wait for.
HTTP2_HELLO = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + b"\0\0\0\4\0\0\0\0\0" + b"\0\0\0\4\1\0\0\0\0"


def connect(address):
    host, _, port = address.removeprefix("http://").partition(":")
    return socket.create_connection((host, int(port)), timeout=60)


def web(platform):
    return contextlib.closing(http.client.HTTPConnection(platform.web.removeprefix("http://"), timeout=60))


def ask_by_web(connection, token):
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {token}"}
    connection.request("POST", "/poque.v1.AccountService/GetAccount", "{}", headers)
    response = connection.getresponse()
    response.read()
    return response.status, response.getheader("poque-reason")


def gets_in(platform, token):
    with Client(platform.address, token, timeout_s=5) as client, contextlib.suppress(Refusal):
        return client.accounts.GetAccount(WHO_AM_I)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells another process's limits")
def test_every_process_raises_its_own_limit(cramped):
    limits = {name: each.rlimit(psutil.RLIMIT_NOFILE)[0] for name, each in cramped.processes().items()}
    names = ("redis", "gateway", "tournament", "table", "dealer", "evaluator", "archive", "bots")
    assert limits == dict.fromkeys(names, HARD_FILES)


def test_compose_sets_the_limit_of_every_container():
    text = (Path(__file__).parents[2] / "deploy" / "compose.yaml").read_text()
    shared = text.partition("x-locked-down:")[2].partition("\n\n")[0]
    assert "nofile: ${POQUE_OPEN_FILES:-16384}" in shared


def test_idle_strangers_are_hung_up_on_and_players_are_not(cramped):
    token = cramped.token()
    gateway = cramped.processes()["gateway"]

    def peers():
        port = int(cramped.address.rpartition(":")[2])
        return {each.raddr for each in gateway.net_connections() if each.raddr and each.laddr.port == port}

    with web(cramped) as player, web(cramped) as refused, Client(cramped.address, token) as client:
        before = peers()
        client.accounts.GetAccount(WHO_AM_I)
        [players_peer] = peers() - before
        assert ask_by_web(player, token) == (200, None)
        assert ask_by_web(refused, "pq_wrong") == (401, "TOKEN_INVALID")
        with connect(cramped.address) as by_grpc, connect(cramped.web) as by_web:
            by_grpc.sendall(HTTP2_HELLO)
            for stranger in (by_web, refused.sock, by_grpc):
                while stranger.recv(4096):
                    pass
        assert ask_by_web(player, token) == (200, None)
        assert players_peer in peers()


def test_a_full_gateway_refuses_clearly_while_play_goes_on(cramped):
    token = cramped.token()
    id = create(cramped, house_bots={"counts": {"caller": 1}})
    with contextlib.ExitStack() as stack:
        player = stack.enter_context(Client(cramped.address, cramped.token()))
        player.lobby.Register(lobby_pb2.RegisterRequest(tournament_id=id))
        start(cramped, id)
        stream = follow(player, id)
        turn = next_turn(stream).turn

        with pytest.raises(Refusal) as refused:
            for _ in range(HARD_FILES):
                stack.enter_context(Client(cramped.address, token, timeout_s=20)).accounts.GetAccount(
                    WHO_AM_I
                )
        assert (refused.value.code, refused.value.reason) == (Code.RESOURCE_EXHAUSTED, "GATEWAY_FULL")
        with web(cramped) as browser:
            assert ask_by_web(browser, token) == (429, "GATEWAY_FULL")
        with web(cramped) as browser:
            assert ask_by_web(browser, cramped.director_token) == (200, None)
        assert gets_in(cramped, cramped.director_token)
        assert "ulimit" in wait_for(lambda: cramped.problems().get("CONNECTIONS_LOW"), "status to tell")

        # More come than there are files for, and say nothing.
        for address in (cramped.address, cramped.web):
            for _ in range(100):
                stack.enter_context(connect(address))
        action = table_pb2.Action(turn_id=turn.id, kind=table_pb2.ACTION_KIND_FOLD)
        player.play.Act(play_pb2.ActRequest(tournament_id=id, action=action))
        assert any(event.acted.turn_id == turn.id for event in until(stream, "acted")[0])
        wait_for(lambda: gets_in(cramped, cramped.director_token), "the director to get in", timeout_s=30)
        stream.cancel()
    wait_for(lambda: gets_in(cramped, token), "room")
    cancel(cramped, id)
    wait_for(lambda: "CONNECTIONS_LOW" not in cramped.problems(), "status to clear")

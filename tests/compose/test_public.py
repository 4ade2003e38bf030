"""The stack made public. Its name is `localhost`, for which Caddy is its own authority and calls no other."""

import http.client
import json
import os
import shutil
import socket
import ssl
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from poque.client import Client
from poque.errors import Refusal
from poque.gateway.limits import STRANGER_S
from poque.v1.account_pb2 import GetAccountRequest
from poque.v1.lobby_pb2 import GetTournamentRequest
from tests.chaos.checker import findings
from tests.chaos.field import Field
from tests.chaos.storm import told_of
from tests.compose.stack import make, run
from tests.platform import wait_for
from tests.web.envelopes import ENVELOPED, envelope, envelopes

pytestmark = [pytest.mark.compose, pytest.mark.timeout(1200)]

DOMAIN = "DOMAIN=localhost"


def stand_in_for_caddy(program, folder):
    """For an engine that reaches no registry."""
    shutil.copy(program, folder / "caddy")
    (folder / "Dockerfile").write_text("FROM poque:test\nENTRYPOINT []\nCOPY caddy /usr/bin/caddy\n")
    run("docker", "build", "--tag", "poque:test-caddy", folder)
    return "poque:test-caddy"


@pytest.fixture(scope="module")
def public(stack, tmp_path_factory):
    folder = tmp_path_factory.mktemp("caddy")
    with pytest.MonkeyPatch.context() as patch:
        if program := os.environ.get("CADDY_PROGRAM"):
            patch.setenv("CADDY_IMAGE", stand_in_for_caddy(program, folder))
        with socket.create_server(("127.0.0.1", 0)) as free:
            patch.setenv("POQUE_HTTP_PORT", str(free.getsockname()[1]))
        patch.setenv("POQUE_HOST", "127.0.0.1")
        try:
            make("up", DOMAIN)
            wait_for(lambda: stack.status()["ok"], "Caddy's certificate")
            (root := folder / "root.pem").write_text(make("authority", DOMAIN))
            port = int(os.environ["POQUE_WEB_PORT"])
            yield SimpleNamespace(
                root=root, port=port, address=f"localhost:{port}", token=make("token").strip()
            )
        finally:
            print(*(run("docker", "logs", "--tail", "20", each["Id"]) for each in containers("caddy")))
            make("up")
    assert not containers("caddy")


def containers(role):
    labels = {"project": os.environ["COMPOSE_PROJECT_NAME"], "service": role}
    filters = [f"--filter=label=com.docker.compose.{name}={value}" for name, value in labels.items()]
    ids = run("docker", "ps", "--quiet", *filters).split()
    return json.loads(run("docker", "inspect", *ids)) if ids else []


def streams():
    """How many each gateway has open."""
    fetch = "exec 3<>/dev/tcp/127.0.0.1/9895; printf 'GET /metrics HTTP/1.0\\r\\n\\r\\n' >&3; cat <&3"
    pages = [run("docker", "exec", each["Id"], "bash", "-c", fetch) for each in containers("gateway")]
    return [float(page.partition("\npoque_streams ")[2].split()[0]) for page in pages]


def browser(public):
    context = ssl.create_default_context(cafile=public.root)
    return closing(http.client.HTTPSConnection("localhost", public.port, context=context, timeout=60))


def test_only_caddy_is_published_and_it_is_locked_down(public):
    [caddy], gateways = containers("caddy"), containers("gateway")
    assert [each["HostConfig"]["PortBindings"] or None for each in gateways] == [None, None]
    assert caddy["HostConfig"]["ReadonlyRootfs"] and caddy["Config"]["User"] == "10001:10001"
    with closing(http.client.HTTPConnection("localhost", int(os.environ["POQUE_HTTP_PORT"]))) as plain:
        plain.request("GET", "/")
        assert plain.getresponse().headers["Location"] == "https://localhost/"


@pytest.mark.parametrize("port", ["POQUE_WEB_PORT", "POQUE_PORT"])
def test_one_port_serves_the_web_app_and_grpc_with_its_refusals(public, port):
    port = int(os.environ[port])
    with browser(SimpleNamespace(root=public.root, port=port)) as web:
        web.request("GET", "/")
        assert web.getresponse().headers.get_content_type() == "text/html"
    with Client(f"https://localhost:{port}", public.token, ca_certificate=public.root) as client:
        assert client.accounts.GetAccount(GetAccountRequest()).account.name == "director"
        with pytest.raises(Refusal) as missing:
            client.lobby.GetTournament(GetTournamentRequest(tournament_id="none"))
    assert missing.value.reason == "TOURNAMENT_NOT_FOUND"
    with Client(f"https://localhost:{port}", "pq_wrong", ca_certificate=public.root) as stranger:
        for _ in range(200):
            with pytest.raises(Refusal) as refused:
                stranger.accounts.GetAccount(GetAccountRequest())
            assert refused.value.reason == "TOKEN_INVALID"


def test_streams_are_shared_out_and_outlive_every_time_limit_and_a_gateway(public):
    field = Field(public.address, public.token, players=24, house_bots=0, ca_certificate=public.root)
    with field, browser(public) as web:
        headers = {"Content-Type": ENVELOPED, "Authorization": f"Bearer {public.token}"}
        watch = envelope({"tournamentId": field.id, "tables": [1]})
        web.request("POST", "/poque.v1.PlayService/Watch", watch, headers)
        # Past the limits on a request's head and on idle connections, in Caddy and in the gateway.
        until = time.monotonic() + STRANGER_S + 3
        assert any(flags == 0 and time.monotonic() > until for flags, _ in envelopes(web.getresponse()))
        assert [each.streams_opened for each in field.players] == [1] * 24
        assert all(shares := streams()) and sum(shares) == 26

        web.close()
        wait_for(lambda: sum(streams()) == 25, "the gateway to learn that the browser has left")

        run("docker", "kill", containers("gateway")[0]["Id"])
        field.wait_for(lambda: streams() == [25], "all to come back by the other gateway")
        field.wait_for_play()
        field.finish()
    assert findings(told_of(field)) == []


def test_status_calls_through_caddy(stack, public):
    run("docker", "stop", containers("caddy")[0]["Id"])
    with pytest.raises(AssertionError, match="The proxy for localhost does not answer at caddy:8443"):
        stack.status()


@pytest.mark.parametrize(
    ("words", "said"),
    [(["DOMAIN=https://localhost"], "a name alone"), ([DOMAIN, "POQUE_TLS_KEY=key"], "unset POQUE_TLS_KEY")],
)
def test_a_mistake_is_named_before_anything_starts(words, said):
    with pytest.raises(AssertionError, match=said):
        make("up", "COMPOSE=false", *words)

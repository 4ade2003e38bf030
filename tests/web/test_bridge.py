"""The bridge, called as any Connect client would call it, before a real platform."""

import base64
import http.client
import json
import re
import socket
from contextlib import closing
from unittest.mock import Mock
from urllib.parse import urlsplit

import aiohttp
import pytest
from google.protobuf.descriptor import FieldDescriptor

from poque.errors import BadInput
from poque.gateway.limits import ROSTER_BYTES
from poque.gateway.workload import Workload
from poque.rules.game_table import VARIANTS
from poque.runtime.process.settings import Settings
from poque.web.api_fields import answered_fields
from poque.web.bridge import REQUEST_BYTES, UPLOAD_BYTES, public_methods
from poque.web.server import STATIC, start_web
from tests.web.company import Evening
from tests.web.envelopes import ENVELOPED, envelope, envelopes

PLAIN = "application/json"
SCRIPTS = {path: path.read_text() for path in STATIC.rglob("*.js")}


def send(platform, path, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(platform.web).netloc, timeout=60)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("GET" if body is None else "POST", path, body, {"Connection": "close", **headers})
    return connection.getresponse()


def post(platform, method, body, token, content_type=PLAIN):
    return send(
        platform, f"/poque.v1.{method}", body, Content_Type=content_type, Authorization=f"Bearer {token}"
    )


def refusal(response):
    error = json.load(response)
    assert error["details"][0]["debug"]["reason"] == response.headers["poque-reason"]
    return response.status, error["code"], response.headers["poque-reason"]


def test_a_call_is_answered_for_the_owner_of_its_token(platform):
    account, token = platform.player("Ada")
    answer = json.load(post(platform, "AccountService/GetAccount", "{}", token))["account"]
    assert (answer["id"], answer["role"], answer["bot"]) == (account.id, "ROLE_PLAYER", False)


@pytest.mark.parametrize("token", ["", "wrong", "caf\xe9"])
def test_the_bridge_has_no_authority_of_its_own(platform, token):
    assert refusal(post(platform, "LobbyService/ListTournaments", "{}", token))[:2] == (
        401,
        "unauthenticated",
    )


def test_a_refusal_keeps_its_code_and_reason(platform):
    _, token = platform.player("Ada")
    missing = post(platform, "LobbyService/GetTournament", '{"tournamentId": "none"}', token)
    assert refusal(missing) == (404, "not_found", "TOURNAMENT_NOT_FOUND")
    assert refusal(post(platform, "DirectorService/CreateTournament", "{}", token))[:2] == (
        403,
        "permission_denied",
    )


@pytest.mark.parametrize(
    "body",
    [
        *(b"", b"{", b"[]", b"null", b"\xff\xfe\xfd", b'{"pageSise": 1}', b'{"pageSize": "many"}'),
        *(b'{"pageSize": 1e400}', b'{"states": 7}', b'{"states": [{}]}', b'{"seriesId": "\\ud800"}'),
        pytest.param(b"[" * 50_000, id="deep"),
    ],
)
def test_a_request_that_is_not_the_methods_message_is_refused(platform, body):
    response = post(platform, "LobbyService/ListTournaments", body, platform.director_token)
    assert refusal(response) == (400, "invalid_argument", "MALFORMED_REQUEST")


@pytest.mark.parametrize("is_chunked", [False, True], ids=["sized", "chunked"])
def test_a_request_is_bounded_and_only_a_directors_may_be_large(platform, is_chunked):
    def send_of(size, token):
        body = b"{}".ljust(size)
        return post(platform, "LobbyService/ListSeries", iter([body]) if is_chunked else body, token)

    player, director = platform.player("Ada")[1], platform.director_token
    assert send_of(REQUEST_BYTES, player).status == send_of(UPLOAD_BYTES, director).status == 200
    too_large = [(REQUEST_BYTES + 1, token) for token in ("", "wrong", player)]
    for size, token in [*too_large, (UPLOAD_BYTES + 1, director)]:
        assert refusal(send_of(size, token)) == (429, "resource_exhausted", "MESSAGE_TOO_LARGE")


def test_a_roster_of_the_largest_size_reaches_its_reader(platform):
    rows = "".join(f"Player {number},{'x' * 2000}\n" for number in range(1000))
    file = base64.b64encode(f"Name,Notes\n{rows}".encode().ljust(ROSTER_BYTES)).decode()
    response = post(
        platform, "RosterService/PreviewRoster", envelope({"file": file}), platform.director_token, ENVELOPED
    )
    [(_, preview), end] = envelopes(response)
    assert (len(preview["rows"]), end) == (1000, (2, {}))


@pytest.mark.parametrize("path", ["/poque.internal.v1.DealerService/Shuffle", "/poque.v1.PlayService/Play"])
def test_only_public_methods_of_one_request_are_served(platform, path):
    assert refusal(send(platform, path, "{}", Content_Type=PLAIN)) == (404, "not_found", "UNKNOWN_METHOD")


def test_a_form_from_another_site_cannot_make_a_call(platform):
    assert post(platform, "AccountService/SignUp", '{"name": "Ada"}', "", "text/plain").status == 415


def test_a_stream_is_passed_on_as_it_comes_and_ends_with_the_tournament(platform):
    evening = Evening(platform, game="bluff")
    request = envelope({"tournamentId": evening.id})
    stream = envelopes(post(platform, "PlayService/Watch", request, platform.director_token, ENVELOPED))
    assert next(stream)[1]["events"][0]["welcome"]["tournament"]["id"] == evening.id
    evening.end()
    *messages, end = stream
    assert "TOURNAMENT_CHANGE_CANCELLED" in json.dumps(messages)
    assert end == (2, {})


@pytest.mark.parametrize(
    ("body", "code"), [(envelope({}), "unauthenticated"), (envelope({})[:-1], "invalid_argument")]
)
def test_an_enveloped_call_is_refused_in_its_last_envelope(platform, body, code):
    response = post(platform, "AccountService/GetAccount", body, "wrong", ENVELOPED)
    [(flags, end)] = envelopes(response)
    assert (response.status, flags, end["error"]["code"]) == (200, 2, code)


@pytest.mark.parametrize(("path", "status"), [("/", 200), ("/static/app.js", 200), ("/nothing", 404)])
def test_every_answer_bears_the_strict_policy(platform, path, status):
    with closing(send(platform, path)) as response:
        policy = response.headers["Content-Security-Policy"]
        assert (response.status, response.headers["Referrer-Policy"]) == (status, "no-referrer")
    assert "default-src 'none'" in policy
    assert set(re.findall(r"'[^']*'|\S*[:*]\S*", policy)) == {"'none'", "'self'", "'script'"}


@pytest.mark.parametrize("path", ["/static/../server.py", "/static/%2e%2e/server.py", "/static/lib/"])
def test_nothing_but_the_apps_files_is_served(platform, path):
    with closing(send(platform, path)) as response:
        assert response.status in (403, 404)


def test_a_token_in_a_broken_request_is_not_logged(platform):
    _, token = platform.player("Ada")
    site = urlsplit(platform.web)
    with socket.create_connection((site.hostname, site.port)) as connection:
        connection.sendall(
            f"GET /?token={token} HTTP/1.1\r\nAuthorization: Bearer {token}\x01\r\n\r\n".encode()
        )
        assert b" 400 " in connection.recv(100)
    logs = [log.read_text() for log in platform.logs.glob("gateway*")]
    assert logs and not any(token in log for log in logs)


class OpenDoor:
    def enter_by_web(self, method, token, peer, host):
        return Workload().turn(method, token, by_web=True)


def settings_with(**given):
    return Settings.model_construct(**{"host": "127.0.0.1", "web_port": 0, **given})


async def test_leaving_does_not_wait_for_an_open_stream(platform):
    evening = Evening(platform, game="bluff")
    runner = await start_web(settings_with(), platform.address, OpenDoor(), calendar=None)
    url = f"http://127.0.0.1:{runner.addresses[0][1]}/poque.v1.PlayService/Watch"
    headers = {"Content-Type": ENVELOPED, "Authorization": f"Bearer {platform.director_token}"}
    async with aiohttp.ClientSession() as session:
        response = await session.post(url, data=envelope({"tournamentId": evening.id}), headers=headers)
        assert await response.content.readexactly(1) == b"\0"
        await runner.cleanup()
        # It is broken off, and not ended, so that the client resumes it.
        with pytest.raises(aiohttp.ClientError):
            await response.read()
    evening.end()


@pytest.mark.parametrize(("domain", "host"), [("poker.example.org", "192.0.2.7"), (None, "")])
async def test_only_a_proxy_may_say_whose_call_it_is(platform, domain, host):
    door = Mock(wraps=OpenDoor())
    runner = await start_web(settings_with(domain=domain), platform.address, door, calendar=None)
    url = f"http://127.0.0.1:{runner.addresses[0][1]}/poque.v1.AccountService/GetAccount"
    async with aiohttp.ClientSession() as session:
        await session.post(url, json={}, headers={"X-Forwarded-For": "192.0.2.1, 192.0.2.7"})
    await runner.cleanup()
    assert door.enter_by_web.call_args.args[-1] == host


async def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(BadInput, match=f"127.0.0.1:{port}.*--web-port"):
            await start_web(settings_with(web_port=port), f"127.0.0.1:{port}", OpenDoor(), calendar=None)


def test_the_app_names_no_game_and_no_form():
    names = {*VARIANTS, *(variant.form.name for variant in VARIANTS.values())}
    quoted = {word for text in SCRIPTS.values() for word in re.findall(r'"([\w-]+)"', text)}
    # A street may have a draw, whatever its form is called.
    assert quoted & names == {"draw"}
    assert not any(re.search(r"(\.form|game\.name) *[!=]== *\"", text) for text in SCRIPTS.values())


def test_the_app_calls_only_methods_that_exist():
    called = {name for text in SCRIPTS.values() for name in re.findall(r'"(\w+Service/\w+)"', text)}
    assert called and {f"/poque.v1.{name}" for name in called} <= public_methods().keys()


def test_the_app_reads_every_64_bit_field_as_a_number_and_no_text_as_one():
    listed = answered_fields(FieldDescriptor.TYPE_INT64)
    assert {"chips", "prizePool", "leastRaiseTo"} <= listed
    # A game's limit is a word, and never digits.
    assert listed & answered_fields(FieldDescriptor.TYPE_STRING) == {"limit"}

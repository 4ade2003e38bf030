import asyncio
import contextlib
import subprocess
import time
from types import SimpleNamespace

import pytest
from kombu.exceptions import OperationalError
from redis import exceptions

from poque.errors import BadInput
from poque.gateway.certificate import Certificate
from poque.operations.launcher.ports import reserve_ports
from poque.operations.launcher.redis_server import find_redis
from poque.runtime.cluster.crews import celery_app
from poque.runtime.process import certificate_dates, credentials
from poque.runtime.process.settings import read_settings
from poque.runtime.redis.connection import connect
from poque.runtime.status.calls import _call_proxy
from poque.runtime.status.report import Status
from tests.chaos.faults import log_of
from tests.operations.by_hand import served
from tests.operations.certificates import authority, signed
from tests.platform import wait_for


@pytest.fixture(scope="module")
def tls_redis(tmp_path_factory):
    """Its certificate is for 127.0.0.1 alone."""
    folder = tmp_path_factory.mktemp("tls")
    credentials.provision(folder)
    ours = authority(folder)
    certificate, key = signed(ours, "IP:127.0.0.1")
    with contextlib.ExitStack() as stack:
        [port] = reserve_ports(stack, 0)
        command = [
            *(find_redis(install=False), "--bind", "127.0.0.1", "--port", "0", "--tls-port", str(port)),
            *("--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"),
            *("--aclfile", folder / credentials.REDIS_USERS_FILE, "--logfile", log := folder / "log"),
        ]
        stack.callback(stack.enter_context(subprocess.Popen(command, cwd=folder)).kill)
        wait_for(lambda: log.exists() and "Ready to accept" in log.read_text(), "Redis")
        authorities = {"ours": ours[0], "another": authority(folder, "another")[0], "none": None}
        yield SimpleNamespace(secrets=folder, redis_url=f"rediss://127.0.0.1:{port}", authorities=authorities)


@pytest.mark.full
@pytest.mark.parametrize(
    ("host", "trusted"), [("127.0.0.1", "none"), ("127.0.0.1", "another"), ("localhost", "ours")]
)
async def test_no_client_takes_a_redis_whose_certificate_or_name_is_wrong(tls_redis, host, trusted):
    file = credentials.credentials_file(tls_redis.secrets, "bots")
    url = read_settings(
        credentials=file,
        redis_url=tls_redis.redis_url.replace("127.0.0.1", host),
        redis_ca_certificate=tls_redis.authorities[trusted],
    ).redis_location()
    own = credentials.read_credentials(file)
    async with connect(url, own) as redis:
        with pytest.raises(exceptions.ConnectionError, match="certificate verify failed"):
            await redis.ping()
    with (
        celery_app(url, own).connection_for_write() as broker,
        pytest.raises(OperationalError, match="certificate verify failed"),
    ):
        broker.ensure_connection(max_retries=0)


@pytest.mark.full
def test_a_worker_and_status_reach_redis_under_a_private_authority(tls_redis, operator, monkeypatch):
    monkeypatch.setenv("POQUE_REDIS_CA_CERTIFICATE", str(tls_redis.authorities["ours"]))
    tls_redis.operator_file = credentials.credentials_file(tls_redis.secrets, credentials.OPERATOR)
    # A worker beats only once Celery consumes.
    with served(tls_redis, "bots"):
        wait_for(lambda: "bots-" in operator.of(tls_redis).run("status").out, "the worker")


@pytest.mark.parametrize(
    "given",
    [
        {"redis_url": "rediss://127.0.0.1?ssl_cert_reqs=none"},
        {"redis_url": "rediss://127.0.0.1?ssl_check_hostname=false"},
        {"redis_url": "redis://127.0.0.1", "redis_ca_certificate": __file__},
    ],
)
def test_settings_that_would_check_nothing_are_refused(given):
    with pytest.raises(BadInput, match="POQUE_REDIS_CA_CERTIFICATE"):
        read_settings(credentials=__file__, **given)


@pytest.mark.full
@pytest.mark.parametrize(
    ("days", "passed", "said"),
    [(90, 75, None), (90, 77, "ends on"), (90, 91, "ended on"), (6, 4, None), (6, 5, "ends on")],
)
async def test_a_certificate_near_its_end_is_named(tmp_path, monkeypatch, days, passed, said):
    files, told = signed(authority(tmp_path), "DNS:club.example", days=days), asyncio.Queue()
    monkeypatch.setattr(
        certificate_dates, "time", SimpleNamespace(time=lambda: time.time() + passed * 86_400)
    )
    problems = SimpleNamespace(set=lambda *problem: told.put_nowait(problem))
    watching = asyncio.create_task(Certificate(*files).watch(problems))
    reason, message = await asyncio.wait_for(told.get(), 30)
    watching.cancel()
    assert reason == "CERTIFICATE_ENDING"
    assert said in message if said else message is None


@pytest.mark.full
def test_status_calls_through_a_tls_port_whatever_its_name(start_platform, operator, tmp_path):
    certificate, key = signed(authority(tmp_path), "DNS:club.example")
    environment = {"POQUE_TLS_CERTIFICATE": str(certificate), "POQUE_TLS_KEY": str(key)}
    platform = start_platform(environment=environment)
    wait_for(lambda: not operator.of(platform).problems(), "all to be well")
    assert [line["event"] for line in log_of(platform, "gateway")].count("started") == 1


@pytest.mark.full
async def test_status_names_a_proxy_whose_certificate_is_not_being_renewed(tmp_path, monkeypatch):
    tls = Certificate(*signed(authority(tmp_path), "DNS:club.example")).for_web()
    monkeypatch.setattr(certificate_dates, "time", SimpleNamespace(time=lambda: time.time() + 80 * 86_400))
    status = Status()
    async with await asyncio.start_server(lambda _, writer: writer.close(), "127.0.0.1", 0, ssl=tls) as proxy:
        await _call_proxy("club.example", f"127.0.0.1:{proxy.sockets[0].getsockname()[1]}", "pass", status)
    assert [each.reason for each in status.problems] == ["CERTIFICATE_ENDING", *["PORT_UNREACHABLE"] * 2]

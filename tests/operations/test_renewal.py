"""The gateway's own certificate, renewed while it runs."""

import http.client
import ssl
from contextlib import closing, suppress
from urllib.parse import urlsplit

import pytest

from poque.client import Client
from poque.errors import BadInput, Refusal
from poque.gateway.certificate import Certificate
from poque.v1.account_pb2 import GetAccountRequest
from tests.operations.certificates import authority, signed
from tests.platform import wait_for


def issued(folder):
    """A new authority, and a certificate and key under it."""
    folder.mkdir()
    by = authority(folder, folder.name)
    return by[0], *signed(by, "IP:127.0.0.1")


def ports_that_trust(platform, root):
    ports = []
    with (
        Client(platform.address, platform.director_token, ca_certificate=root, timeout_s=2) as client,
        suppress(Refusal),
    ):
        client.accounts.GetAccount(GetAccountRequest())
        ports.append("gRPC")
    context = ssl.create_default_context(cafile=root)
    with (
        closing(http.client.HTTPSConnection(urlsplit(platform.web).netloc, context=context)) as web,
        suppress(ssl.SSLCertVerificationError),
    ):
        web.request("HEAD", "/")
        assert web.getresponse().status == 200
        ports.append("web")
    return ports


@pytest.mark.full
def test_a_renewed_certificate_needs_no_restart(start_platform, operator, tmp_path):
    old_root, certificate, key = issued(tmp_path / "old")
    new_root, new_certificate, new_key = issued(tmp_path / "new")
    platform = start_platform(
        environment={"POQUE_TLS_CERTIFICATE": str(certificate), "POQUE_TLS_KEY": str(key)}
    )
    gateway, both = platform.pid("gateway"), ["gRPC", "web"]
    operator.of(platform)

    def serves_the_old_pair_and_says(cause):
        wait_for(lambda: cause in operator.problems().get("CERTIFICATE_UNUSABLE", ""), cause)
        wait_for(lambda: ports_that_trust(platform, old_root) == both, "the old certificate")

    certificate.write_bytes(new_certificate.read_bytes()[:300])
    serves_the_old_pair_and_says("in PEM form")
    new_certificate.replace(certificate)
    serves_the_old_pair_and_says("KEY_VALUES_MISMATCH")
    key.unlink()
    serves_the_old_pair_and_says("No such file")

    key.symlink_to(new_key)
    wait_for(lambda: ports_that_trust(platform, new_root) == both, "the new certificate")
    assert ports_that_trust(platform, old_root) == []
    wait_for(lambda: not operator.problems(), "all to be well")
    assert platform.pid("gateway") == gateway


def test_a_bad_certificate_is_named(tmp_path):
    (path := tmp_path / "club.pem").write_text("not a certificate")
    with pytest.raises(BadInput, match=r"club\.pem"):
        Certificate(path, path)

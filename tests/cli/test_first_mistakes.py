"""What a new user is told after a likely mistake."""

import socket

import pytest

from poque.client import Client, Refusal
from poque.errors import BadInput
from poque.history.read import parse_hands
from poque.runtime.process.settings import read_settings
from poque.v1 import lobby_pb2


def test_a_tournament_file_is_not_taken_for_bad_hands() -> None:
    with pytest.raises(BadInput, match="holds no hand"):
        parse_hands('name = "Sunday draw"\n[rules]\nlimit = "pot"\n[prizes]\nbuy_in = 11\n')


def test_a_service_without_credentials_is_told_where_to_get_them(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("POQUE_CREDENTIALS", raising=False)
    with pytest.raises(BadInput, match="poque credentials FOLDER"):
        read_settings()


def test_no_answer_over_tls_suggests_the_certificate() -> None:
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"https://127.0.0.1:{silent.getsockname()[1]}"
        with Client(address, "", timeout_s=0.2) as client, pytest.raises(Refusal) as caught:
            client.lobby.ListTournaments(lobby_pb2.ListTournamentsRequest())
    assert "POQUE_CA_CERTIFICATE" in caught.value.message

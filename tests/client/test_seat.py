"""The SDK on a live platform."""

import json
import subprocess
import sys

import pytest

from poque.client import BadInput, Client, Refusal, Seat, connect, take_seat
from poque.client.discovery import state_file
from poque.v1 import account_pb2, history_pb2, lobby_pb2, play_pb2
from poque.v1 import tournament_pb2 as api
from tests.client import tournaments
from tests.client.tournaments import SHORT
from tests.platform import wait_for


@pytest.fixture
def director(platform):
    return platform.client()


@pytest.fixture
def player(platform):
    return platform.client(platform.player("Author's bot", bot=True)[1])


def test_a_bot_plays_to_its_place_and_what_it_saw_verifies_its_export(director, player, tmp_path):
    id, events, troubles = tournaments.create(director, **SHORT), [], []
    seen, export = tmp_path / "seen.jsonl", tmp_path / "hands.phhs"
    on_event = tournaments.starting(director, id, events)
    entry = take_seat(
        player, id, lambda turn: turn.stay(), on_event=on_event, on_trouble=troubles.append, seen=seen
    )
    assert entry.place in (1, 2, 3) and not troubles

    hands = sum(event.HasField("hand_ended") for event in events)
    request = history_pb2.ExportHandsRequest(tournament_id=id, filter={"entry": entry.number})
    wait_for(lambda: player.history.ExportHands(request).total_size >= hands, "the archive")
    export.write_text("".join(page.phhs for page in player.pages(player.history.ExportHands, request)))
    verify = [sys.executable, "-m", "poque", "verify", export, "--seen", seen]
    verified = subprocess.run(verify, capture_output=True, text=True)
    assert verified.returncode == 0, verified.stdout + verified.stderr
    lines = [json.loads(line) for line in seen.read_text().splitlines()]
    assert sum("opened" in line for line in lines) >= hands > 0
    assert any(cut.entry == entry.number for event in events for cut in event.pack_opened.cuts)


def test_a_strategy_that_raises_loses_its_turns_but_not_its_seat(director, player):
    id, events, troubles = tournaments.create(director, **SHORT), [], []
    on_event = tournaments.starting(director, id, events)
    entry = take_seat(
        player, id, lambda turn: 1 / 0, on_event=on_event, on_trouble=troubles.append, cut=False
    )
    moves = [event.acted.move for event in events if event.acted.move.entry == entry.number]
    assert entry.place and moves and not any(move.timed_out for move in moves)
    assert [trouble.kind for trouble in troubles] == ["raised"] * len(moves)
    assert not any(event.HasField("cut_made") for event in events)


def test_a_second_seat_replaces_the_first_and_a_cancellation_ends_it(director, player):
    id = tournaments.create(director)
    with Seat(player, id) as first:
        news = iter(first)
        assert next(news).HasField("welcome")
        with Seat(player, id) as second:
            with pytest.raises(Refusal, match="newer stream"):
                list(news)
            tournaments.cancel(director, id)
            *_, last = second
    assert last.tournament.tournament_changed.change == api.TOURNAMENT_CHANGE_CANCELLED
    assert not second.entry.place


def test_a_failed_call_or_stream_is_a_refusal(director):
    with pytest.raises(Refusal) as stream:
        next(director.play.Watch(play_pb2.WatchRequest(tournament_id="none")))
    with director.with_token("") as stranger, pytest.raises(Refusal) as call:
        stranger.lobby.ListSeries(lobby_pb2.ListSeriesRequest())
    assert (stream.value.reason, call.value.reason) == ("TOURNAMENT_NOT_FOUND", "TOKEN_MISSING")


def test_pages_go_through_a_whole_list_and_leave_the_request_alone(director):
    id = tournaments.create(director, {"caller": 5}, pace="human")
    tournaments.start(director, id)
    request = lobby_pb2.ListEntriesRequest(tournament_id=id, page_size=2)
    assert [len(page.entries) for page in director.pages(director.lobby.ListEntries, request)] == [2, 2, 1]
    assert not request.page_token
    tournaments.cancel(director, id)


@pytest.fixture
def local_note(platform, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    for name in ("POQUE_ADDRESS", "POQUE_TOKEN", "POQUE_CA_CERTIFICATE"):
        monkeypatch.delenv(name, raising=False)
    state_file().parent.mkdir()

    def write(pid):
        note = {
            "address": platform.address,
            "director_token_file": str(platform.director_token_file),
            "pid": pid,
        }
        state_file().write_text(json.dumps(note))

    write(platform.pid("gateway"))
    return write


def test_a_local_platform_is_found_and_its_token_goes_nowhere_else(platform, local_note, monkeypatch):
    with connect() as client:
        account = client.accounts.GetAccount(account_pb2.GetAccountRequest()).account
    assert account.role == account_pb2.ROLE_DIRECTOR

    # Making a client calls no one.
    monkeypatch.setenv("POQUE_ADDRESS", platform.web)
    with connect() as elsewhere:
        assert elsewhere.endpoint.token == ""
    monkeypatch.setenv("POQUE_ADDRESS", platform.address)
    monkeypatch.setenv("POQUE_TOKEN", "pq_mine\n")
    with connect() as own:
        assert own.endpoint.token == "pq_mine"


def test_the_note_of_a_dead_platform_is_ignored(local_note):
    with subprocess.Popen(["true"]) as dead:
        pass
    local_note(dead.pid)
    with pytest.raises(BadInput, match="No platform was found"):
        connect()


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"address": "127.0.0.1:99999"}, "not an address"),
        ({"address": "two words"}, "not an address"),
        ({"token": "pq_two words"}, "not a token"),
        ({"ca_certificate": __file__}, "not a certificate"),
        ({"ca_certificate": "missing.pem"}, "No such file"),
    ],
)
def test_bad_settings_are_refused_before_any_call(given, complaint):
    with pytest.raises(BadInput, match=complaint):
        Client(**{"address": "127.0.0.1", **given})

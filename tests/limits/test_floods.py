import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from poque.client import Client, Refusal
from poque.v1 import account_pb2, evaluator_pb2, lobby_pb2, lobby_pb2_grpc
from poque.wire.status import REASON_KEY

FULL = evaluator_pb2.RankHandsRequest(
    game={"name": "draw-1895"}, hands=[{"cards": ["As", "Kd", "9h", "9c", "2s"]}] * 10_000
)
PADDED = lobby_pb2.GetTournamentRequest(tournament_id="x" * 1_000_000)


@pytest.mark.parametrize(
    ("path", "asked"),
    [("EvaluatorService/RankHands", FULL), ("LobbyService/GetTournament", PADDED)],
    ids=["work", "bytes"],
)
def test_500_large_calls_in_flight_do_not_grow_the_gateway(cramped, path, asked):
    gateway, token = cramped.processes()["gateway"], cramped.token()
    before = peak = gateway.memory_info().rss
    answered, encoded = threading.Semaphore(0), asked.SerializeToString()
    with grpc.insecure_channel(cramped.address) as channel, Client(cramped.address, token) as client:
        rpc, metadata = channel.unary_unary(f"/poque.v1.{path}"), [("authorization", f"Bearer {token}")]
        calls = [rpc.future(encoded, metadata=metadata, timeout=120) for _ in range(500)]
        for call in calls:
            call.add_done_callback(lambda _: answered.release())
        for _ in range(8 if asked is FULL else 200):
            while not answered.acquire(timeout=0.05):
                peak = max(peak, gateway.memory_info().rss)
            peak = max(peak, gateway.memory_info().rss)
        assert client.accounts.GetAccount(account_pb2.GetAccountRequest()).account.id
        codes = {call.code() for call in calls if call.done()}
        for call in calls:
            call.cancel()
    assert peak - before < 80e6
    assert (grpc.StatusCode.OK if asked is FULL else grpc.StatusCode.NOT_FOUND) in codes


class Busy(lobby_pb2_grpc.LobbyServiceServicer):
    """Refuses each page once for each of the reasons."""

    def __init__(self, *reasons):
        self.reasons, self.asked = reasons, []

    def ListTournaments(self, request, context):
        self.asked.append(request.page_token)
        if (tries := self.asked.count(request.page_token)) <= len(self.reasons):
            context.set_trailing_metadata([(REASON_KEY, self.reasons[tries - 1])])
            context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "Not now.")
        return lobby_pb2.ListTournamentsResponse(next_page_token="" if request.page_token else "second")


def pages_from(lobby, **options):
    server = grpc.server(ThreadPoolExecutor(1))
    lobby_pb2_grpc.add_LobbyServiceServicer_to_server(lobby, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        with Client(f"127.0.0.1:{port}", **options) as client:
            return list(client.pages(client.lobby.ListTournaments, lobby_pb2.ListTournamentsRequest()))
    finally:
        server.stop(None)


def test_the_sdk_repeats_a_call_while_the_platform_is_busy():
    lobby = Busy("TOO_MANY_IN_FLIGHT", "GATEWAY_BUSY")
    assert len(pages_from(lobby)) == 2
    assert lobby.asked == [""] * 3 + ["second"] * 3


def test_the_sdk_gives_up_at_its_deadline_and_repeats_nothing_else():
    with pytest.raises(Refusal, match="Not now"):
        pages_from(Busy(*["ARCHIVE_BUSY"] * 100), timeout_s=2)
    with pytest.raises(Refusal, match="Not now"):
        pages_from(lobby := Busy("GATEWAY_FULL"))
    assert lobby.asked == [""]

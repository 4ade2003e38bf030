"""Who is connected now, over two gateways and the web app's bridge."""

import os
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from poque.client import Client
from poque.errors import Refusal
from poque.internal.v1.streams_pb2 import GetOpenStreamsRequest
from poque.internal.v1.streams_pb2_grpc import StreamsServiceStub
from poque.operations.launcher.ports import reserve_ports
from poque.runtime.process.credentials import credentials_file
from poque.v1 import lobby_pb2, play_pb2
from poque.v1.roll_call_pb2 import ListRollCallRequest
from tests.gateway.tournaments import create, follow
from tests.platform import wait_for
from tests.tournament.past.moving import storage_of
from tests.web.envelopes import ENVELOPED, envelope, envelopes
from tests.web.test_bridge import post


def second_gateway(platform, stack):
    port, web_port = reserve_ports(stack, 0, 0)
    environment = {
        **os.environ,
        "POQUE_CREDENTIALS": str(credentials_file(platform.secrets, "gateway")),
        "POQUE_REDIS_URL": platform.redis_url,
        "POQUE_PORT": str(port),
        "POQUE_WEB_PORT": str(web_port),
        "POQUE_INTERNAL_PORT": "0",
    }
    command = [sys.executable, "-m", "poque", "serve", "gateway"]
    process = stack.enter_context(subprocess.Popen(command, env=environment))
    stack.callback(process.kill)
    with storage_of(platform) as storage:
        wait_for(lambda: storage.hlen("presence:gateway") == 2, "the second gateway")
    return process, f"127.0.0.1:{port}"


def test_a_roll_call_is_true_at_either_gateway_and_after_one_is_killed(start_platform):
    platform = start_platform(replicas=dict.fromkeys(("table", "dealer", "evaluator", "archive", "bots"), 0))
    id, director = create(platform), platform.client()
    tokens = {name: platform.player(name)[1] for name in ("Near", "Far", "Web", "Watcher", "Away")}
    for token in tokens.values():
        platform.client(token).lobby.Register(lobby_pb2.RegisterRequest(tournament_id=id))

    def roll(what, client=director):
        pages = client.pages(
            client.roll_call.ListRollCall, ListRollCallRequest(tournament_id=id, page_size=3)
        )
        return [line.entry.name for page in pages for line in page.lines if getattr(line, what)]

    with ExitStack() as stack:
        process, address = second_gateway(platform, stack)
        far = stack.enter_context(Client(address, platform.director_token))
        streams = [
            follow(platform.client(tokens["Near"]), id),
            follow(stack.enter_context(far.with_token(tokens["Far"])), id),
            platform.client(tokens["Watcher"]).play.Watch(play_pb2.WatchRequest(tournament_id=id)),
        ]
        for stream in streams:
            next(stream)
        join = envelope({"join": {"tournamentId": id}})
        page = stack.enter_context(
            closing(post(platform, "PlayService/Follow", join, tokens["Web"], ENVELOPED))
        )
        next(envelopes(page))

        with storage_of(platform) as storage:
            # The first heartbeat of a run is logged, and the last registration's news a second later.
            def writes_nothing():
                logged = storage.info("persistence")["aof_current_size"]
                assert roll("connected") == roll("connected", far) == ["Near", "Far", "Web"]
                return storage.info("persistence")["aof_current_size"] == logged

            wait_for(writes_nothing, "roll calls that write nothing", 30)
        assert roll("watching", far) == ["Watcher"]

        process.kill()
        process.wait()
        assert roll("connected") == ["Near", "Web"]
        page.close()
        streams[0].cancel()
        wait_for(lambda: not roll("connected"), "the streams to close")
        assert roll("has_connected") == ["Near", "Far", "Web"]

    with pytest.raises(Refusal, match="director"):
        stub = StreamsServiceStub(platform.client(tokens["Away"]).channel)
        stub.GetOpenStreams(GetOpenStreamsRequest(tournament_id=id))

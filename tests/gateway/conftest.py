from types import SimpleNamespace

import grpc
import pytest

from poque.v1 import lobby_pb2
from tests.gateway.tournaments import cancel, create, follow, next_turn, start


@pytest.fixture(scope="module")
def channel(platform):
    with grpc.insecure_channel(platform.address) as opened:
        yield opened


@pytest.fixture
def seated(platform):
    """A player whose turn it is, two-handed against a house bot that never folds."""
    tournament_id = create(platform, house_bots={"counts": {"caller": 1}})
    account, token = platform.player("Ada")
    client = platform.client(token)
    client.lobby.Register(lobby_pb2.RegisterRequest(tournament_id=tournament_id))
    start(platform, tournament_id)
    stream = follow(client, tournament_id)
    event = next_turn(stream)
    yield SimpleNamespace(
        id=tournament_id,
        account=account,
        token=token,
        client=client,
        stream=stream,
        turn=event.turn,
        entry=event.to_entry,
        table=event.table,
    )
    stream.cancel()
    cancel(platform, tournament_id)

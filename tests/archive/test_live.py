"""Histories and proofs through the gateway of a real platform."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from types import SimpleNamespace

import grpc
import pytest
import redis

from poque.archive.database import Choice, Database
from poque.client import take_seat
from poque.fairness.report import check_export
from poque.history.read import parse_hands
from poque.inputs.histories import read_seen
from poque.internal.v1 import archive_pb2, archive_pb2_grpc, dealer_pb2, dealer_pb2_grpc
from poque.runtime.cluster.presence import presence_key
from poque.runtime.process.credentials import OPERATOR, credentials_file, read_credentials
from poque.runtime.redis.keys import HANDS_KEY
from poque.v1 import director_pb2, lobby_pb2
from poque.v1 import history_pb2 as api
from tests.calls import export, refused
from tests.platform import wait_for


def create(director, **settings):
    settings = {"name": "Kept <b>", "pace": "fast", "clock": {"turn": {"seconds": 600}}, **settings}
    request = director_pb2.CreateTournamentRequest(settings=settings)
    return director.director.CreateTournament(request).tournament.id


def draw_three_and_stay(turn):
    return turn.draw(turn.cards[:3]) if turn.is_draw else turn.stay()


@pytest.fixture(scope="module")
def played(platform, tmp_path_factory):
    """A finished tournament of one player, who cuts, and seven house bots."""
    director, client = platform.client(), platform.client(platform.player("Ada")[1])
    game = {"name": "draw-1895", "rules": {"pack": "stripped", "mishaps": "0.2", "limit": "none"}}
    id = create(director, game=game, stack=100, house_bots={"fill_to": 8, "strategy": "random"})
    client.lobby.Register(lobby_pb2.RegisterRequest(tournament_id=id))
    seen, events = tmp_path_factory.mktemp("seen") / "seen.jsonl", []
    with ThreadPoolExecutor() as pool:
        seat = pool.submit(take_seat, client, id, draw_three_and_stay, on_event=events.append, seen=seen)
        wait_for(lambda: events or seat.done(), "the welcome")
        director.director.StartTournament(director_pb2.StartTournamentRequest(tournament_id=id))
        entry = seat.result().number

    def over():
        tournament = director.lobby.GetTournament(lobby_pb2.GetTournamentRequest(tournament_id=id)).tournament
        return tournament.HasField("end_time") and tournament

    hands = wait_for(over, "a winner").counts.hands
    return SimpleNamespace(
        id=id, director=director, client=client, entry=entry, seen=seen, events=events, hands=hands
    )


def test_the_organiser_gets_every_hand_and_every_card_and_they_verify(played):
    text = export(played.director, played.id, viewpoint=api.VIEWPOINT_ORGANISER, page_size=7)
    report = check_export(parse_hands(text), read_seen(played.seen))
    assert (report.failures, report.audited) == ([], played.hands)
    assert "??" not in text


def test_a_players_export_verifies_against_what_his_client_saw(played, tmp_path):
    file = tmp_path / "mine.phhs"
    file.write_text(export(played.client, played.id, filter={"entry": played.entry}))
    command = [sys.executable, "-m", "poque", "verify", file, "--seen", played.seen]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
    assert "did not see" not in done.stdout
    assert "seed" not in file.read_text()
    assert all(hand.table["_viewer"].startswith("p") for hand in parse_hands(file.read_text()))


def test_a_director_or_a_stranger_is_by_default_a_spectator(played, platform):
    stranger = platform.client(platform.player("Stranger")[1])
    public = export(played.client, played.id, viewpoint=api.VIEWPOINT_SPECTATOR)
    assert export(stranger, played.id) == export(played.director, played.id) == public
    assert export(stranger, played.id, filter={"entry": played.entry}).count('_viewer = "p') == 0
    assert not check_export(parse_hands(public)).failures
    with refused("NOT_REGISTERED"):
        export(stranger, played.id, viewpoint=api.VIEWPOINT_PLAYER)
    with refused("DIRECTORS_ONLY"):
        export(played.client, played.id, viewpoint=api.VIEWPOINT_ORGANISER)


def test_a_hand_is_listed_and_told_again_as_it_was_told_live(played):
    request = api.ListHandsRequest(tournament_id=played.id, filter={"entry": played.entry}, page_size=2)
    listed = [
        hand for page in played.client.pages(played.client.history.ListHands, request) for hand in page.hands
    ]
    again = []
    for hand in listed:
        answer = played.client.history.GetHand(
            api.GetHandRequest(tournament_id=played.id, table=hand.table, hand=hand.number)
        )
        assert (answer.hand, answer.verified, answer.viewpoint) == (hand, True, api.VIEWPOINT_PLAYER)
        again += answer.events

    def own_cards(events):
        return [list(event.cards_received.cards) for event in events if event.HasField("cards_received")]

    assert own_cards(again) == own_cards(played.events) != []


def test_no_director_sees_hidden_cards_before_the_tournament_is_over(platform):
    director = platform.client()
    id = create(director, game={"name": "bluff"}, house_bots={"fill_to": 2})
    platform.client(platform.player("Slow")[1]).lobby.Register(lobby_pb2.RegisterRequest(tournament_id=id))
    director.director.StartTournament(director_pb2.StartTournamentRequest(tournament_id=id))
    with refused("TOURNAMENT_NOT_OVER"):
        export(director, id, viewpoint=api.VIEWPOINT_ORGANISER)
    with refused("TOURNAMENT_NOT_OVER"):
        director.history.GetHand(
            api.GetHandRequest(tournament_id=id, table=1, hand=1, viewpoint=api.VIEWPOINT_ORGANISER)
        )
    director.director.CancelTournament(director_pb2.CancelTournamentRequest(tournament_id=id, reason="Test"))
    assert not export(director, id, viewpoint=api.VIEWPOINT_ORGANISER, filter={"table": 9})


@pytest.mark.parametrize(
    ("rpc", "fields", "reason"),
    [
        ("ListHands", {"tournament_id": "no-such"}, "TOURNAMENT_NOT_FOUND"),
        ("ListHands", {"filter": {"table": -1}}, "BAD_REQUEST"),
        ("ListHands", {"page_token": "next"}, "BAD_PAGE"),
        ("ExportHands", {"page_size": -1}, "BAD_PAGE"),
        ("ExportHands", {"viewpoint": 9}, "BAD_REQUEST"),
        ("GetHand", {"table": 1}, "BAD_REQUEST"),
        ("GetHand", {"table": 1, "hand": 2**63 - 1}, "HAND_NOT_FOUND"),
    ],
)
def test_a_bad_request_is_refused_with_a_reason(played, rpc, fields, reason):
    with refused(reason):
        getattr(played.client.history, rpc)(
            getattr(api, f"{rpc}Request")(**{"tournament_id": played.id, **fields})
        )


@pytest.fixture
def inside(platform):
    """The platform's Redis, and a way to call one of its services with another's token."""

    def own(name):
        return read_credentials(credentials_file(platform.secrets, name))

    @contextmanager
    def calling(role, caller):
        (member,) = store.hvals(presence_key(role))
        with grpc.insecure_channel(member.split()[-1].decode(), [("grpc.enable_http_proxy", 0)]) as channel:
            yield channel, [("authorization", f"Bearer {own(caller).token}")]

    with redis.from_url(
        platform.redis_url, username=OPERATOR, password=own(OPERATOR).redis_password
    ) as store:
        yield SimpleNamespace(redis=store, calling=calling)


def test_the_operator_gets_a_whole_copy_and_redis_keeps_no_hand(played, inside, tmp_path):
    with inside.calling("archive", OPERATOR) as (channel, token):
        parts = archive_pb2_grpc.ArchiveServiceStub(channel).Copy(archive_pb2.CopyRequest(), metadata=token)
        (tmp_path / "copy").write_bytes(b"".join(part.data for part in parts))
    with closing(Database(tmp_path / "copy")) as copy:
        assert copy.span(Choice(played.id)).total == played.hands
    assert not any(played.id.encode() in record for record in inside.redis.lrange(HANDS_KEY, 0, -1))


def test_a_service_may_call_only_the_methods_that_it_needs(inside):
    def code(call):
        with pytest.raises(grpc.RpcError) as error:
            call()
        return error.value.code()

    denied = grpc.StatusCode.PERMISSION_DENIED
    with inside.calling("dealer", "table") as (channel, token):
        prove = dealer_pb2_grpc.DealerServiceStub(channel).Prove
        assert code(lambda: prove(dealer_pb2.ProveRequest(), metadata=token)) == denied
    with inside.calling("dealer", "archive") as (channel, token):
        shuffle = dealer_pb2_grpc.DealerServiceStub(channel).Shuffle
        assert code(lambda: next(shuffle(iter([dealer_pb2.ShuffleRequest()]), metadata=token))) == denied
    with inside.calling("archive", "gateway") as (channel, token):
        copy = archive_pb2_grpc.ArchiveServiceStub(channel).Copy
        assert code(lambda: list(copy(archive_pb2.CopyRequest(), metadata=token))) == denied

import queue

import grpc
import pytest

from poque.client import Turn
from poque.gateway.limits import STREAMS_A_CALLER
from poque.v1 import event_pb2, lobby_pb2, play_pb2, play_pb2_grpc, table_pb2
from poque.wire.status import refusal_of
from tests.calls import refused
from tests.gateway.tournaments import cancel, create, follow, next_turn, start, until
from tests.platform import wait_for


def staying_in(turn):
    kind, to, _ = Turn(turn).stay()
    return table_pb2.Action(turn_id=turn.id, kind=f"ACTION_KIND_{kind.upper()}", raise_to=to)


def act(seated, action):
    seated.client.play.Act(play_pb2.ActRequest(tournament_id=seated.id, action=action))


def test_a_new_stream_opens_with_the_full_state_and_replaces_the_old(seated):
    first = next(newer := follow(seated.client, seated.id)).events
    assert [event.WhichOneof("kind") for event in first[:3]] == ["welcome", "table_state", "turn"]
    assert first[1].table_state.cards == seated.turn.cards
    assert first[2].turn == seated.turn
    with refused("STREAM_REPLACED"):
        list(seated.stream)
    newer.cancel()


def test_an_action_can_be_repeated_but_not_changed(seated):
    action = staying_in(seated.turn)
    act(seated, action)
    act(seated, action)
    with refused("TURN_NOT_OPEN"):
        act(seated, table_pb2.Action(turn_id=seated.turn.id, kind=table_pb2.ACTION_KIND_FOLD))
    events, _ = until(seated.stream, "turn")
    assert [event.acted.turn_id for event in events].count(seated.turn.id) == 1


def test_an_illegal_action_gets_its_reason_and_leaves_the_turn_open(seated):
    requests = queue.SimpleQueue()
    too_much = table_pb2.Action(turn_id=seated.turn.id, kind=table_pb2.ACTION_KIND_RAISE, raise_to=10**9)
    actions = [table_pb2.Action(turn_id="first"), too_much, staying_in(seated.turn)]
    requests.put(play_pb2.PlayRequest(join={"tournament_id": seated.id}, actions=actions))
    receipts = []
    for response in (stream := seated.client.play.Play(iter(requests.get, None))):
        if len(receipts := receipts + list(response.receipts)) == 3:
            break
    requests.put(None)
    stream.cancel()
    assert [receipt.error.code for receipt in receipts] == [3, 9, 0]


def test_a_stream_resumes_with_no_event_lost_or_repeated(seated):
    stream, numbers = follow(seated.client, seated.id), []
    for _ in range(8):
        events, cursor = until(stream, "turn")
        stream.cancel()
        numbers += [event.number for event in events if event.table and not event.to_entry]
        act(seated, staying_in([event.turn for event in events if event.HasField("turn")][-1]))
        stream = follow(seated.client, seated.id, cursor)
    stream.cancel()
    assert len(numbers) > 30
    assert numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def test_a_cursor_that_cannot_be_used_gets_the_full_state_marked_as_a_gap(seated):
    for cursor, gap in (
        (f"{seated.id}.1.999999", event_pb2.GAP_EXPIRED),
        (f"{seated.id}.7.1", event_pb2.GAP_REWOUND),
    ):
        first = next(stream := follow(seated.client, seated.id, cursor)).events
        stream.cancel()
        assert (first[0].welcome.gap, first[2].turn.id) == (gap, seated.turn.id)
    with refused("BAD_CURSOR"):
        next(follow(seated.client, seated.id, "another.1.1"))


def test_a_quiet_stream_has_heartbeats(platform):
    tournament_id = create(platform)
    stream = platform.client().play.Watch(play_pb2.WatchRequest(tournament_id=tournament_id))
    opening, heartbeat = next(stream), next(stream)
    assert (list(heartbeat.events), heartbeat.cursor) == ([], opening.cursor)
    cancel(platform, tournament_id)
    assert [event for response in stream for event in response.events][-1].HasField("tournament")


def test_a_cut_is_shown_to_the_table_and_applied_to_the_next_deal(seated):
    opening = next(stream := follow(seated.client, seated.id)).events
    commitment = opening[1].table_state.commitment
    cut = play_pb2.CutPackRequest(
        tournament_id=seated.id, table=seated.table, commitment=commitment, text="luck"
    )
    seated.client.play.CutPack(cut)
    act(seated, table_pb2.Action(turn_id=seated.turn.id, kind=table_pb2.ACTION_KIND_FOLD))
    [opened] = [
        event.pack_opened for event in until(stream, "pack_opened")[0] if event.HasField("pack_opened")
    ][:1]
    assert (opened.commitment, list(opened.cuts)) == (
        commitment,
        [table_pb2.Cut(entry=seated.entry, text="luck")],
    )
    with refused("CUT_CLOSED"):
        seated.client.play.CutPack(cut)
    stream.cancel()


def test_one_stream_too_many_is_refused(platform, seated):
    client, request = (
        platform.client(platform.player("Argus")[1]),
        play_pb2.WatchRequest(tournament_id=seated.id),
    )
    streams = [client.play.Watch(request) for _ in range(STREAMS_A_CALLER)]
    assert all(next(stream).events for stream in streams)
    with refused("TOO_MANY_STREAMS"):
        next(client.play.Watch(request))
    for stream in streams:
        stream.cancel()


def test_a_stalled_reader_is_dropped_slows_no_table_and_can_resume(platform):
    levels = [{"blind": 1, "hands": 10_000}]
    tournament_id = create(
        platform, game="bluff", stack=10**6, levels=levels, house_bots={"counts": {"caller": 96}}
    )
    start(platform, tournament_id)
    request = play_pb2.WatchRequest(tournament_id=tournament_id, tables=range(1, 17))
    lobby, ask = platform.client().lobby, lobby_pb2.GetTournamentRequest(tournament_id=tournament_id)
    # A small window, so that the stall soon reaches the gateway.
    options = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 4096)]
    with grpc.insecure_channel(platform.address, options) as channel:
        metadata = [("authorization", f"Bearer {platform.director_token}")]
        stalled = play_pb2_grpc.PlayServiceStub(channel).Watch(request, metadata=metadata, timeout=120)
        request.cursor = next(stalled).cursor
        hands = lobby.GetTournament(ask).tournament.counts.hands
        wait_for(
            lambda: lobby.GetTournament(ask).tournament.counts.hands > hands + 1200, "the tables to play on"
        )
        with pytest.raises(grpc.RpcError) as dropped:
            for response in stalled:
                request.cursor = response.cursor
    assert refusal_of(dropped.value).reason == "READER_STALLED"
    resumed = platform.client().play.Watch(request)
    assert not any(event.HasField("welcome") for event in next(resumed).events)
    resumed.cancel()
    cancel(platform, tournament_id)


def test_a_player_who_does_not_answer_times_out_and_is_then_absent(platform):
    clock = {"turn_ms": 300, "time_bank_ms": 0}
    tournament_id = create(platform, clock=clock, levels=[{"blind": 1, "hands": 10_000}])
    players = [platform.client(platform.player(name)[1]) for name in ("Asleep", "Also asleep")]
    for client in players:
        client.lobby.Register(lobby_pb2.RegisterRequest(tournament_id=tournament_id))
    next(stream := follow(players[0], tournament_id))
    start(platform, tournament_id)
    entry = next_turn(stream).to_entry
    assert all(event.acted.move.timed_out for event in until(stream, "acted")[0] if event.HasField("acted"))
    request = lobby_pb2.GetEntryRequest(tournament_id=tournament_id, entry=entry)
    wait_for(lambda: players[0].lobby.GetEntry(request).entry.absent, "his absence")
    stream.cancel()
    cancel(platform, tournament_id)

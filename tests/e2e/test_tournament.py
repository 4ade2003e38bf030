"""Scheduled tournaments across real processes, judged only by what their clients were told."""

import copy
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from poque.runtime.process.clock import now_ms
from poque.v1 import director_pb2, history_pb2, lobby_pb2, play_pb2
from tests.calls import export
from tests.e2e.recorder import Recorder
from tests.gateway.tournaments import cancel, create
from tests.secrecy.search import cards_in
from tests.secrecy.truth import SPECTATOR, Truth

STACK, BUY_IN = 1000, 11


def play(platform, game, rules, people, house_bots):
    """Returns the tournament's id, the players, and a spectator's client and messages."""
    tournament_id = create(
        platform,
        game=game,
        rules=rules,
        seats=4,
        stack=STACK,
        structure={"level_hands": 3},
        prizes={"buy_in": BUY_IN, "shares": [50, 30, 20]},
        house_bots={"counts": {"caller": house_bots}},
        schedule={"start_ms": now_ms() + 3_600_000},
    )
    clients = [platform.client(platform.player(f"Player {number}")[1]) for number in range(people)]
    players = [Recorder(client, tournament_id) for client in clients]
    spectator = platform.client(platform.player("Spectator")[1])
    watch = spectator.play.Watch(play_pb2.WatchRequest(tournament_id=tournament_id, tables=range(1, 17)))
    watched = [next(watch)]
    bring_forward(platform, tournament_id)

    with ThreadPoolExecutor(people + 1) as pool:
        running = [pool.submit(watched.extend, watch), *(pool.submit(player.play) for player in players)]
        try:
            for done in as_completed(running):
                done.result()
        except BaseException:
            # The others would wait for this player's turn.
            cancel(platform, tournament_id)
            raise
    return tournament_id, players, spectator, watched


def bring_forward(platform, tournament_id):
    """Schedules the start for a moment from now, once everyone has registered."""
    director = platform.client()
    settings = director.lobby.GetTournament(
        lobby_pb2.GetTournamentRequest(tournament_id=tournament_id)
    ).tournament.settings
    settings.schedule.start_time.FromMilliseconds(now_ms() + 500)
    director.director.UpdateTournament(
        director_pb2.UpdateTournamentRequest(tournament_id=tournament_id, settings=settings)
    )


def events_in(responses):
    return [event for response in responses for event in response.events]


def check_streams(truth, responses, viewer):
    """The events, and then the rest of each message: its cursor, its receipts and whatever else."""
    truth.check_stream(events_in(responses), viewer)
    for response in map(copy.deepcopy, responses):
        response.ClearField("events")
        truth.check_no_card(response)


def check_histories(truth, client, tournament_id, viewer):
    truth.check_export(export(client, tournament_id), viewer)
    truth.check_no_card(client.history.ListHands(history_pb2.ListHandsRequest(tournament_id=tournament_id)))
    # Most say little to a player who was not dealt in.
    own = [key for key, deal in truth.deals.items() if viewer in (SPECTATOR, *deal.entries)]
    for table, number in own[:2]:
        hand = client.history.GetHand(
            history_pb2.GetHandRequest(tournament_id=tournament_id, table=table, hand=number)
        )
        truth.check_replay(hand.events, viewer)
        truth.check_export(hand.phhs, viewer)
        hand.ClearField("events")
        hand.ClearField("phhs")
        truth.check_no_card(hand)


def check_chips(events, entrants):
    """After every hand the chips in play are those issued, and each player begins with what he last had."""
    chips, begins, hands, playing = defaultdict(lambda: STACK), set(), 0, {}
    for event in events:
        if event.HasField("hand_began"):
            begins.add(event.table)
        elif event.HasField("hand_state") and event.table in begins:
            begins.remove(event.table)
            for player in event.hand_state.players:
                assert player.stack + player.put_in == chips[player.entry] > 0
                assert playing.setdefault(player.entry, event.table) == event.table, "he is at two tables"
        elif event.HasField("hand_ended"):
            hands += 1
            for stack in event.hand_ended.stacks:
                chips[stack.entry] = stack.amount
                del playing[stack.entry]
            assert sum(chips[entry] for entry in range(1, entrants + 1)) == STACK * entrants
    assert max(chips.values()) == STACK * entrants
    return hands


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("draw-1895", {}),
        ("modern-stud", {}),
        ("bluff", {}),
        pytest.param("all-jacks", {"joker": True, "mishaps": 0.2}, id="mishaps"),
        pytest.param("stripped", {"opening": "forced-jacks"}, marks=pytest.mark.full),
        pytest.param("modern-draw", {}, marks=pytest.mark.full),
    ],
)
def test_a_scheduled_tournament_conserves_chips_places_everyone_and_shows_no_hidden_card(
    platform, game, rules
):
    tournament_id, players, spectator, watched = play(platform, game, rules, people=6, house_bots=5)
    director = platform.client()
    tournament = director.lobby.GetTournament(
        lobby_pb2.GetTournamentRequest(tournament_id=tournament_id)
    ).tournament
    entries = director.lobby.ListEntries(lobby_pb2.ListEntriesRequest(tournament_id=tournament_id)).entries

    assert tournament.start_time.ToMilliseconds() >= tournament.due_time.ToMilliseconds()
    assert tournament.counts.tables_at_start == 3
    assert check_chips(events_in(watched), 11) == tournament.counts.hands
    assert sorted(entry.number for entry in entries) == list(range(1, 12))
    places = [entry.place for entry in entries]
    assert places == [1 + sum(other < place for other in places) for place in places]
    assert sum(entry.prize for entry in entries) == tournament.prize_pool == 11 * BUY_IN

    truth = Truth(
        export(director, tournament_id, viewpoint=history_pb2.VIEWPOINT_ORGANISER), events_in(watched)
    )
    assert len(truth.deals) == tournament.counts.hands
    check_streams(truth, watched, SPECTATOR)
    check_histories(truth, spectator, tournament_id, SPECTATOR)
    for player in players:
        check_streams(truth, player.played, player.entry)
        check_streams(truth, player.watched, SPECTATOR)
        check_histories(truth, player.client, tournament_id, player.entry)
        for error in player.errors:
            truth.check_no_card(error)
    for log in platform.logs.glob("*.log"):
        assert not cards_in(log.read_text()), log

    played = [response for player in players for response in player.played]
    assert any(event.turn.cards for event in events_in(played))
    assert any(receipt.error.message for response in played for receipt in response.receipts)
    assert any(player.resumptions for player in players)
    assert any(event.table_state.hand.players for each in players for event in events_in(each.watched))

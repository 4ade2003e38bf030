"""Scheduled tournaments across real processes, judged only by what their clients were told."""

import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import pytest

from poque.client import take_seat
from poque.rules.cards import NAMES
from poque.rules.games import named_game
from poque.runtime.process.clock import now_ms
from poque.strategies import registry
from poque.v1 import director_pb2, event_pb2, history_pb2, lobby_pb2, play_pb2
from tests.e2e.secrecy import cards_in, check_stream, dealt_to, hands_of
from tests.gateway.tournaments import create

STACK, BUY_IN = 1000, 11


def play(platform, game, rules, people, house_bots):
    """Returns the tournament's id, each viewer's client and each viewer's events. The spectator is None."""
    names = [f"Player {number}" for number in range(people)]
    clients = {name: platform.client(platform.player(name)[1]) for name in names}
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
    for client in clients.values():
        client.lobby.Register(lobby_pb2.RegisterRequest(tournament_id=tournament_id))
    clients[None] = platform.client(platform.player("Spectator")[1])
    watch = clients[None].play.Watch(play_pb2.WatchRequest(tournament_id=tournament_id, tables=range(1, 17)))
    told = {name: [] for name in clients}
    told[None] += next(watch).events
    bring_forward(platform, tournament_id)

    with ThreadPoolExecutor(people) as pool:
        seats = [
            pool.submit(take_seat, client, tournament_id, registry.load("random"), on_event=told[name].append)
            for name, client in clients.items()
            if name
        ]
        told[None] += [event for response in watch for event in response.events]
        for seat in seats:
            seat.result()
    return tournament_id, clients, told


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


def export(client, tournament_id, viewpoint):
    request = history_pb2.ExportHandsRequest(tournament_id=tournament_id, viewpoint=viewpoint)
    return "".join(page.phhs for page in client.pages(client.history.ExportHands, request))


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
    tournament_id, clients, told = play(platform, game, rules, people=6, house_bots=5)
    director = platform.client()
    tournament = director.lobby.GetTournament(
        lobby_pb2.GetTournamentRequest(tournament_id=tournament_id)
    ).tournament
    entries = director.lobby.ListEntries(lobby_pb2.ListEntriesRequest(tournament_id=tournament_id)).entries

    assert tournament.start_time.ToMilliseconds() >= tournament.due_time.ToMilliseconds()
    assert tournament.counts.tables_at_start == 3
    assert check_chips(told[None], 11) == tournament.counts.hands
    assert sorted(entry.number for entry in entries) == list(range(1, 12))
    places = [entry.place for entry in entries]
    assert places == [1 + sum(other < place for other in places) for place in places]
    assert sum(entry.prize for entry in entries) == tournament.prize_pool == 11 * BUY_IN

    truth = hands_of(export(director, tournament_id, history_pb2.VIEWPOINT_ORGANISER))
    assert len(truth) == tournament.counts.hands
    public, secrets = check_stream(told[None], None, truth), 0
    for name, client in clients.items():
        seen = check_stream(told[name], name, truth)
        secrets += sum(len(seen[key] - public[key]) for key in truth)
        for key, hand in hands_of(export(client, tournament_id, history_pb2.VIEWPOINT_UNSPECIFIED)).items():
            may_see = public[key] | dealt_to(truth[key], name) | outside_the_pack(game, rules)
            assert cards_in(json.dumps(hand, default=str)) <= may_see
        for table, number in list(truth)[:3]:
            request = history_pb2.GetHandRequest(tournament_id=tournament_id, table=table, hand=number)
            check_stream(client.history.GetHand(request).events, name, truth)
    assert secrets, "no player ever held a card that the spectator did not see"
    for log in platform.logs.glob("*.log"):
        assert not cards_in(log.read_text()), log


def outside_the_pack(game, rules):
    """A proof opens these, to show that they were rightly skipped."""
    return set(NAMES[:61]) - {NAMES[card] for card in named_game(game, rules).cards}


def test_the_search_for_hidden_cards_can_fail():
    truth = {
        (1, 1): {"variant": "bluff", "players": ["Ada", "Bo"], "actions": ["d dh p1 AsKs", "d dh p2 2c2d"]}
    }
    began = event_pb2.Event(table=1, hand_began={"number": 1})
    check_stream([began, event_pb2.Event(table=1, cards_received={"cards": ["As"]})], "Ada", truth)
    for leak in ({"cards_received": {"cards": ["2c"]}}, {"hand_state": {"players": [{"showing": ["2c"]}]}}):
        with pytest.raises(AssertionError):
            check_stream([began, event_pb2.Event(table=1, **leak)], "Ada", truth)

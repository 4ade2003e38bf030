"""Short tournaments on a live platform."""

from poque.plan import make_plan
from poque.v1 import director_pb2, lobby_pb2
from poque.v1 import tournament_pb2 as api
from poque.wire.plan import plan_to_proto

SHORT = {"stack": 400, "levels": [{"blind": 10, "min_bet": 20, "limit": 40}]}


def create(director, bots=None, **settings):
    defaults = {
        "name": "Test",
        "game": "draw-1895",
        "pace": "fast",
        "house_bots": {"counts": {"caller": 2} if bots is None else bots},
        "structure": {"level_hands": 2, "rise": 2.0},
    }
    request = director_pb2.CreateTournamentRequest(settings=plan_to_proto(make_plan(defaults | settings)))
    return director.director.CreateTournament(request).tournament.id


def start(director, id):
    director.director.StartTournament(director_pb2.StartTournamentRequest(tournament_id=id))


def cancel(director, id):
    director.director.CancelTournament(
        director_pb2.CancelTournamentRequest(tournament_id=id, reason="Enough.")
    )


def starting(director, id, events=None):
    """An `on_event` that starts the tournament once the stream is open."""

    def on_event(event):
        if events is not None:
            events.append(event)
        if event.welcome.tournament.state == api.TOURNAMENT_STATE_REGISTERING:
            start(director, id)

    return on_event


def tournament(client, id):
    return client.lobby.GetTournament(lobby_pb2.GetTournamentRequest(tournament_id=id)).tournament


def is_finished(client, id):
    return tournament(client, id).state == api.TOURNAMENT_STATE_FINISHED


def entries(client, id):
    pages = client.pages(client.lobby.ListEntries, lobby_pb2.ListEntriesRequest(tournament_id=id))
    return [entry for page in pages for entry in page.entries]


def create_league(director, bots, **settings):
    """Of 100 short hands a match, with clocks that no test runs out unless it sets them."""
    league = {
        "format": "league",
        "league": {"hands": 100, "thinking_ms": 3_600_000},
        "clock": {"turn_ms": 600_000},
    }
    plan = make_plan({"name": "League", "game": "bluff", "house_bots": {"counts": bots}} | league | settings)
    request = director_pb2.CreateTournamentRequest(settings=plan_to_proto(plan))
    return director.director.CreateTournament(request).tournament.id

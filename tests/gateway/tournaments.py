"""Tournaments for the tests to play in."""

from poque.plan import make_plan
from poque.v1 import director_pb2, lobby_pb2, play_pb2
from poque.wire.plan import plan_to_proto

PATIENT_CLOCK = {"turn_ms": 300_000}
LEAGUE_CLIENT = {"any_game": True, "leagues": True}


def create(platform, **settings):
    plan = make_plan(
        {"name": "Test", "game": "draw-1895", "pace": "fast", "clock": PATIENT_CLOCK, **settings}
    )
    request = director_pb2.CreateTournamentRequest(settings=plan_to_proto(plan, members=True))
    return platform.client().director.CreateTournament(request).tournament.id


def create_league(platform, game="holdem", hands=100, **settings):
    """No one runs out of time in it."""
    league = {"hands": hands, "thinking_ms": 86_400_000}
    return create(platform, format="league", game=game, league=league, **settings)


def register(platform, tournament_id, name):
    client = platform.client(platform.player(name)[1])
    client.lobby.Register(lobby_pb2.RegisterRequest(tournament_id=tournament_id))
    return client


def start(platform, tournament_id):
    platform.client().director.StartTournament(
        director_pb2.StartTournamentRequest(tournament_id=tournament_id)
    )


def cancel(platform, tournament_id):
    request = director_pb2.CancelTournamentRequest(tournament_id=tournament_id, reason="The test is over.")
    platform.client().director.CancelTournament(request)


def follow(client, tournament_id, cursor=""):
    join = play_pb2.Join(tournament_id=tournament_id, cursor=cursor)
    return client.play.Follow(play_pb2.FollowRequest(join=join))


def until(stream, kind):
    """The events up to the end of the first message that holds this kind, and that message's cursor."""
    events = []
    for response in stream:
        events += response.events
        if any(event.HasField(kind) for event in response.events):
            return events, response.cursor
    raise AssertionError(f"the stream ended without {kind}")


def next_turn(stream):
    return [event for event in until(stream, "turn")[0] if event.HasField("turn")][-1]

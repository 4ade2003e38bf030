from poque.plan import make_plan
from poque.v1.tournament_pb2 import Tournament
from poque.wire.game import game_to_proto, stakes_to_proto
from poque.wire.plan import plan_to_proto


def settings_of(game="holdem", **more):
    return plan_to_proto(make_plan({"name": "Agents", "format": "league", "game": game, **more}))


def league_of(game="holdem", **more):
    """As the lobby would give it."""
    plan = make_plan({"name": "Agents", "format": "league", "game": game, **more})
    level = plan.level(1)
    clock = {"level": {"game": game_to_proto(level.game), "stakes": stakes_to_proto(level.stakes)}}
    return Tournament(settings=plan_to_proto(plan), clock=clock)

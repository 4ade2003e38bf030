from poque.client import Client
from poque.plan import make_plan
from poque.tournament.api.strategy_warnings import fault_of
from poque.v1 import director_pb2, lobby_pb2
from poque.wire.plan import plan_to_proto
from tests.gateway.tournaments import cancel, create
from tests.platform import wait_for


def settings(*strategies, **more):
    bots = {"counts": dict.fromkeys(strategies, 1)}
    return plan_to_proto(make_plan({"name": "Test", "game": "draw-1895", "house_bots": bots, **more}))


def warnings_of(client, id):
    return list(client.lobby.GetTournament(lobby_pb2.GetTournamentRequest(tournament_id=id)).warnings)


def test_an_unknown_strategy_is_accepted_with_a_warning(cramped):
    director = cramped.director.director
    created = director.CreateTournament(
        director_pb2.CreateTournamentRequest(settings=settings("shrap", "book"))
    )
    id, [warning] = created.tournament.id, created.warnings
    assert "No strategy 'shrap' is installed. Did you mean 'sharp'?" in warning
    assert warning in cramped.poque("tournament", "show", id).stderr
    with Client(cramped.address, cramped.token()) as player:
        assert not warnings_of(player, id)
    assert id in wait_for(lambda: cramped.problems().get("STRATEGY_UNAVAILABLE"), "status to tell")

    def update(*strategies):
        request = director_pb2.UpdateTournamentRequest(tournament_id=id, settings=settings(*strategies))
        return director.UpdateTournament(request).warnings

    assert len(update("bok", "shrap")) == 2
    assert not update("sharp", "sound")
    wait_for(lambda: not warnings_of(cramped.director, id), "the warning to go")
    cancel(cramped, id)


def test_added_bots_whose_plug_in_cannot_load_are_told_of_until_the_end(cramped):
    named = create(cramped, house_bots={"fill_to": 2, "strategy": "broken"})
    [warning] = wait_for(lambda: warnings_of(cramped.director, named), "the worker to try it")
    assert "'broken' cannot load" in warning and "no_such_module" in warning
    cancel(cramped, named)

    id = create(cramped)
    added = cramped.poque("tournament", "add-bots", id, "2", "--strategy", "Broken")
    assert added.returncode == 0 and warning in added.stderr
    assert wait_for(lambda: warnings_of(cramped.director, id)) == [warning]
    wait_for(lambda: id in cramped.problems().get("STRATEGY_UNAVAILABLE", ""), "status to tell")
    cancel(cramped, id)
    assert not warnings_of(cramped.director, id)
    wait_for(lambda: "STRATEGY_UNAVAILABLE" not in cramped.problems(), "status to clear")


def test_a_series_is_warned_of_too(cramped):
    director, weekly = cramped.director.director, {"schedule": {"cron": "0 20 * * 5", "zone": "UTC"}}
    created = director.CreateTournament(
        director_pb2.CreateTournamentRequest(settings=settings("one", **weekly))
    )
    id = created.series.id
    updated = director.UpdateSeries(
        director_pb2.UpdateSeriesRequest(series_id=id, settings=settings("two", **weekly))
    )
    director.EndSeries(director_pb2.EndSeriesRequest(series_id=id))
    assert "'one'" in created.warnings[0] and "'two'" in updated.warnings[0]


def test_one_worker_that_lacks_a_strategy_is_enough():
    assert "on 1 of 2 workers" in fault_of("club", [{"club": ""}, {"book": ""}])
    assert not fault_of("club", [{"club": ""}, {"club": ""}])

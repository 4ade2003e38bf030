"""A private platform can be seeded, and no other."""

import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

from poque.client import Client
from poque.operations.launcher import Platform
from poque.plan import make_plan
from poque.runtime.process import chance
from poque.v1 import director_pb2, history_pb2, lobby_pb2, tournament_pb2
from poque.wire.plan import plan_to_proto
from tests.platform import wait_for


def test_a_platform_that_keeps_its_data_refuses_a_seed(tmp_path):
    with pytest.raises(ValueError, match="cannot be seeded"):
        Platform(tmp_path, seed=0)


def test_secrets_repeat_only_for_one_seed_and_one_purpose(monkeypatch):
    assert chance.secret("packs") != chance.secret("packs")

    def secret(seed, purpose):
        monkeypatch.setattr(chance, "_seed", seed)
        return chance.secret(purpose)

    assert secret(0, "packs") == secret(0, "packs") not in (secret(1, "packs"), secret(0, "seats"))


def hands_played(seed):
    """By table and number: who sat where, and every card and action."""
    plan = {"name": "Seeded", "game": "holdem", "pace": "fast", "seats": 4}
    plan |= {"house_bots": {"fill_to": 20, "strategy": "random"}, "clock": {"turn_ms": 600_000}}
    create = director_pb2.CreateTournamentRequest(settings=plan_to_proto(make_plan(plan)), request_id="once")
    with Platform(None, seed=seed) as platform, Client(platform.address, platform.director_token) as client:
        id = client.director.CreateTournament(create).tournament.id
        client.director.StartTournament(director_pb2.StartTournamentRequest(tournament_id=id))

        def finished():
            tournament = client.lobby.GetTournament(
                lobby_pb2.GetTournamentRequest(tournament_id=id)
            ).tournament
            return tournament.state == tournament_pb2.TOURNAMENT_STATE_FINISHED and tournament

        count = wait_for(finished, "the end").counts.hands
        export = history_pb2.ExportHandsRequest(
            tournament_id=id, viewpoint=history_pb2.VIEWPOINT_ORGANISER, page_size=count
        )

        def exported():
            page = client.history.ExportHands(export)
            return page.total_size == count and page

        hands = tomllib.loads(wait_for(exported, "the archive").phhs)
    return {key: (hand["players"], hand["seats"], hand["actions"]) for key, hand in hands.items()}


@pytest.mark.full
def test_one_seed_gives_the_same_seats_cards_and_play_at_every_table():
    with ThreadPoolExecutor() as threads:
        first, again = threads.map(hands_played, (0, 0))
    assert len({key.partition("-")[0] for key in first}) >= 5
    assert first == again

"""Each game, and a mix of eight, on the real services."""

import tomllib
from pathlib import Path

import pytest

from poque.client import take_seat
from poque.inputs.tournament_file import read_tournament_file
from poque.rules.games import GAMES
from poque.strategies import registry
from poque.v1 import history_pb2, lobby_pb2
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_FINISHED
from tests.calls import export, refused
from tests.gateway.tournaments import cancel, create, follow
from tests.operations.commands import Operator
from tests.platform import wait_for

EIGHT_GAME = Path(__file__).parents[2] / "examples" / "eight-game.toml"


@pytest.fixture
def play(platform, tmp_path, monkeypatch, capsys):
    """Plays house bots and one of the SDK's to the end, checks the export, and returns its hands."""

    def play(entrants, **settings):
        bots = {"counts": {"book": entrants - 2, "random": 1}}
        id = create(
            platform, house_bots=bots, schedule={"when_full": True}, entries={"most": entrants}, **settings
        )
        troubles, director = [], platform.client()
        client = platform.client(platform.player("Ann")[1])
        assert take_seat(client, id, registry.load("book"), on_trouble=troubles.append).place
        assert troubles == []

        def read():
            return director.lobby.GetTournament(lobby_pb2.GetTournamentRequest(tournament_id=id)).tournament

        wait_for(lambda: read().state == TOURNAMENT_STATE_FINISHED, "the end")
        file = tmp_path / "hands.phhs"
        file.write_text(export(director, id, viewpoint=history_pb2.VIEWPOINT_ORGANISER))
        hands = list(tomllib.loads(file.read_text()).values())
        assert len(hands) == read().counts.hands
        poque = Operator(monkeypatch, capsys)
        replayed, verified = poque.run("replay", "--json", file), poque.run("verify", file)
        assert (replayed.status, len(replayed.out.splitlines())) == (0, len(hands)), replayed
        assert verified.status == 0, verified
        return hands

    return play


def test_a_game_is_played_at_its_largest_table_and_its_export_replays_and_verifies(play, size):
    for game in size(("holdem", "stud-8", "badugi"), GAMES):
        seats = GAMES[game].max_seats
        hands = play(seats, game=game, seats=seats, structure={"level_hands": size(1, 6), "rise": size(4, 2)})
        assert len(hands[0]["starting_stacks"]) == seats


def test_the_eight_game_mix_goes_through_all_its_games(play, size):
    example = read_tournament_file(EIGHT_GAME, 0).plan
    # The first round is played for a trifle, so that the field outlasts it, and the next ends it.
    levels = [{"game": level.game, "min_bet": 4} for level in example.levels]
    hands = play(
        size(7, 12),
        game=example.game,
        stack=10**9,
        levels=levels,
        structure={"level_hands": size(1, 6), "rise": 20},
    )
    assert {hand["variant"] for hand in hands} == {"F2L3D", "FT", "FO/8", "FR", "F7S", "F7S/8", "NT", "PO"}


def test_a_stream_that_declares_nothing_is_refused_in_holdem(platform):
    account, token = platform.player("Old")
    id = create(platform, game="holdem", entries={"roster": [{"account_id": account.id, "name": "Old"}]})
    with refused("CLIENT_CANNOT_PLAY"):
        next(follow(platform.client(token), id))
    cancel(platform, id)

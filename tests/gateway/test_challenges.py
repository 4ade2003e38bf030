"""Challenges by RPC, on the real services."""

import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest

from poque.errors import Refusal
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.tournament.challenges.terms import settings_for
from poque.v1 import challenge_pb2 as api
from poque.v1 import lobby_pb2, play_pb2
from poque.v1.account_pb2 import EraseAccountRequest
from poque.v1.correction_pb2 import ERASURE_STATE_DONE, GetErasureRequest
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_CANCELLED, TOURNAMENT_STATE_RUNNING
from tests.calls import refused
from tests.chaos.faults import operator_redis
from tests.gateway.tournaments import cancel, create
from tests.platform import wait_for

ABLE = {"games": ["holdem"], "leagues": True}


class Author:
    def __init__(self, platform, name):
        self.account, token = platform.player(name, bot=True)
        self.id, self.client = self.account.id, platform.client(token)

    def accept(self, abilities=ABLE):
        stream = self.client.play.FollowAccount(play_pb2.FollowAccountRequest(accept_challenges=abilities))
        next(stream)
        return stream

    def challenge(self, opponent_id, **fields):
        usual = {"opponent_id": opponent_id, "game": {"name": "holdem"}, "abilities": ABLE}
        return self.client.challenges.CreateChallenge(api.CreateChallengeRequest(**usual | fields)).tournament

    def cancel(self, id):
        return self.client.challenges.CancelChallenge(api.CancelChallengeRequest(tournament_id=id)).tournament

    def listing(self, game=""):
        return self.client.challenges.ListOpponents(api.ListOpponentsRequest(game=game))

    def opponents(self, game=""):
        return {each.player_id: each for each in self.listing(game).opponents}

    def wait_for_the_house(self):
        wait_for(lambda: "house/caller" in self.opponents(), "the house's worker")


def listed(client, **fields):
    return [
        each.id
        for each in client.lobby.ListTournaments(lobby_pb2.ListTournamentsRequest(**fields)).tournaments
    ]


def test_a_willing_bot_is_offered_for_its_games_and_hears_of_a_challenge(platform):
    ada, bea = Author(platform, "Ada"), Author(platform, "Bea")
    with refused("BAD_REQUEST"):
        bea.accept({"any_game": True})
    with refused("OPPONENT_UNAVAILABLE"):
        ada.challenge(bea.id)
    stream = bea.accept()
    assert ada.opponents("holdem")[bea.id].name == "Bea"
    assert bea.id not in {*ada.opponents("bluff"), *bea.opponents()}
    with pytest.raises(Refusal, match="Bea cannot play bluff"):
        ada.challenge(bea.id, game={"name": "bluff"}, abilities={"leagues": True})

    first = ada.challenge(bea.id, request_id="once", hands=200)
    assert (first.state, first.challenge, first.settings.league.hands) == (
        TOURNAMENT_STATE_RUNNING,
        True,
        200,
    )
    told = next(event.engagement for response in stream for event in response.events)
    assert (told.tournament_id, told.format, told.challenge.opponent_id) == (first.id, "league", ada.id)
    assert first.id not in listed(ada.client) and first.id in listed(ada.client, challenges=True)

    second = ada.challenge(bea.id)
    assert ada.opponents()[bea.id].busy
    with refused("TOO_MANY_CHALLENGES"):
        ada.challenge(bea.id)
    stream.cancel()
    wait_for(lambda: bea.id not in ada.opponents(), "the offer to go with its stream")
    assert ada.challenge(bea.id, request_id="once", hands=200).id == first.id
    for other in ({"hands": 300}, {"hands": 200, "game": {"name": "bluff"}}):
        with refused("REQUEST_ID_REUSED"):
            ada.challenge(bea.id, request_id="once", **other)

    with refused("NOT_YOUR_ENTRY"):
        Author(platform, "Stranger").cancel(first.id)
    for author, match in ((ada, first), (ada, first), (bea, second)):
        assert author.cancel(match.id).state == TOURNAMENT_STATE_CANCELLED
    ada.wait_for_the_house()
    ada.cancel(ada.challenge("house/caller").id)
    assert not ada.client.lobby.ListLedgerLines(lobby_pb2.ListLedgerLinesRequest()).lines


def test_a_bad_challenge_is_refused_with_its_cause(platform):
    ada = Author(platform, "Ada")
    ada.wait_for_the_house()
    for opponent, fields, cause in (
        ("house/bok", {}, "Did you mean 'book'"),
        (ada.id, {}, "other than yourself"),
        ("house/book", {"hands": 99}, "from 100 to 10,000 hands"),
        ("house/book", {"hands": 10_001}, "from 100 to 10,000 hands"),
        ("house/book", {"stack": -1}, "league.stack"),
        ("house/book", {"game": {"name": "holdme"}}, "Did you mean 'holdem'"),
        ("house/book", {"abilities": {"any_game": True}}, "can play a league"),
    ):
        with pytest.raises(Refusal, match=cause):
            ada.challenge(opponent, **fields)

    ordinary = create(platform)
    ada.client.lobby.Register(lobby_pb2.RegisterRequest(tournament_id=ordinary))
    with refused("NOT_A_CHALLENGE"):
        ada.cancel(ordinary)
    cancel(platform, ordinary)


@pytest.mark.long
def test_the_limit_holds_across_replicas_and_kills(start_platform):
    platform = start_platform(replicas={"tournament": 2}, environment={"POQUE_CHALLENGES": "3"})
    authors = [Author(platform, f"Author {number}") for number in range(6)]
    first, willing = authors[0], Author(platform, "Willing")
    first.wait_for_the_house()
    stream = willing.accept()

    # As a replica leaves it that dies between taking a slot and creating the match.
    asked = api.CreateChallengeRequest(game={"name": "holdem"})
    creation = TournamentCommand(
        create_tournament={"settings": settings_for(asked, 100, [willing.account], "book")}
    )
    with operator_redis(platform) as redis:
        slot = f"{willing.id} house/book ".encode() + creation.SerializeToString()
        redis.hset("tournament:challenge-slots", "orphan", slot)

    def insist(author, request_id):
        while True:
            try:
                return author.challenge("house/caller", request_id=request_id).id
            except Refusal as refusal:
                if refusal.reason == "TOO_MANY_CHALLENGES":
                    return None
                assert refusal.reason == "UNAVAILABLE"

    with ThreadPoolExecutor(12) as pool:
        asking = [pool.submit(insist, author, "twice") for author in authors * 2]
        platform.kill("tournament-2")
        made = {each.result() for each in asking} - {None}
    assert len(made) == 2
    wait_for(lambda: set(listed(first.client, challenges=True)) == {"orphan", *made}, "the orphan's match")

    willing.cancel("orphan")
    assert insist(willing, secrets.token_hex())
    assert len(listed(first.client, challenges=True)) == 4

    def offered():
        try:
            return set(first.opponents())
        except Refusal:
            return {willing.id}

    assert willing.id in offered()
    platform.kill("gateway")
    wait_for(lambda: willing.id not in offered(), "the offer to go with its gateway")
    stream.cancel()


@pytest.mark.long
def test_an_abandoned_challenge_frees_its_place_and_an_erasure_reaches_it(start_platform):
    platform = start_platform(environment={"POQUE_CHALLENGES": "1"})
    ada, director = Author(platform, "Ada"), platform.client()
    ada.wait_for_the_house()
    ada.challenge("house/caller", request_id="left")
    wait_for(lambda: not ada.listing().running, "the place")
    left = ada.challenge("house/caller", request_id="left")
    assert left.state_reason == "Ada is not answering."
    ada.cancel(ada.challenge("house/caller").id)

    director.accounts.EraseAccount(EraseAccountRequest(account_id=ada.id))
    asked = GetErasureRequest(account_id=ada.id)
    wait_for(lambda: director.corrections.GetErasure(asked).state == ERASURE_STATE_DONE, "the erasure")
    kept = director.lobby.GetTournament(lobby_pb2.GetTournamentRequest(tournament_id=left.id)).tournament
    assert kept.state_reason == f"Erased member {ada.id[:8]} is not answering."

from poque.internal.v1.engagements_pb2 import FindEngagementsResponse
from poque.tournament.challenges.terms import settings_for
from poque.tournament.commands.dispatch import TournamentMachine
from poque.tournament.machine.challenges import ABANDONED_AFTER_TIMEOUTS
from poque.v1 import tournament_pb2 as api
from poque.v1.account_pb2 import Account
from poque.v1.challenge_pb2 import CreateChallengeRequest
from tests.tournament.league import League


def challenge():
    players = [Account(id=f"a{number}", name=f"Player {number}", bot=True) for number in (1, 2)]
    settings = settings_for(CreateChallengeRequest(game={"name": "holdem"}), 100, players)
    league = League(0)
    league.machine = TournamentMachine("t", b"")
    league.send(1, create_tournament={"settings": settings}, challenge=True)
    return league


def test_a_challenge_outlasts_absence_and_is_cancelled_once_it_is_abandoned():
    league = challenge()
    # The first has timed out more often, and is back.
    league.hand(1, timeouts=[0, 2], turns_timed_out=[50, ABANDONED_AFTER_TIMEOUTS - 1])
    assert league.read().state == api.TOURNAMENT_STATE_RUNNING
    league.hand(1, timeouts=[0, 2], turns_timed_out=[0, 1])
    ended = league.read()
    assert (ended.state, ended.state_reason) == (api.TOURNAMENT_STATE_CANCELLED, "Player 2 is not answering.")
    assert not league.ordered and not ended.counts.tables


def test_so_is_one_whose_player_has_spent_their_thinking_time():
    league = challenge()
    league.hand(1, thinking_ms=[0, 5], turns_timed_out=[ABANDONED_AFTER_TIMEOUTS, 0])
    assert league.read().state_reason == "Player 1 has no thinking time left."


def test_any_other_league_plays_on():
    league = League.started(2)
    league.hand(1, timeouts=[0, 2], turns_timed_out=[0, ABANDONED_AFTER_TIMEOUTS])
    assert league.read().state == api.TOURNAMENT_STATE_RUNNING


def test_each_side_is_told_of_the_other_and_who_made_it():
    reply = challenge().send(find_engagements={"account_ids": ["a1", "a2"]}).reply
    told = [each.challenge for each in FindEngagementsResponse.FromString(reply).engagements]
    assert [(each.opponent_id, each.opponent_name, each.made_by_you) for each in told] == [
        ("a2", "Player 2", True),
        ("a1", "Player 1", False),
    ]

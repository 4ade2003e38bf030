"""A league on the real services."""

import tomllib
from collections import Counter

import pytest

from poque.v1 import play_pb2, table_pb2
from poque.v1.league_pb2 import GetCrosstableRequest, GetMatchRequest
from tests.calls import export, refused
from tests.platform import wait_for
from tests.tournament.api.test_live import Event, never_bet

ABLE = {"any_game": True, "leagues": True}


@pytest.mark.full
def test_a_league_is_played_out_and_its_crosstable_agrees_with_its_hands(platform):
    league = Event(
        platform,
        format="league",
        game={"name": "holdem"},
        stack=None,
        league={"hands": 100, "thinking": {"seconds": 3600}},
        house_bots={"counts": {"book": 1, "caller": 1}},
    )
    author = league.player()
    with refused("CLIENT_CANNOT_PLAY"):
        league.ask("Register", author, abilities={"any_game": True})
    name = league.ask("Register", author, abilities=ABLE).entry.name
    league.direct("StartTournament")

    def matches():
        return author.leagues.GetCrosstable(GetCrosstableRequest(tournament_id=league.id)).matches

    # The house's own match ends while the other two wait for their first answer.
    wait_for(lambda: [match.over for match in matches()] == [False, False, True])
    turns = set()
    for message in author.play.Follow(
        play_pb2.FollowRequest(join={"tournament_id": league.id, "abilities": ABLE})
    ):
        for turn in [event.turn for event in message.events if event.HasField("turn")]:
            turns.add(turn.id)
            answer = {"kind": table_pb2.ACTION_KIND_FOLD} if turn.options.fold else never_bet(turn.options)
            action = table_pb2.Action(turn_id=turn.id, stands_in_for=table_pb2.FAULT_KIND_ERROR, **answer)
            author.play.Act(play_pb2.ActRequest(tournament_id=league.id, action=action))

    results = league.finished()
    crosstable = author.leagues.GetCrosstable(GetCrosstableRequest(tournament_id=league.id))
    assert [(each.name, each.place) for each in crosstable.standings] == [(e.name, e.place) for e in results]
    assert {each.name: each.refused for each in results} == {name: len(turns), "book 1": 0, "caller 1": 0}
    assert all(match.score.adjusted != match.score.win_rate for match in crosstable.matches)
    match = author.leagues.GetMatch(GetMatchRequest(tournament_id=league.id, table=3))
    assert [*match.running] == [crosstable.matches[2].score]

    wait_for(lambda: export(league.director, league.id).count("finishing_stacks") == 300)
    won = Counter()
    for hand in tomllib.loads(export(league.director, league.id)).values():
        for player, stack in zip(hand["players"], hand["finishing_stacks"], strict=True):
            won[player] += stack - 10_000
    assert {each.name: round(each.score.win_rate * 200) for each in crosstable.standings} == dict(won)

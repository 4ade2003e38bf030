"""The limits on challenges, on a real Redis with the tournament service's rights."""

import asyncio

import pytest

from poque.errors import Refusal
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.tournament import keys
from poque.tournament.challenges.slots import Slot, Slots
from poque.v1.challenge_pb2 import ChallengeLimits
from poque.v1.tournament_pb2 import Tournament
from tests.storage import storage  # noqa: F401 (a fixture)


def slot(id, challenger, opponent="house/book"):
    return Slot(id, challenger, opponent, TournamentCommand(caller={"name": f"{challenger} and spaces"}))


@pytest.fixture
async def redis(storage):  # noqa: F811
    async with storage.connect("tournament") as connection:
        yield connection


@pytest.mark.parametrize(
    ("players", "admitted", "cause"),
    [
        (lambda at: (f"a{at}", "house/book"), 5, "The platform has 5 challenges running"),
        (lambda at: ("ada", f"a{at}"), 2, "You have 2 challenges running"),
        (lambda at: (f"a{at}", "ada"), 2, "That opponent is playing 2 challenges"),
    ],
)
async def test_replicas_that_race_admit_just_as_many_as_allowed(redis, players, admitted, cause):
    replicas = [Slots(redis, ChallengeLimits(at_once=5, an_account=2)) for _ in range(3)]
    asked = (replicas[at % 3].take(slot(f"t{at}", *players(at))) for at in range(12))
    outcomes = await asyncio.gather(*asked, return_exceptions=True)
    refusals = [each for each in outcomes if isinstance(each, Refusal)]
    assert len(refusals) == 12 - admitted and all(cause in each.message for each in refusals)
    assert len(await replicas[0].held()) == admitted


async def test_a_slot_is_kept_until_its_tournament_is_over_and_a_repeat_takes_no_other(redis):
    slots = Slots(redis, ChallengeLimits(at_once=1, an_account=1))
    first = await slots.take(slot("t", "ada"))
    assert await slots.take(slot("t", "ada", "bea")) == first
    assert await slots.held() == [first]

    await redis.zadd(keys.CHALLENGES, {"t": 1})
    await redis.hset(keys.SUMMARIES, "t", Tournament(id="t").SerializeToString())
    assert await slots.held() == [first]
    await redis.hset(keys.SUMMARIES, "t", Tournament(end_time={"seconds": 1}).SerializeToString())
    await slots.take(first)
    assert await slots.held() == []

    # One that has moved to the archive has no summary.
    await slots.take(slot("u", "ada"))
    await redis.zadd(keys.CHALLENGES, {"u": 2})
    assert await slots.held() == []
